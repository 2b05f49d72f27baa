#include <algorithm>
#include <strutwork/analysis/workspace.hpp>
#include <strutwork/core/error.hpp>

#include "analysis/calibration/problem.hpp"
#include "core/random.hpp"
#include "core/scalar.hpp"

namespace strutwork {
namespace calibration {
namespace {

constexpr int candidate_count = 2 * max_suggested_poses;

void add_pose(MeasurementPlan& plan, const Joints& q, const Pose& pose) {
  plan.q.insert(plan.q.end(), q.begin(), q.end());
  plan.poses.push_back(pose);
}

/// Poses in every direction from home, as far out as they stay within limits, connected to home
/// and well conditioned.
MeasurementPlan candidates(const Platform& platform) {
  const std::optional<Pose>& home = platform.spec().home;
  if (!home) throw Error("the platform needs a home to suggest poses around");
  const Workspace workspace(platform);
  const double least_conditioning = 0.4 * platform.conditioning(*home);
  Random random(1);
  MeasurementPlan plan;
  for (int trial = 0; trial < 3 * candidate_count && plan.poses.size() < candidate_count; ++trial) {
    Vector6 step = Vector6::Zero();
    for (const int k : platform.freedoms()) {
      step[k] = random.uniform(-1, 1) * (k < 3 ? 0.25 * platform.size() : 0.5);
    }
    for (; step.norm() > 1e-6; step *= 0.85) {
      const Pose pose = displaced(*home, step);
      if (workspace.obstacle_at(pose) || platform.conditioning(pose) < least_conditioning) continue;
      const JointResult joints = platform.ik(pose);
      if (!(difference(platform.fk(joints.q).pose, pose).norm() < 1e-6)) continue;
      add_pose(plan, joints.q, pose);
      break;
    }
  }
  return plan;
}

MeasurementPlan candidates(const Arm& arm) {
  Random random(1);
  MeasurementPlan plan;
  JointVector q(arm.joint_count());
  while (plan.poses.size() < candidate_count) {
    for (int i = 0; i < q.size(); ++i) {
      const Range& range = arm.joint(i).range;
      const double reach = arm.is_rotary(i) ? pi : 0.5 * arm.size();
      const bool bounded = std::isfinite(range.upper - range.lower);
      const double middle =
          bounded ? (range.lower + range.upper) / 2 : std::clamp(0.0, range.lower, range.upper);
      q[i] = random.uniform(std::max(range.lower, middle - reach),
                            std::min(range.upper, middle + reach));
    }
    add_pose(plan, q, arm.fk(q).pose);
  }
  return plan;
}

/// Takes, one at a time, the candidate that the poses so far predict least surely. That is the
/// greedy way to a design of the largest information.
MeasurementPlan most_informative(Model model, const MeasurementPlan& candidates, int count,
                                 const CalibrationOptions& options) {
  if (count < 1 || count > max_suggested_poses) {
    throw Error("the number of poses must be from 1 to " + std::to_string(max_suggested_poses));
  }
  Problem problem(std::move(model), candidates.q, candidates.poses, options, 1);
  const Rows rows = problem.locate();
  if (std::ssize(rows) < count) throw Error("the robot has too little room within its limits");

  // With errors 1,000 times the noise at first; `spread` is the covariance times `slopes`.
  const Matrix slopes =
      problem.misfit(Vector::Zero(problem.unknowns()), rows, true).slopes.transpose();
  Matrix spread = 1e6 * slopes;
  const int width = problem.width();
  std::vector<bool> taken(rows.size());
  MeasurementPlan plan;
  while (std::ssize(plan.poses) < count) {
    Eigen::Index best = 0;
    double most_doubt = -infinity;
    for (Eigen::Index i = 0; i < std::ssize(rows); ++i) {
      const double doubt = slopes.middleCols(i * width, width)
                               .cwiseProduct(spread.middleCols(i * width, width))
                               .sum();
      if (!taken[i] && doubt > most_doubt) {
        best = i;
        most_doubt = doubt;
      }
    }
    taken[best] = true;
    add_pose(plan, problem.readings(rows[best]), candidates.poses[rows[best]]);
    const Matrix gain = spread.middleCols(best * width, width);
    const Matrix shared = transposed_product(gain, slopes);
    const Matrix sureness = symmetric_inverse(shared.middleCols(best * width, width), 1);
    spread -= transposed_product(transposed_product(sureness, gain.transpose()), shared);
  }
  return plan;
}

}  // namespace
}  // namespace calibration

MeasurementPlan suggest_poses(const Platform& platform, int count,
                              const CalibrationOptions& options) {
  return calibration::most_informative(calibration::model_of(platform),
                                       calibration::candidates(platform), count, options);
}

MeasurementPlan suggest_poses(const Arm& arm, int count, const CalibrationOptions& options) {
  return calibration::most_informative(calibration::model_of(arm), calibration::candidates(arm),
                                       count, options);
}

}  // namespace strutwork
