// A platform as kernels see it: plain numbers, with no Eigen.
#pragma once

#include "platform/legs/crank.hpp"
#include "platform/legs/slider.hpp"
#include "platform/legs/strut.hpp"

namespace strutwork {

/// Calls visit(StrutLeg()), visit(CrankLeg()) or visit(SliderLeg()).
template <class Visit>
STRUTWORK_INLINE auto visit_leg(const LegGeometry& leg, const Visit& visit) {
  if (leg.kind == LegKind::strut) return visit(StrutLeg());
  if (leg.kind == LegKind::crank) return visit(CrankLeg());
  return visit(SliderLeg());
}

/// The leg's sphere at the joint value `q`.
template <class T>
STRUTWORK_INLINE Sphere<T> sphere_at(const LegGeometry& leg, const T& q) {
  const T g = geometric_value(leg, q);
  return visit_leg(leg, [&](auto type) STRUTWORK_LAMBDA { return type.sphere(leg, g); });
}

/// The joint value that reaches `point`, or NaN. A crank takes the turn nearest `near`.
template <class T>
STRUTWORK_INLINE T joint_reaching(const LegGeometry& leg, const Vec3<T>& point, const T& near) {
  return visit_leg(leg, [&](auto type) STRUTWORK_LAMBDA {
    const T q = joint_value(leg, type.reach(leg, point));
    return type.rotary ? nearest_turn(q, near) : q;
  });
}

struct PlatformGeometry {
  int leg_count;
  bool turns_about_z;     ///< Spatial or planar.
  bool tilts;             ///< Spatial.
  double size;            ///< See Platform::size().
  double radius;          ///< The root mean square distance of the platform joints from `centroid`.
  Vec3<double> centroid;  ///< Of the platform joints, in the platform's frame.
  Vec3<double> pivot;
  double tolerance;     ///< The residual of a converged solve: a few rounding errors.
  double lipschitz[3];  ///< The squared rate of change of the rows, by powers of 1 / length.
  bool flat;            ///< Whether the platform's joints all have the same z, as most do.
  bool anchors_move;    ///< Whether there is a crank or a slider.
  LegGeometry legs[max_joints];
  double misfit_limit[max_joints];  ///< The chi-square that noise explains, by spare legs.
};

/// Where the centroid is at a user's pose. Solvers work about it, so a far pivot costs no accuracy.
template <class T>
STRUTWORK_INLINE Vec3<T> centroid_at(const PlatformGeometry& platform, const Vec3<T>& position,
                                     const Mat3<T>& rotation) {
  return position + platform.pivot + rotation * (platform.centroid - platform.pivot);
}

/// Whether a user's pose moves the platform only in the freedoms that it has.
template <class T>
STRUTWORK_INLINE Mask<T> keeps_to_freedoms(const PlatformGeometry& platform,
                                           const Placement<T>& pose) {
  const Vec3<T>& turn = pose.orientation.v;
  T stray(0);
  if (!platform.tilts) {
    stray = square(turn.x) + square(turn.y) +
            square(platform.turns_about_z ? pose.position.z / platform.size : turn.z);
  }
  return stray < T(1e-18);
}

}  // namespace strutwork
