// A platform's masses and drives as kernels see them, and what a leg type's dynamics works with.
#pragma once

#include "platform/legs/leg.hpp"

namespace strutwork {

/// A body's mass, and its first and second moments about its frame's origin.
struct MassMoments {
  double mass;
  Vec3<double> first;
  Mat3<double> second;
};

template <class T>
struct Wrench {
  Vec3<T> force;
  Vec3<T> moment;
};

/// Newton's and Euler's equations about the origin, in the body's axes. The origin's `acceleration`
/// is less gravity.
template <class T>
STRUTWORK_INLINE Wrench<T> inertial_wrench(const MassMoments& body, const Vec3<T>& acceleration,
                                           const Vec3<T>& spin, const Vec3<T>& spin_rate) {
  return {
      acceleration * body.mass + cross(spin_rate, body.first) +
          cross(spin, cross(spin, body.first)),
      body.second * spin_rate + cross(spin, body.second * spin) + cross(body.first, acceleration)};
}

struct StrutBodies {
  MassMoments cylinder;
  MassMoments piston;
  bool has_u_axis;
  Vec3<double> u_axis;
  double u1_damping;
  double u2_damping;
};

/// A rod whose spin about itself carries no energy.
struct RodBody {
  double mass;
  double along;         ///< The centre of mass is at along·e + across × e, for the direction e.
  Vec3<double> across;  ///< Zero, except in a planar robot.
  double inertia;       ///< Across the rod, about the centre of mass.
  double elbow_damping;
  double platform_damping;
};

struct LegBodies {
  StrutBodies strut;
  MassMoments driven;  ///< A crank, about the centre of its tip's circle, or a carriage.
  RodBody rod;
  double rotor_inertia;
  double damping;
  double friction;
  double speed;
  Range force;
};

struct PlatformBodies {
  MassMoments platform;  ///< About the centroid of its joints.
  Vec3<double> gravity;
  LegBodies legs[max_joints];
};

/// How a leg moves, in base axes.
template <class T>
struct LegMotion {
  Sphere<T> sphere;
  T inverse_length;
  Vec3<T> direction;  ///< From the anchor to the platform joint.
  T rate;             ///< Of the geometric value.
  T rate_change;
  Vec3<T> velocity;  ///< Of the platform joint.
  Vec3<T> acceleration;
  Vec3<T> platform_spin;
  Vec3<double> gravity;
};

/// What it takes to move a leg's bodies. Its virtual work is that of `drive` along the geometric
/// value, plus that of `at_joint` as the platform joint moves and the platform turns.
template <class T>
struct LegLoad {
  T drive;
  Wrench<T> at_joint;
  Vec3<T> outer_force;  ///< The sum of the forces on the rod or piston, apart from gravity.
  Wrench<T> whole;      ///< The same for the whole leg, about LegGeometry::base.
  T freedom;            ///< The squared sine of the passive joints' angle from locking.
};

}  // namespace strutwork
