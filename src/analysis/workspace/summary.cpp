#include <strutwork/analysis/workspace.hpp>

#include "analysis/products.hpp"
#include "analysis/workspace/effort.hpp"
#include "platform/free_inverse.hpp"

namespace strutwork {
namespace {

/// One value from each leg, if they all state it.
std::optional<JointVector> from_every_leg(const Platform& platform,
                                          std::optional<double> Leg::*field) {
  JointVector values(platform.joint_count());
  for (int i = 0; i < values.size(); ++i) {
    const std::optional<double>& value = platform.spec().legs[i].*field;
    if (!value) return std::nullopt;
    values[i] = *value;
  }
  return values;
}

/// The legs' rows within the freedoms.
std::vector<Vector6> free_rows(const PlatformJacobian& jacobian, const Vector6& mask) {
  std::vector<Vector6> rows;
  rows.reserve(jacobian.rows());
  for (int i = 0; i < jacobian.rows(); ++i) {
    rows.emplace_back(Vector6(&jacobian(i, 0)).cwiseProduct(mask));
  }
  return rows;
}

PoseBox usual_orientations(const Platform& platform, const WorkspaceSummary& summary,
                           const EulerOrder& euler) {
  const bool fits_axes = platform.spec().motion == Motion::spatial && !euler.repeats_axis();
  PoseBox box = PoseBox::at(summary.start, fits_axes ? euler : EulerOrder());
  for (int k = 3; k < 6; ++k) {
    box.lower[k] -= min(summary.travel[k].negative.distance / 4, pi / 12);
    box.upper[k] += min(summary.travel[k].positive.distance / 4, pi / 12);
  }
  return box;
}

}  // namespace

Precision precision(const Platform& platform, const Pose& pose) {
  const Vector6 mask = freedom_mask(platform.freedoms());
  const std::vector<Vector6> rows = free_rows(platform.jacobian(pose), mask);
  const int legs = platform.joint_count();
  Precision result;
  if (const auto stiffness = from_every_leg(platform, &Leg::stiffness)) {
    Matrix6& matrix = result.stiffness_matrix.emplace(Matrix6::Zero());
    for (int i = 0; i < legs; ++i) add_outer(matrix, rows[i], (*stiffness)[i]);
    result.stiffness = free_inverse(matrix, mask).diagonal().cwiseInverse();
  }
  if (const auto steps = from_every_leg(platform, &Leg::resolution)) {
    Matrix6 gram = Matrix6::Zero();
    for (int i = 0; i < legs; ++i) add_outer(gram, rows[i], 1 / square((*steps)[i]));
    const Matrix6 inverse = free_inverse(gram, mask);
    Vector6& sum = result.resolution.emplace(Vector6::Zero());
    for (int i = 0; i < legs; ++i) sum += times(inverse, rows[i]).cwiseAbs() / (*steps)[i];
  }
  if (from_every_leg(platform, &Leg::noise)) {
    result.noise = platform.covariance(pose).diagonal().cwiseSqrt();
  }
  return result;
}

WorkspaceSummary summarize_workspace(const Platform& platform, const WorkspaceOptions& options) {
  const std::optional<Pose> start = options.start ? options.start : platform.spec().home;
  if (!start) throw Error("the robot has no home, so it needs a pose to start from");
  const Workspace workspace(platform);
  WorkspaceSummary summary{.start = *start, .travel = workspace.travel(*start)};
  summary.volume = workspace.volume(*start, stage(options, 0, 0.1));
  summary.orientations =
      options.orientations.value_or(usual_orientations(platform, summary, options.euler));
  if (platform.spec().motion != Motion::translation) {
    summary.volume_over_orientations =
        workspace.volume(*start, summary.orientations, stage(options, 0.1, 0.3));
  }
  summary.conditioning = platform.conditioning(*start);
  summary.precision = precision(platform, *start);
  if (options.required) {
    summary.required = workspace.fit(*start, *options.required, stage(options, 0.3, 0.4));
  }
  summary.worst = workspace.worst_pose(*start, stage(options, 0.4, 1));
  return summary;
}

}  // namespace strutwork
