// The freedoms of each kind of platform. A step has one entry for each: translations, then turns.
#pragma once

#include "core/lanes.hpp"

namespace strutwork::STRUTWORK_ISA {

struct Spatial {
  static constexpr int freedoms = 6, translations = 3;

  template <class T>
  STRUTWORK_INLINE static void pack(const Vec3<T>& linear, const Vec3<T>& angular, T (&row)[6]) {
    row[0] = linear.x, row[1] = linear.y, row[2] = linear.z;
    row[3] = angular.x, row[4] = angular.y, row[5] = angular.z;
  }
  template <class T>
  STRUTWORK_INLINE static Vec3<T> linear(const T (&step)[6]) {
    return {step[0], step[1], step[2]};
  }
  template <class T>
  STRUTWORK_INLINE static Vec3<T> angular(const T (&step)[6]) {
    return {step[3], step[4], step[5]};
  }
};

struct Planar {
  static constexpr int freedoms = 3, translations = 2;

  template <class T>
  STRUTWORK_INLINE static void pack(const Vec3<T>& linear, const Vec3<T>& angular, T (&row)[3]) {
    row[0] = linear.x, row[1] = linear.y, row[2] = angular.z;
  }
  template <class T>
  STRUTWORK_INLINE static Vec3<T> linear(const T (&step)[3]) {
    return {step[0], step[1], T(0)};
  }
  template <class T>
  STRUTWORK_INLINE static Vec3<T> angular(const T (&step)[3]) {
    return {T(0), T(0), step[2]};
  }
};

struct Translating {
  static constexpr int freedoms = 3, translations = 3;

  template <class T>
  STRUTWORK_INLINE static void pack(const Vec3<T>& linear, const Vec3<T>& /*angular*/,
                                    T (&row)[3]) {
    row[0] = linear.x, row[1] = linear.y, row[2] = linear.z;
  }
  template <class T>
  STRUTWORK_INLINE static Vec3<T> linear(const T (&step)[3]) {
    return {step[0], step[1], step[2]};
  }
  template <class T>
  STRUTWORK_INLINE static Vec3<T> angular(const T (&/*step*/)[3]) {
    return {T(0), T(0), T(0)};
  }
};

}  // namespace strutwork::STRUTWORK_ISA
