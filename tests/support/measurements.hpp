// Robots as built and as measured, for the tests and the benchmark of calibrate().
#pragma once

#include <strutwork/analysis/calibration.hpp>

#include "core/random.hpp"

namespace strutwork::test {

/// The robot with each length off by up to `error` metres, and each angle by as many radians. An
/// arm's joints are moved and turned in every way, which rows of DH numbers cannot all express.
Platform as_built(const Platform& design, double error, Random& random);
Arm as_built(const Arm& design, double error, Random& random);

/// Random joint values and their exact poses.
MeasurementPlan exact_poses(const Platform& platform, int count, Random& random);
MeasurementPlan exact_poses(const Arm& arm, int count, Random& random);

/// Adds a standard deviation of `noise` to each measured coordinate, in metres and radians.
MeasurementPlan with_noise(MeasurementPlan plan, double noise, Random& random);

/// The root mean square distance from the poses of `truth` to those that `robot` predicts.
template <class Robot>
double rms_miss(const Robot& robot, const MeasurementPlan& truth) {
  std::vector<Pose> poses(truth.poses.size());
  std::vector<Outcome> outcomes(poses.size());
  robot.fk(truth.q, poses, outcomes);
  double sum = 0;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    sum += (poses[i].position - truth.poses[i].position).squaredNorm();
  }
  return std::sqrt(sum / poses.size());
}

}  // namespace strutwork::test
