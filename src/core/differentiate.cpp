#include <algorithm>
#include <array>
#include <strutwork/core/differentiate.hpp>
#include <strutwork/core/error.hpp>

#include "core/parallel.hpp"
#include "core/plain.hpp"
#include "core/smoothing.hpp"

namespace strutwork {
namespace {

constexpr int stencil_size = Differentiator::lookahead + 1;
static_assert(Differentiator::rounded_lookahead == widest_fit);

/// The weights that give the first two derivatives at one of a few neighbouring samples.
struct Stencil {
  const double* rows;
  int count, centre;
  /// The centre's row of smoothed derivatives, which are NaN where there are none.
  const double *smooth_first, *smooth_second;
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

  /// Whether the three samples nearest the centre are the same in `columns` entries from `column`.
  /// The polynomial would ring there before a move, and give friction a sign.
  bool dwells(std::size_t width, std::size_t column, std::size_t columns) const {
    const double* middle = rows + std::clamp(centre, 1, count - 2) * width + column;
    return std::equal(middle, middle + columns, middle - width) &&
           std::equal(middle, middle + columns, middle + width);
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

/// Puts a pose's smoothed rates, where it has any, in place of those found by differences.
void prefer_smoothed(const Stencil& stencil, const Quaternion& orientation, Vector6& velocity,
                     Vector6& acceleration) {
  for (int k = 0; k < 3; ++k) {
    if (std::isnan(stencil.smooth_first[k])) continue;
    velocity[k] = stencil.smooth_first[k];
    acceleration[k] = stencil.smooth_second[k];
  }
  const Quaternion first(stencil.smooth_first + 3), second(stencil.smooth_second + 3);
  if (first.coeffs().hasNaN()) return;
  velocity.tail<3>() = 2 * (first * orientation.inverse()).vec();
  acceleration.tail<3>() = 2 * (second * orientation.inverse()).vec();
}

}  // namespace

template <class Unwrap, class Fit>
void Differentiator::fit_each(std::span<const double> t, std::span<const double> rows,
                              std::span<const double> steps, double time_step, std::size_t answers,
                              const Unwrap& unwrap, const Fit& fit) {
  const std::size_t width = steps.size();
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
    if (times_.size() > 1) unwrap(&rows_[rows_.size() - width], &rows_[rows_.size() - 2 * width]);
    if (i < answers) answered.push_back(i);
  }

  const std::size_t end = earlier + answered.size();
  const bool rounded = time_step > 0 || std::ranges::any_of(steps, [](double s) { return s > 0; });
  const SmoothedRates smooth =
      rounded ? smoothed_rates({times_, rows_, steps, time_step, forgotten_}, earlier, end)
              : SmoothedRates();
  const std::vector<double> none(width, not_a_number);

  const std::ptrdiff_t total = std::ssize(times_);
  const int count = std::min<std::ptrdiff_t>(total, stencil_size);
  for (std::size_t k = 0; k < answered.size() && count >= 3; ++k) {
    const std::ptrdiff_t at = earlier + k;
    const auto start = std::clamp<std::ptrdiff_t>(at - stencil_size / 2, 0, total - count);
    Stencil stencil{rows_.data() + start * width, count, static_cast<int>(at - start),
                    rounded ? &smooth.first[at * width] : none.data(),
                    rounded ? &smooth.second[at * width] : none.data()};
    std::array<double, stencil_size> even{};
    const double spacing = rounded ? smooth.spacing[at] : 0;
    for (int i = 0; i < stencil_size; ++i) even[i] = i * spacing;
    stencil.weigh(spacing > 0 ? even.data() : &times_[start]);
    fit(answered[k], stencil);
  }

  const std::size_t begin = end - std::min(end, rounded_lookahead);
  forgotten_ += begin;
  times_ = {times_.begin() + begin, times_.begin() + end};
  rows_ = {rows_.begin() + begin * width, rows_.begin() + end * width};
}

void Differentiator::next(std::span<const double> t, std::span<const Pose> poses,
                          std::span<Vector6> velocities, std::span<Vector6> accelerations,
                          const Rounding& rounding) {
  require_size("accelerations", accelerations.size(), velocities.size());
  std::fill(velocities.begin(), velocities.end(), Vector6::Constant(not_a_number));
  std::fill(accelerations.begin(), accelerations.end(), Vector6::Constant(not_a_number));
  constexpr std::size_t width = sizeof(Pose) / sizeof(double);
  // A quaternion's entries turn half as fast as its angles; the margin is for oblique axes.
  std::array<double, width> steps{rounding.position.x(), rounding.position.y(),
                                  rounding.position.z()};
  std::fill(steps.begin() + 3, steps.end(), 0.6 * rounding.angle);
  const auto keep_sign = [](double* row, const double* last) {
    Eigen::Map<Eigen::Vector4d> entries(row + 3);
    if (entries.dot(Eigen::Vector4d(last + 3)) < 0) entries = -entries;
  };
  fit_each(t, {pose_rows(poses.data()), poses.size() * width}, steps, rounding.t, velocities.size(),
           keep_sign, [&](std::size_t sample, const Stencil& stencil) {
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
             if (stencil.dwells(width, 0, width))
               velocities[sample] = accelerations[sample].setZero();
             prefer_smoothed(stencil, pose(stencil.centre).orientation, velocities[sample],
                             accelerations[sample]);
           });
}

void Differentiator::next(std::span<const double> t, std::span<const double> q,
                          const std::vector<bool>& rotary, std::span<double> qd,
                          std::span<double> qdd, const Rounding& rounding) {
  const std::size_t width = rotary.size(), answers = width > 0 ? qd.size() / width : 0;
  require_size("qd", qd.size(), answers * width);
  require_size("qdd", qdd.size(), qd.size());
  std::fill(qd.begin(), qd.end(), not_a_number);
  std::fill(qdd.begin(), qdd.end(), not_a_number);
  std::vector<double> steps(rounding.q.begin(), rounding.q.end());
  if (steps.empty()) steps.resize(width);
  require_size("the joints' rounding", steps.size(), width);
  const auto keep_turns = [&](double* row, const double* last) {
    for (std::size_t joint = 0; joint < width; ++joint) {
      if (rotary[joint]) row[joint] = nearest_turn(row[joint], last[joint]);
    }
  };
  fit_each(t, q, steps, rounding.t, answers, keep_turns,
           [&](std::size_t sample, const Stencil& stencil) {
             for (std::size_t joint = 0; joint < width; ++joint) {
               const double* values = stencil.rows + joint;
               const auto offset = [&](int k, double /*inner*/) {
                 return values[k * width] - values[stencil.centre * width];
               };
               double& rate = qd[sample * width + joint] = stencil.smooth_first[joint];
               double& change = qdd[sample * width + joint] = stencil.smooth_second[joint];
               if (!std::isnan(rate)) continue;
               stencil.apply(0.0, offset, rate, change);
               if (stencil.dwells(width, joint, 1)) rate = change = 0;
             }
           });
}

}  // namespace strutwork
