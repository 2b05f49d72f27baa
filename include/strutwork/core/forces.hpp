#pragma once

#include <span>
#include <strutwork/core/types.hpp>

namespace strutwork {

/// The answer of inverse dynamics: how the driven joints move, and the forces that move them so.
/// Every value is NaN unless solved().
struct ForceResult : Outcome {
  JointVector q;
  JointVector qd;
  JointVector qdd;
  JointVector tau;  ///< A force or a torque, positive along the joint value.
};

/// Samples of a platform's or tool's motion. An empty span after the first means 0 throughout.
struct MotionSamples {
  std::span<const Pose> poses;
  std::span<const Vector6> velocities;
  std::span<const Vector6> accelerations;
  std::span<const Vector6> wrenches;  ///< What the surroundings apply.
};

/// Where a batch puts its ForceResults: a row of joints for each sample. Leave `q`, `qd` or `qdd`
/// empty to go without it.
struct ForceRows {
  std::span<Outcome> outcomes;
  std::span<double> tau;
  std::span<double> q;
  std::span<double> qd;
  std::span<double> qdd;
};

}  // namespace strutwork
