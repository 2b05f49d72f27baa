// Path tracking between linear sections of the variety of poses.
//
// A pose is a point (e, g) of projective 7-space with e·g = 0: e is its quaternion, at any scale,
// and g = position·e. These are Study's parameters. Every sphere that a leg can impose is a linear
// equation in the same 17 products of them, so a platform is a 6 × 17 matrix, here called a
// section.
#pragma once

#include "core/dispatch.hpp"
#include "core/scalar.hpp"

namespace strutwork::homotopy {

inline constexpr int coordinates = 8;  ///< e, then g, each as x y z w.
inline constexpr int equations = 6;

/// The products are eᵢeⱼ for i ≤ j, then gᵢeⱼ − gⱼeᵢ for i < j, then g·g.
inline constexpr int products = 17;
inline constexpr int ee_index[4][4] = {{0, 1, 2, 3}, {1, 4, 5, 6}, {2, 5, 7, 8}, {3, 6, 8, 9}};
inline constexpr int ge_index[4][4] = {
    {-1, 10, 11, 12}, {10, -1, 13, 14}, {11, 13, -1, 15}, {12, 14, 15, -1}};
inline constexpr int gg_index = 16;

/// Laid out like std::complex, which kernels cannot use.
template <class T>
struct Complex {
  T re, im;
};

struct PathEnd {
  Complex<double> point[coordinates];  ///< Of unit length.
  double remaining;                    ///< The part of the route not covered: 0 on arrival.
  double smallest_pivot;               ///< Of the Jacobian on arrival; else 0.
  /// |e·e| at the point. It is 0 at infinity, and at least 1/2 at a real pose whose position is
  /// within 1 of the origin.
  double finiteness;
};

/// Below this finiteness, a point is nowhere near a real pose.
inline constexpr double far_from_real = 0.05;

/// Whether a path is too far from real, too late on its route, to end at a pose. Symmetric designs
/// send many paths to infinity, where they cannot be followed to the end.
template <class T>
STRUTWORK_INLINE Mask<T> diverges(const T& remaining, const T& finiteness) {
  return finiteness < T(far_from_real) && remaining < T(0.05) && remaining * finiteness < T(1e-9);
}

/// The sections from·t + to·(1 − t), as t falls from 1 to 0. Each is stored by rows.
struct Route {
  const Complex<double>* from;
  const Complex<double>* to;
  double stride;  ///< Scales the steps: 1, or less for more care.
};

struct PathKernels {
  /// Moves each of `count` points, which must solve route.from, as far along the route as it goes.
  void (*track)(const Route& route, PathEnd* paths, int count);

  template <Isa>
  static const PathKernels& table();
};

}  // namespace strutwork::homotopy
