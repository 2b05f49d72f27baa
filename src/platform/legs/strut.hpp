#pragma once

#include "platform/legs/leg.hpp"

namespace strutwork {

/// The anchor is fixed and g is the radius.
struct StrutLeg {
  static constexpr bool rotary = false;

  template <class T>
  STRUTWORK_INLINE static Sphere<T> sphere(const LegGeometry& leg, const T& length) {
    const Vec3<T> still{T(0), T(0), T(0)};
    return {broadcast<T>(leg.base), still, still, length, 1};
  }

  template <class T>
  STRUTWORK_INLINE static T reach(const LegGeometry& leg, const Vec3<T>& point) {
    return sqrt(squared_norm(point - leg.base));
  }
};

}  // namespace strutwork
