#include "analysis/calibration/problem.hpp"

#include <algorithm>
#include <strutwork/core/error.hpp>

#include "core/parallel.hpp"

namespace strutwork::calibration {
namespace {

constexpr std::size_t most_slopes = 25'000'000;

/// The rotation R that makes the sum of to·(R from) largest, given the sum of to·fromᵀ. It is the
/// leading eigenvector of a 4 × 4 matrix (Horn, 1987), which repeated squaring brings out.
Quaternion best_rotation(const Matrix3& m) {
  const double shift = 2 * m.norm() + 1e-100, trace = m(0, 0) + m(1, 1) + m(2, 2);
  Matrix form(4, 4);
  form(3, 3) = shift + trace;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) form(i, j) = m(i, j) + m(j, i) + (i == j ? shift - trace : 0);
    form(i, 3) = form(3, i) = m((i + 2) % 3, (i + 1) % 3) - m((i + 1) % 3, (i + 2) % 3);
  }
  int longest = 0;
  for (int squaring = 0; squaring < 40; ++squaring) {
    form = transposed_product(form, form);
    form /= form.diagonal().maxCoeff(&longest);
  }
  return Quaternion(&form(0, longest)).normalized();
}

}  // namespace

Problem::Problem(Model model, std::span<const double> q, std::span<const Pose> measured,
                 const CalibrationOptions& options, int threads)
    : model_(std::move(model)),
      q_(q),
      measured_(measured),
      threads_(threads),
      parameters_(model_.parameters) {
  require_size("q", q.size(), measured.size() * model_.joint_count);
  for (const int k : model_.freedoms) {
    if (k < 3 || !options.positions_only) coordinates_.push_back(k);
  }
  for (int k = 0; k < model_.closures; ++k) coordinates_.push_back(6 + k);
  for (const int k : coordinates_) groups_.push_back(static_cast<Group>(std::min(k / 3, 2)));

  if (options.fit_instrument) {
    const bool planar = equations(position_group) == 2;
    instrument_freedoms_ = planar ? model_.freedoms : std::vector{0, 1, 2, 3, 4, 5};
    Adjuster adjuster;
    adjuster.frame("instrument", instrument_, 100);
    for (const int k : instrument_freedoms_) parameters_.push_back(adjuster.parameters()[k]);
  }
  const std::size_t most_rows = most_slopes / (groups_.size() * parameters_.size());
  if (measured.size() > most_rows) {
    throw Error("there are " + std::to_string(measured.size()) + " measurements, and at most " +
                std::to_string(most_rows) + " can be fitted for this robot; use fewer");
  }
}

Eigen::Map<const Eigen::VectorXd> Problem::readings(int row) const {
  return {q_.data() + static_cast<std::ptrdiff_t>(row) * model_.joint_count, model_.joint_count};
}

int Problem::equations(Group group) const {
  const auto count = static_cast<int>(std::ranges::count(groups_, group));
  const bool fitted_by_pose = group == closure_group && count > 0;
  return fitted_by_pose ? count - static_cast<int>(model_.freedoms.size()) : count;
}

int Problem::equations() const {
  return equations(position_group) + equations(angle_group) + equations(closure_group);
}

Rows Problem::locate() {
  const Predictor predict = model_.at(model_offsets(Vector::Zero(unknowns())), false);
  nominal_.assign(measured_.size(), Pose::invalid());
  Rows usable;
  for (int row = 0; row < row_count(); ++row) {
    const Pose& seen = measured_[row];
    const bool turn_known = std::abs(seen.orientation.squaredNorm() - 1) < 0.02;
    if (!std::isfinite(readings(row).sum() + seen.position.sum())) continue;
    if (reads_angles() && !turn_known) continue;
    if (instrument_freedoms_.empty() && (reads_angles() || model_.freedoms.back() < 3)) {
      const Pose near = reads_angles() ? seen : Pose{seen.position};
      nominal_[row] = predict(readings(row), near).pose;
    }
    if (nominal_[row].position.hasNaN()) nominal_[row] = predict(readings(row), {}).pose;
    if (!nominal_[row].position.hasNaN()) usable.push_back(row);
  }
  return usable;
}

