// The calls that need a motion's load but not the legs' shares of it: the mass matrix, forward
// dynamics and the joints' reactions.
#include "core/plain.hpp"
#include "platform/dynamics/model.hpp"
#include "platform/dynamics/platform_load.hpp"
#include "platform/free_inverse.hpp"
#include "platform/model.hpp"

namespace strutwork {
namespace {

struct MotionLoad {
  Status status = Status::ok;
  Vector6 wrench;  ///< jacobianᵀ·tau.
  std::array<MovingLeg<double>, max_joints> legs;
};

PlatformMotion<double> plain_motion(const Pose& pose, const Vector6& velocity,
                                    const Vector6& acceleration, const Vector6& wrench) {
  return {plain(pose),
          plain(velocity.head<3>()),
          plain(velocity.tail<3>()),
          plain(acceleration.head<3>()),
          plain(acceleration.tail<3>()),
          {plain(wrench.head<3>()), plain(wrench.tail<3>())}};
}

MotionLoad motion_load(const PlatformGeometry& platform, const PlatformBodies& bodies,
                       const Vec3<double>& gravity, const PlatformMotion<double>& motion) {
  MotionLoad load;
  bool reaches = keeps_to_freedoms(platform, motion);
  const Wrench<double> total =
      platform_load(platform, bodies, gravity, motion, [&](int i, const MovingLeg<double>& leg) {
        load.legs[i] = leg;
        reaches = reaches && std::isfinite(leg.q);
        if (!leg.regular) load.status = Status::singular;
      });
  if (!reaches) load.status = Status::unreachable;
  if (!is_usable(motion)) load.status = Status::bad_input;
  const Vec3<double> offset =
      rotation_matrix(motion.pose.orientation) * (platform.centroid - platform.pivot);
  load.wrench << to_eigen(total.force), to_eigen(total.moment + cross(offset, total.force));
  return load;
}

}  // namespace

Matrix6 PlatformDynamics::mass_matrix(const Pose& pose) const noexcept {
  const Vector6 zero = Vector6::Zero();
  Matrix6 mass = Matrix6::Zero();
  for (const int column : platform_.freedoms()) {
    const MotionLoad load = motion_load(platform_.model().geometry, model_->bodies, {0, 0, 0},
                                        plain_motion(pose, zero, Vector6::Unit(column), zero));
    if (load.status != Status::ok) return Matrix6::Constant(not_a_number);
    for (const int row : platform_.freedoms()) {
      if (row >= column) mass(row, column) = mass(column, row) = load.wrench[row];
    }
  }
  return mass;
}

PoseRates PlatformDynamics::forward(const Pose& pose, const Vector6& velocity, const Joints& tau,
                                    const Vector6& wrench) const noexcept {
  const Vector6 blank = Vector6::Constant(not_a_number);
  if (tau.size() != platform_.joint_count() || !tau.allFinite()) {
    return {Status::bad_input, blank, blank};
  }
  const MotionLoad bias =
      motion_load(platform_.model().geometry, model_->bodies, model_->bodies.gravity,
                  plain_motion(pose, velocity, Vector6::Zero(), wrench));
  if (bias.status != Status::ok) return {bias.status, blank, blank};
  const Vector6 unbalanced = platform_.jacobian(pose).transpose().lazyProduct(tau) - bias.wrench;
  const Vector6 acceleration =
      free_inverse(mass_matrix(pose), freedom_mask(platform_.freedoms())) * unbalanced;
  if (!acceleration.allFinite()) return {Status::singular, blank, blank};
  return {Status::ok, velocity, acceleration};
}

ReactionResult PlatformDynamics::reactions(const Pose& pose, const Vector6& velocity,
                                           const Vector6& acceleration,
                                           const Vector6& wrench) const noexcept {
  const PlatformGeometry& geometry = platform_.model().geometry;
  ReactionResult result{inverse(pose, velocity, acceleration, wrench)};
  const MotionLoad load = motion_load(geometry, model_->bodies, model_->bodies.gravity,
                                      plain_motion(pose, velocity, acceleration, wrench));
  const Vec3<double> centroid =
      centroid_at(geometry, plain(pose.position), rotation_matrix(plain(pose).orientation));
  for (int i = 0; i < geometry.leg_count; ++i) {
    const MovingLeg<double>& leg = load.legs[i];
    const Vec3<double> base = plain(platform_.spec().legs[i].base);
    const Vec3<double> push = leg.direction * (result.tau[i] / leg.lever) - leg.idle_force;
    const Wrench<double>& whole = leg.load.whole;
    result.legs[i] = {
        .base_force = to_eigen(whole.force + push),
        .base_moment = to_eigen(whole.moment + cross(geometry.legs[i].base - base, whole.force) +
                                cross(centroid + leg.arm - base, push) - leg.load.at_joint.moment),
        .elbow_force = to_eigen(leg.load.outer_force + push),
        .platform_force = to_eigen(push)};
  }
  return result;
}

}  // namespace strutwork
