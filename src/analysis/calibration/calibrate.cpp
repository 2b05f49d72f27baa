#include <algorithm>
#include <strutwork/core/error.hpp>

#include "analysis/calibration/fit.hpp"
#include "core/scalar.hpp"

namespace strutwork {
namespace calibration {
namespace {

/// Holds out a fifth of the poses, evenly but in no rhythm that a grid of poses could share.
/// Repeats of a pose stay together, or the held-out rows would not be new to the fit.
void split(const Problem& problem, const Rows& usable, CalibrationReport& report) {
  const Rows firsts = first_alike(problem, usable);
  std::vector<bool> held(problem.row_count());
  int poses = 0;
  for (std::size_t i = 0; i < usable.size(); ++i) {
    if (firsts[i] == usable[i]) {
      const int block = poses / 5;
      held[usable[i]] =
          poses++ % 5 == static_cast<int>(5 * std::fmod(0.9 + block * std::numbers::phi, 1.0));
    }
    (held[firsts[i]] ? report.held_out : report.fitted).push_back(usable[i]);
  }
  for (int row = 0; row < problem.row_count(); ++row) {
    if (!std::ranges::binary_search(usable, row)) report.unusable.push_back(row);
  }
}

PoseErrors errors_of(const Problem& problem, const Vector& x, const Rows& rows) {
  const Vector residuals = problem.misfit(x, rows, false).residuals;
  std::array<double, group_count> mean{}, most{};
  for (Eigen::Index line = 0; line < residuals.size();) {
    std::array<double, group_count> squares{};
    for (const Group group : problem.groups()) squares[group] += square(residuals[line++]);
    for (int group = 0; group < group_count; ++group) {
      mean[group] += squares[group] / static_cast<double>(rows.size());
      most[group] = std::max(most[group], squares[group]);
    }
  }
  const double size = problem.model().size;
  const double angles = problem.equations(angle_group) > 0 ? 1 : not_a_number;
  return {size * std::sqrt(mean[position_group]), size * std::sqrt(most[position_group]),
          angles * std::sqrt(mean[angle_group]), angles * std::sqrt(most[angle_group])};
}

/// Whether `errors` are large beside the motion that was measured, however small that is.
bool swamps_motion(const PoseErrors& errors, std::span<const Pose> measured, const Rows& rows,
                   double size) {
  const bool angles = !std::isnan(errors.rms_angle);
  double variance = 0;
  for (const int row : rows) {
    const Vector6 gap = difference(measured[row], measured[rows[0]]);
    variance +=
        gap.head<3>().squaredNorm() / square(size) + (angles ? gap.tail<3>().squaredNorm() : 0);
  }
  variance /= 2.0 * rows.size();
  return std::hypot(errors.rms_position / size, angles ? errors.rms_angle : 0) >
         0.2 * std::sqrt(variance);
}

[[noreturn]] void refuse(const std::string& finding) {
  throw Error(
      "the measurements do not fit this robot: " + finding +
      ". Check their units, the joints' signs and zeros, and whether the instrument's frame "
      "must be fitted too");
}

/// Fills in the report, and returns the model's offsets.
Vector fit_model(Model model, std::span<const double> q, std::span<const Pose> measured,
                 const CalibrationOptions& options, const Execution& execution,
                 CalibrationReport& report) {
  Problem problem(std::move(model), q, measured, options, execution.threads);
  split(problem, problem.locate(), report);
  if (2 * report.unusable.size() > measured.size()) {
    refuse("most rows have a missing number, or readings that give no pose");
  }
  const Estimate fit = estimate(problem, report.fitted, report.held_out, execution.progress);
  for (Rows* rows : {&report.fitted, &report.held_out}) {
    const auto is_outlier = [&](int row) { return fit.outlier[row]; };
    std::ranges::copy_if(*rows, std::back_inserter(report.outliers), is_outlier);
    std::erase_if(*rows, is_outlier);
  }
  std::ranges::sort(report.outliers);
  if (report.held_out.empty()) refuse("the fit misses every row that was held out from it");

  const double size = problem.model().size;
  report.before = errors_of(problem, Vector::Zero(problem.unknowns()), report.held_out);
  report.after = errors_of(problem, fit.x, report.held_out);
  if (!(report.after.rms_position < most_error * size) || report.after.rms_angle > most_error) {
    refuse("the best fit misses them by over 2% of its size, or by over a degree");
  }
  if (swamps_motion(report.after, measured, report.fitted, size)) {
    refuse("the best fit misses them by over a fifth of their own spread");
  }
  report.position_noise = fit.noise[position_group] * size;
  if (problem.equations(angle_group) > 0) report.angle_noise = fit.noise[angle_group];
  for (int k = 0; k < problem.unknowns(); ++k) {
    const Parameter& parameter = problem.parameters()[k];
    report.parameters.push_back({parameter.name, parameter.angle, parameter.nominal,
                                 parameter.nominal + fit.x[k] * problem.scale(k),
                                 fit.uncertainty[k] * problem.scale(k)});
  }
  report.instrument = problem.instrument(fit.x);
  return problem.model_offsets(fit.x);
}

template <class Robot>
Calibration<Robot> calibrated(const Robot& robot, std::span<const double> q,
                              std::span<const Pose> measured, const CalibrationOptions& options,
                              const Execution& execution) {
  CalibrationReport report;
  const Vector offsets = fit_model(model_of(robot), q, measured, options, execution, report);
  return {adjusted(robot, offsets), std::move(report)};
}

}  // namespace
}  // namespace calibration

Calibration<Platform> calibrate(const Platform& platform, std::span<const double> q,
                                std::span<const Pose> measured, const CalibrationOptions& options,
                                const Execution& execution) {
  const bool pose_is_measured =
      !options.positions_only || platform.spec().motion == Motion::translation;
  if (!platform.spec().home && (options.fit_instrument || !pose_is_measured)) {
    throw Error("the platform needs a home, to tell which of its poses was measured");
  }
  return calibration::calibrated(platform, q, measured, options, execution);
}

Calibration<Arm> calibrate(const Arm& arm, std::span<const double> q,
                           std::span<const Pose> measured, const CalibrationOptions& options,
                           const Execution& execution) {
  return calibration::calibrated(arm, q, measured, options, execution);
}

}  // namespace strutwork
