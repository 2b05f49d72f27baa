#pragma once

#include "platform/legs/leg.hpp"

namespace strutwork {

/// The anchor moves on a circle, and g is its angle.
struct CrankLeg {
  static constexpr bool rotary = true;

  template <class T>
  STRUTWORK_INLINE static Sphere<T> sphere(const LegGeometry& leg, const T& angle) {
    const SinCos<T> turn = sin_cos(angle);
    const Vec3<T> radial = leg.arm * turn.cos + leg.quarter * turn.sin;
    return {radial + leg.base, leg.quarter * turn.cos - leg.arm * turn.sin, -radial, T(leg.rod), 0};
  }

  /// Solves a·cos g + b·sin g = c. The angle lies in [−π, π].
  template <class T>
  STRUTWORK_INLINE static T reach(const LegGeometry& leg, const Vec3<T>& point) {
    const Vec3<T> offset = point - leg.base;
    const T a = dot(offset, leg.arm), b = dot(offset, leg.quarter);
    const T c = (squared_norm(offset) + (squared_norm(leg.arm) - square(leg.rod))) * 0.5;
    const T scale = a * a + b * b;
    const T side = reach_root(scale - c * c, scale) * leg.branch;
    return polar_angle(b * c - a * side, a * c + b * side) + side * 0.0;  // Keeps a NaN.
  }
};

}  // namespace strutwork
