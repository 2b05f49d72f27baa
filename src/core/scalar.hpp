// What kernels may do with their number type T, for T = double. lanes.hpp and xsimd give the same
// calls for SIMD lanes, so unqualified calls work for both.
#pragma once

#include <cmath>
#include <numbers>
#include <type_traits>
#include <utility>

// Code shared between instruction sets must leave no symbol behind for the linker to merge.
#define STRUTWORK_INLINE [[gnu::always_inline]] inline
#define STRUTWORK_LAMBDA __attribute__((always_inline))
#define STRUTWORK_UNROLL _Pragma("GCC unroll 16")

namespace strutwork {

inline constexpr double pi = std::numbers::pi;

/// The result of comparing two T.
template <class T>
using Mask = decltype(std::declval<T>() < std::declval<T>());

STRUTWORK_INLINE double select(bool mask, double yes, double no) { return mask ? yes : no; }
STRUTWORK_INLINE bool any(bool mask) { return mask; }
STRUTWORK_INLINE bool all(bool mask) { return mask; }
STRUTWORK_INLINE double sqrt(double x) { return __builtin_sqrt(x); }
STRUTWORK_INLINE double abs(double x) { return __builtin_fabs(x); }
STRUTWORK_INLINE double nearbyint(double x) { return __builtin_rint(x); }
STRUTWORK_INLINE double atan2(double y, double x) { return __builtin_atan2(y, x); }
// Which operand a NaN yields differs between instruction sets: test for NaN separately.
STRUTWORK_INLINE double min(double a, double b) { return a < b ? a : b; }
STRUTWORK_INLINE double max(double a, double b) { return a > b ? a : b; }

template <class T>
STRUTWORK_INLINE T square(const T& x) {
  return x * x;
}

/// The turn of `angle` that is nearest `reference`.
template <class T>
STRUTWORK_INLINE T nearest_turn(const T& angle, const T& reference) {
  return angle + T(2 * pi) * nearbyint((reference - angle) * T(0.5 / pi));
}

/// atan2, with 0 at the origin, where xsimd gives NaN.
template <class T>
STRUTWORK_INLINE T polar_angle(const T& y, const T& x) {
  return atan2(y, select((x == T(0)) && (y == T(0)), T(1), x));
}

template <class T>
struct SinCos {
  T sin, cos;
};

template <class T>
STRUTWORK_INLINE SinCos<T> sin_cos(const T& angle) {
  if constexpr (std::is_same_v<T, double>) {
    return {__builtin_sin(angle), __builtin_cos(angle)};
  } else {
    const auto [sine, cosine] = sincos(nearest_turn(angle, T(0)));  // Slow on large angles.
    return {sine, cosine};
  }
}

}  // namespace strutwork
