#pragma once

#include "platform/legs/leg.hpp"

namespace strutwork {

/// The anchor moves on a line, and g is its travel.
struct SliderLeg {
  static constexpr bool rotary = false;

  template <class T>
  STRUTWORK_INLINE static Sphere<T> sphere(const LegGeometry& leg, const T& travel) {
    return {
        leg.axis * travel + leg.base, broadcast<T>(leg.axis), {T(0), T(0), T(0)}, T(leg.rod), 0};
  }

  template <class T>
  STRUTWORK_INLINE static T reach(const LegGeometry& leg, const Vec3<T>& point) {
    const Vec3<T> offset = point - leg.base;
    const T along = dot(offset, leg.axis), rod_squared(square(leg.rod));
    const T aside_squared = squared_norm(offset - leg.axis * along);
    return along - reach_root(rod_squared - aside_squared, rod_squared) * leg.branch;
  }
};

}  // namespace strutwork
