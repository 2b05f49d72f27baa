#include <algorithm>
#include <array>
#include <strutwork/core/differentiate.hpp>
#include <strutwork/core/error.hpp>

#include "core/parallel.hpp"
#include "core/plain.hpp"

namespace strutwork {
namespace {

constexpr int stencil_size = Differentiator::lookahead + 1;

/// The weights that give the first two derivatives at one of a few neighbouring samples.
struct Stencil {
  const double* rows;
  int count, centre;
  std::array<double, stencil_size> first{}, second{};

  /// The derivatives of each Lagrange polynomial at the centre. The centre's own weight is not
  /// needed, as values are taken relative to it.
  void weigh(const double* t) {
    double reciprocal_sum = 0;
    for (int k = 0; k < count; ++k) reciprocal_sum += k == centre ? 0 : 1 / (t[centre] - t[k]);
    for (int j = 0; j < count; ++j) {
      if (j == centre) continue;
      const double step = t[j] - t[centre];
      double above = 1, below = step;
      for (int k = 0; k < count; ++k) {
        if (k == j || k == centre) continue;
        above *= t[centre] - t[k];
        below *= t[j] - t[k];
      }
      first[j] = above / below;
      second[j] = 2 * first[j] * (reciprocal_sum + 1 / step);
    }
  }

  /// Sums offset(sample, the offset of its inner neighbour), working outwards from the centre.
  template <class T, class Offset>
  void apply(const T& zero, const Offset& offset, T& rate, T& acceleration) const {
    rate = acceleration = zero;
    for (const int way : {-1, 1}) {
      T value = zero;
      for (int k = centre + way; k >= 0 && k < count; k += way) {
        value = offset(k, value);
        rate += first[k] * value;
        acceleration += second[k] * value;
      }
    }
  }
};

/// Of the rotation vectors that give the same rotation, the one nearest `previous`.
Vector3 unwrapped_rotation(const Vector3& rotation, const Vector3& previous) {
  const Vector3 axis = (rotation.isZero(0) ? previous : rotation).normalized();
  return axis * nearest_turn(rotation.norm(), axis.dot(previous));
}

}  // namespace

template <class Fit>
void Differentiator::fit_each(std::span<const double> t, std::span<const double> rows,
                              std::size_t width, std::size_t answers, const Fit& fit) {
  require_size("the motion", rows.size(), t.size() * width);
  if (answers > t.size()) throw Error("there are more rates than samples");
  if (rows_.size() != times_.size() * width) throw Error("the samples' size has changed");

  const std::size_t earlier = times_.size();
  std::vector<std::size_t> answered;
  for (std::size_t i = 0; i < t.size(); ++i) {
    const auto row = rows.subspan(i * width, width);
    const auto finite = [](double value) { return std::isfinite(value); };
    if (!finite(t[i]) || !std::all_of(row.begin(), row.end(), finite)) continue;
    if (!times_.empty() && t[i] <= times_.back()) {
      times_.resize(earlier);
      rows_.resize(earlier * width);
      throw PartError(static_cast<int>(i), "t must rise from each sample to the next");
    }
    times_.push_back(t[i]);
    rows_.insert(rows_.end(), row.begin(), row.end());
    if (i < answers) answered.push_back(i);
  }

  const std::ptrdiff_t total = std::ssize(times_);
  const int count = std::min<std::ptrdiff_t>(total, stencil_size);
  for (std::size_t k = 0; k < answered.size() && count >= 3; ++k) {
    const std::ptrdiff_t at = earlier + k;
    const auto start = std::clamp<std::ptrdiff_t>(at - stencil_size / 2, 0, total - count);
    Stencil stencil{rows_.data() + start * width, count, static_cast<int>(at - start)};
    stencil.weigh(&times_[start]);
    fit(answered[k], stencil);
  }

  const std::size_t end = earlier + answered.size(), begin = end - std::min(end, lookahead);
  times_ = {times_.begin() + begin, times_.begin() + end};
  rows_ = {rows_.begin() + begin * width, rows_.begin() + end * width};
}

void Differentiator::next(std::span<const double> t, std::span<const Pose> poses,
                          std::span<Vector6> velocities, std::span<Vector6> accelerations) {
  require_size("accelerations", accelerations.size(), velocities.size());
  std::fill(velocities.begin(), velocities.end(), Vector6::Constant(not_a_number));
  std::fill(accelerations.begin(), accelerations.end(), Vector6::Constant(not_a_number));
  constexpr std::size_t width = sizeof(Pose) / sizeof(double);
  fit_each(t, {pose_rows(poses.data()), poses.size() * width}, width, velocities.size(),
           [&](std::size_t sample, const Stencil& stencil) {
             const auto pose = [&](int k) {
               const double* row = stencil.rows + k * width;
               return Pose{Vector3(row), Quaternion(row + 3)};
             };
             const auto offset = [&](int k, const Vector6& inner) {
               Vector6 result = difference(pose(k), pose(stencil.centre));
               result.tail<3>() = unwrapped_rotation(result.tail<3>(), inner.tail<3>());
               return result;
             };
             stencil.apply<Vector6>(Vector6::Zero(), offset, velocities[sample],
                                    accelerations[sample]);
           });
}

void Differentiator::next(std::span<const double> t, std::span<const double> q,
                          const std::vector<bool>& rotary, std::span<double> qd,
                          std::span<double> qdd) {
  const std::size_t width = rotary.size(), answers = width > 0 ? qd.size() / width : 0;
  require_size("qd", qd.size(), answers * width);
  require_size("qdd", qdd.size(), qd.size());
  std::fill(qd.begin(), qd.end(), not_a_number);
  std::fill(qdd.begin(), qdd.end(), not_a_number);
  fit_each(t, q, width, answers, [&](std::size_t sample, const Stencil& stencil) {
    for (std::size_t joint = 0; joint < width; ++joint) {
      const double* values = stencil.rows + joint;
      const auto offset = [&](int k, double inner) {
        const double change = values[k * width] - values[stencil.centre * width];
        return rotary[joint] ? nearest_turn(change, inner) : change;
      };
      stencil.apply(0.0, offset, qd[sample * width + joint], qdd[sample * width + joint]);
    }
  });
}

}  // namespace strutwork
