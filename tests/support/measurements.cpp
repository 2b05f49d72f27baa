#include "support/measurements.hpp"

#include "support/arms.hpp"
#include "support/platforms.hpp"

namespace strutwork::test {

Platform as_built(const Platform& design, double error, Random& random) {
  PlatformSpec spec = design.spec();
  const bool planar = spec.motion == Motion::planar;
  const auto shift = [&] {
    return Vector3(random.in_cube(error).cwiseProduct(Vector3(1, 1, !planar)));
  };
  for (Leg& leg : spec.legs) {
    leg.base += shift();
    leg.platform += shift();
    leg.zero += random.uniform(-error, error);
    leg.zero_at_home = false;
    if (auto* crank = std::get_if<Crank>(&leg.type)) {
      crank->arm += shift();
      crank->rod += random.uniform(-error, error);
      if (!planar) crank->axis += shift();
    } else if (auto* slider = std::get_if<Slider>(&leg.type)) {
      slider->rod += random.uniform(-error, error);
      slider->axis += shift();
    }
  }
  return Platform(std::move(spec));
}

Arm as_built(const Arm& design, double error, Random& random) {
  ArmSpec spec = design.spec();
  for (Link& link : std::span(spec.tree.links).subspan(1)) {
    link.joint.origin = link.joint.origin *
                        Pose{random.in_cube(error), from_rotation_vector(random.in_cube(error))};
  }
  return Arm(std::move(spec));
}

MeasurementPlan exact_poses(const Platform& platform, int count, Random& random) {
  MeasurementPlan plan;
  while (std::ssize(plan.poses) < count) {
    const Pose pose = random_pose(platform, random, 2.5);
    const JointResult joints = platform.ik(pose);
    if (!joints.solved() || !(difference(platform.fk(joints.q).pose, pose).norm() < 1e-9)) continue;
    if (platform.conditioning(pose) < 0.5 * platform.conditioning(*platform.spec().home)) continue;
    plan.q.insert(plan.q.end(), joints.q.begin(), joints.q.end());
    plan.poses.push_back(pose);
  }
  return plan;
}

MeasurementPlan exact_poses(const Arm& arm, int count, Random& random) {
  MeasurementPlan plan;
  while (std::ssize(plan.poses) < count) {
    const JointVector q = random_joints(arm, random);
    plan.q.insert(plan.q.end(), q.begin(), q.end());
    plan.poses.push_back(arm.fk(q).pose);
  }
  return plan;
}

MeasurementPlan with_noise(MeasurementPlan plan, double noise, Random& random) {
  for (Pose& pose : plan.poses) {
    pose = displaced(pose, Vector6::NullaryExpr([&] { return noise * random.normal(); }).eval());
  }
  return plan;
}

}  // namespace strutwork::test
