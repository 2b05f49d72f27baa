// Once its joint value is known, every leg holds a platform point on a sphere. A leg type says how
// that sphere moves with the leg's geometric value g, and which g reaches a point.
#pragma once

#include <strutwork/core/limits.hpp>

#include "core/vec.hpp"

namespace strutwork {

/// In the order of Leg::type.
enum class LegKind { strut, crank, slider };

/// A leg as kernels see it.
struct LegGeometry {
  LegKind kind;
  Vec3<double> base;   ///< For a crank, the centre of its tip's circle.
  Vec3<double> joint;  ///< The platform joint, from the centroid of them all.
  Vec3<double> axis;
  Vec3<double> arm;      ///< A crank's radius at angle 0.
  Vec3<double> quarter;  ///< The same at a quarter turn.
  double rod;
  double branch;
  double sign;
  double zero;
  Range range;   ///< Of the joint value, widened by rounding error.
  double home;   ///< The joint value that a crank's turn is chosen near.
  double noise;  ///< The sensor's standard deviation, as a joint value.

  double lever;  ///< The metres that the drive moves for a unit of the joint value.
};

/// The sphere at some g, and its derivatives by g. The radius is linear in g.
template <class T>
struct Sphere {
  Vec3<T> anchor;
  Vec3<T> anchor_slope;
  Vec3<T> anchor_curvature;
  T radius;
  double radius_slope;
};

template <class T>
STRUTWORK_INLINE T geometric_value(const LegGeometry& leg, const T& q) {
  return q * leg.sign + leg.zero;
}

template <class T>
STRUTWORK_INLINE T joint_value(const LegGeometry& leg, const T& g) {
  return (g - leg.zero) * leg.sign;
}

/// With `line` from the anchor to the platform joint, line·(the joint's velocity) = gain · ġ.
/// The gain is 0 at a leg's dead point, and its sign is the leg's branch.
template <class T>
STRUTWORK_INLINE T gain(const Sphere<T>& sphere, const Vec3<T>& line) {
  return dot(line, sphere.anchor_slope) + sphere.radius * sphere.radius_slope;
}

/// line·(the joint's acceleration) + bias = gain · g̈, at the joint's `velocity` and `rate` = ġ.
template <class T>
STRUTWORK_INLINE T acceleration_bias(const Sphere<T>& sphere, const Vec3<T>& line,
                                     const Vec3<T>& velocity, const T& rate) {
  return squared_norm(velocity - sphere.anchor_slope * rate) -
         (dot(line, sphere.anchor_curvature) + square(sphere.radius_slope)) * square(rate);
}

/// The root of a leg's discriminant: NaN out of reach, but 0 within rounding of `scale`.
template <class T>
STRUTWORK_INLINE T reach_root(const T& discriminant, const T& scale) {
  return sqrt(select(discriminant < scale * -1e-14, T(not_a_number), max(discriminant, T(0))));
}

}  // namespace strutwork