void Problem::align_instrument(const Rows& rows) {
  if (instrument_freedoms_.empty()) return;
  Vector3 from = Vector3::Zero(), to = Vector3::Zero();
  for (const int row : rows) {
    from += nominal_[row].position / rows.size();
    to += measured_[row].position / rows.size();
  }
  Matrix3 sum = Matrix3::Zero();
  for (const int row : rows) {
    const Vector3 seen = measured_[row].position - to, expected = nominal_[row].position - from;
    for (int k = 0; k < 3; ++k) sum.col(k) += seen * expected[k];
    if (!reads_angles()) continue;
    const Quaternion turn = measured_[row].orientation * nominal_[row].orientation.conjugate();
    sum += 1e-4 * model_.size * model_.size * turn.toRotationMatrix();
  }
  if (instrument_freedoms_.size() == 3) sum(2, 2) += sum.norm();  // A plane is not turned over.
  instrument_.orientation = best_rotation(sum);
  instrument_.position = to - instrument_.orientation * from;
  for (std::size_t k = 0; k < instrument_freedoms_.size(); ++k) {
    const int freedom = instrument_freedoms_[k];
    if (freedom < 3)
      parameters_[model_.parameters.size() + k].nominal = instrument_.position[freedom];
  }
}

Vector Problem::model_offsets(const Vector& x) const {
  Vector offsets(model_.parameters.size());
  for (int k = 0; k < offsets.size(); ++k) offsets[k] = x[k] * scale(k);
  return offsets;
}

std::optional<Pose> Problem::instrument(const Vector& x) const {
  if (instrument_freedoms_.empty()) return std::nullopt;
  Vector6 displacement = Vector6::Zero();
  auto unknown = static_cast<int>(model_.parameters.size());
  for (const int k : instrument_freedoms_) {
    displacement[k] = x[unknown] * scale(unknown);
    ++unknown;
  }
  return displaced(instrument_, displacement);
}

/// Turns a prediction's slopes into the instrument's axes, and adds those by its frame.
void Problem::add_instrument_slopes(const Pose& frame, Prediction& prediction) const {
  Matrix& slopes = prediction.slopes;
  for (Eigen::Index j = 0; j < slopes.cols(); ++j) {
    for (double* part : {&slopes(0, j), &slopes(3, j)}) {
      Vector3::Map(part) = frame.orientation * Vector3(part);
    }
  }
  const Vector3 lever = frame.orientation * prediction.pose.position;
  Eigen::Index unknown = slopes.cols();
  slopes.conservativeResize(Eigen::NoChange, unknowns());
  for (const int k : instrument_freedoms_) {
    slopes.col(unknown).setZero();
    slopes(k, unknown) = 1;
    if (k >= 3) Vector3::Map(&slopes(0, unknown)) = Vector3(Vector3::Unit(k - 3)).cross(lever);
    ++unknown;
  }
}

Misfit Problem::misfit(const Vector& x, const Rows& rows, bool with_slopes) const {
  const Predictor predict = model_.at(model_offsets(x), with_slopes);
  const Pose frame = instrument(x).value_or(Pose());
  const auto height = static_cast<Eigen::Index>(rows.size()) * width();
  Misfit result{Vector::Constant(height, not_a_number),
                Matrix::Zero(with_slopes ? height : 0, unknowns())};
  for_each_chunk(rows.size(), 256, {threads_}, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      Prediction prediction = predict(readings(rows[i]), nominal_[rows[i]]);
      if (prediction.pose.position.hasNaN()) continue;
      const Vector6 gap = difference(frame * prediction.pose, measured_[rows[i]]);
      if (with_slopes && !instrument_freedoms_.empty()) add_instrument_slopes(frame, prediction);
      for (int k = 0; k < width(); ++k) {
        const int coordinate = coordinates_[k];
        const auto line = static_cast<Eigen::Index>(i) * width() + k;
        const double unit = groups_[k] == angle_group ? 1 : 1 / model_.size;
        result.residuals[line] =
            unit * (coordinate < 6 ? gap[coordinate] : prediction.closure[coordinate - 6]);
        for (int j = 0; with_slopes && j < unknowns(); ++j) {
          result.slopes(line, j) = unit * scale(j) * prediction.slopes(coordinate, j);
        }
      }
    }
  });
  return result;
}

}  // namespace strutwork::calibration
