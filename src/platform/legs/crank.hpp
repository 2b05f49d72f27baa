#pragma once

#include "platform/legs/leg.hpp"

namespace strutwork {

/// The anchor moves on a circle, and g is its angle.
struct CrankLeg {
  static constexpr bool rotary = true;

  template <class T>
  STRUTWORK_INLINE static Sphere<T> sphere(const LegGeometry& leg, const T& angle) {
    return sphere(leg, sin_cos(angle));
  }

  /// The angle lies in [−π, π].
  template <class T>
  STRUTWORK_INLINE static T reach(const LegGeometry& leg, const Vec3<T>& point) {
    const SinCos<T> scaled = turn_to(leg, point).scaled;
    return polar_angle(scaled.sin, scaled.cos) + scaled.sin * 0.0;  // Keeps a NaN.
  }

  /// The sphere at the angle that reach() gives, with no trigonometry.
  template <class T>
  STRUTWORK_INLINE static Sphere<T> sphere_through(const LegGeometry& leg, const Vec3<T>& point) {
    const auto [scaled, scale] = turn_to(leg, point);
    const T per_scale = T(1) / scale;
    return sphere(leg, SinCos<T>{scaled.sin * per_scale, scaled.cos * per_scale});
  }

 private:
  template <class T>
  struct ScaledTurn {
    SinCos<T> scaled;
    T scale;
  };

  template <class T>
  STRUTWORK_INLINE static Sphere<T> sphere(const LegGeometry& leg, const SinCos<T>& turn) {
    const Vec3<T> radial = leg.arm * turn.cos + leg.quarter * turn.sin;
    return {radial + leg.base, leg.quarter * turn.cos - leg.arm * turn.sin, -radial, T(leg.rod), 0};
  }

  /// Solves a·cos g + b·sin g = c.
  template <class T>
  STRUTWORK_INLINE static ScaledTurn<T> turn_to(const LegGeometry& leg, const Vec3<T>& point) {
    const Vec3<T> offset = point - leg.base;
    const T a = dot(offset, leg.arm), b = dot(offset, leg.quarter);
    const T c = (squared_norm(offset) + (squared_norm(leg.arm) - square(leg.rod))) * 0.5;
    const T scale = a * a + b * b;
    const T side = reach_root(scale - c * c, scale) * leg.branch;
    return {{b * c - a * side, a * c + b * side}, scale};
  }
};

}  // namespace strutwork
