// The wrench that a motion needs, by virtual work. Each leg's load is carried to its platform
// joint, which leaves one unknown a leg: the thrust along its line.
#pragma once

#include "core/friction.hpp"
#include "platform/dynamics/rod_load.hpp"
#include "platform/dynamics/strut_load.hpp"
#include "platform/geometry.hpp"

namespace strutwork {

/// The platform's motion at the point position + pivot, and the wrench that is applied there.
template <class T>
struct PlatformMotion {
  Placement<T> pose;
  Vec3<T> velocity, spin;
  Vec3<T> acceleration, spin_rate;
  Wrench<T> applied;
};

template <class T>
struct MovingLeg {
  T q, qd, qdd;
  Vec3<T> arm;  ///< From the centroid to the platform joint.
  Vec3<T> direction;
  T lever;  ///< tau = lever · thrust.
  /// What the platform would apply to the leg if the drive gave nothing.
  Vec3<T> idle_force;
  LegLoad<T> load;
  Mask<T> regular;  ///< Clear of its dead point, and of its passive joints' lock.
};

/// The leg whose platform joint is at `point`. `motion` arrives with that joint's rates.
template <class Type, class T>
STRUTWORK_INLINE MovingLeg<T> move_leg(Type type, const LegGeometry& leg, const LegBodies& bodies,
                                       const Vec3<T>& point, LegMotion<T> motion) {
  MovingLeg<T> moving;
  const T g = type.reach(leg, point);
  moving.q = joint_value(leg, g);
  if constexpr (Type::rotary) {
    moving.q = nearest_turn(moving.q, T(leg.home));
    motion.sphere = type.sphere_through(leg, point);
  } else {
    motion.sphere = type.sphere(leg, g);
  }

  const Sphere<T>& sphere = motion.sphere;
  const Vec3<T> line = point - sphere.anchor;
  motion.inverse_length = T(1) / sphere.radius;
  motion.direction = moving.direction = line * motion.inverse_length;
  const T leg_gain = gain(sphere, line), per_gain = T(1) / leg_gain;
  motion.rate = dot(line, motion.velocity) * per_gain;
  motion.rate_change = (dot(line, motion.acceleration) +
                        acceleration_bias(sphere, line, motion.velocity, motion.rate)) *
                       per_gain;
  moving.qd = motion.rate * leg.sign;
  moving.qdd = motion.rate_change * leg.sign;
  moving.lever = leg_gain * motion.inverse_length * leg.sign;

  moving.load = leg_load(type, leg, bodies, motion);
  const T drive = moving.load.drive + friction_force(bodies.damping, bodies.friction, motion.rate);
  moving.idle_force = moving.load.at_joint.force + line * (drive * per_gain);

  const double least = 1 / square(max_magnification);
  moving.regular =
      square(moving.lever) > T(square(leg.lever) * least) && moving.load.freedom > T(least);
  return moving;
}

/// The wrench about the centroid that the legs' thrusts must sum to. Calls each_leg(index,
/// MovingLeg) on the way.
template <class T, class EachLeg>
STRUTWORK_INLINE Wrench<T> platform_load(const PlatformGeometry& platform,
                                         const PlatformBodies& bodies, const Vec3<double>& gravity,
                                         const PlatformMotion<T>& motion, const EachLeg& each_leg) {
  const Mat3<T> rotation = rotation_matrix(motion.pose.orientation);
  const Vec3<T>&spin = motion.spin, &spin_rate = motion.spin_rate;
  const Vec3<T> offset = rotation * (platform.centroid - platform.pivot);
  const Vec3<T> centroid = centroid_at(platform, motion.pose.position, rotation);
  const Vec3<T> velocity = motion.velocity + cross(spin, offset);
  const Vec3<T> acceleration =
      motion.acceleration + cross(spin_rate, offset) + cross(spin, cross(spin, offset));

  const Wrench<T> own =
      inertial_wrench(bodies.platform, transposed_times(rotation, acceleration - gravity),
                      transposed_times(rotation, spin), transposed_times(rotation, spin_rate));
  Wrench<T> total{
      rotation * own.force - motion.applied.force,
      rotation * own.moment - motion.applied.moment + cross(offset, motion.applied.force)};

  for (int i = 0; i < platform.leg_count; ++i) {
    const LegGeometry& leg = platform.legs[i];
    const Vec3<T> arm = rotation * leg.joint, swing = cross(spin, arm);
    LegMotion<T> joint;
    joint.velocity = velocity + swing;
    joint.acceleration = acceleration + cross(spin_rate, arm) + cross(spin, swing);
    joint.platform_spin = spin;
    joint.gravity = gravity;
    visit_leg(leg, [&](auto type) STRUTWORK_LAMBDA {
      MovingLeg<T> moving = move_leg(type, leg, bodies.legs[i], centroid + arm, joint);
      moving.arm = arm;
      total = {total.force + moving.idle_force,
               total.moment + cross(arm, moving.idle_force) + moving.load.at_joint.moment};
      each_leg(i, moving);
    });
  }
  return total;
}

/// Whether every number is finite, and the pose is one.
template <class T>
STRUTWORK_INLINE Mask<T> is_usable(const PlatformMotion<T>& motion) {
  return is_usable(motion.pose) &&
         squared_norm(motion.velocity) + squared_norm(motion.spin) +
                 squared_norm(motion.acceleration) + squared_norm(motion.spin_rate) +
                 squared_norm(motion.applied.force) + squared_norm(motion.applied.moment) <
             T(1e100);
}

/// Whether the pose and its rates stay within the platform's freedoms.
template <class T>
STRUTWORK_INLINE Mask<T> keeps_to_freedoms(const PlatformGeometry& platform,
                                           const PlatformMotion<T>& motion) {
  const auto keeps = [&](const Vec3<T>& linear, const Vec3<T>& angular) STRUTWORK_LAMBDA {
    return keeps_to_freedoms(platform, Placement<T>{linear, {angular, T(1)}});
  };
  return keeps_to_freedoms(platform, motion.pose) && keeps(motion.velocity, motion.spin) &&
         keeps(motion.acceleration, motion.spin_rate);
}

}  // namespace strutwork
