// SIMD lanes, for *kernels.cpp and the headers that only they include. Such code goes in the
// namespace strutwork::STRUTWORK_ISA, which keeps each instruction set's symbols apart.
#pragma once

#include <cstddef>
#include <strutwork/core/status.hpp>

// GCC 12 warns about the undefined registers in its own AVX-512 intrinsics.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop

#include "core/dispatch.hpp"
#include "core/vec.hpp"

namespace strutwork::STRUTWORK_ISA {

inline constexpr Isa this_isa = Isa::STRUTWORK_ISA;

using Lanes = xsimd::batch<double>;
using FloatLanes = xsimd::batch<float>;

/// How many samples a T holds.
template <class T>
inline constexpr int width = T::size;
template <>
inline constexpr int width<double> = 1;

/// The T whose lane k is value(k).
template <class T, class Value>
STRUTWORK_INLINE T from_lanes(const Value& value) {
  return [&]<int... k>(std::integer_sequence<int, k...>) STRUTWORK_LAMBDA { return T{value(k)...}; }
  (std::make_integer_sequence<int, width<T>>());
}

/// The lanes of a T, one by one.
template <class T>
struct Unpacked {
  double lane[width<T>];

  STRUTWORK_INLINE explicit Unpacked(const T& value) {
    if constexpr (width<T> == 1) {
      lane[0] = value;
    } else {
      value.store_unaligned(lane);
    }
  }
  STRUTWORK_INLINE double operator[](int k) const { return lane[k]; }
};

// xsimd has no conversion that changes the count of lanes.
using FloatVector [[gnu::vector_size(sizeof(Lanes))]] = float;
using HalfFloatVector [[gnu::vector_size(sizeof(Lanes) / 2)]] = float;
using DoubleVector [[gnu::vector_size(sizeof(Lanes))]] = double;

/// The lanes of `low` and then of `high`, as floats.
STRUTWORK_INLINE FloatLanes narrowed(const Lanes& low, const Lanes& high) {
  const auto first = __builtin_convertvector(DoubleVector(low.data), HalfFloatVector);
  const auto second = __builtin_convertvector(DoubleVector(high.data), HalfFloatVector);
  return [&]<int... k>(std::integer_sequence<int, k...>) STRUTWORK_LAMBDA {
    return FloatLanes(FloatLanes::register_type(__builtin_shufflevector(first, second, k...)));
  }
  (std::make_integer_sequence<int, width<FloatLanes>>());
}

/// The low (0) or high (1) half of `lanes`, as doubles.
STRUTWORK_INLINE Lanes widened(const FloatLanes& lanes, int half) {
  const FloatVector all(lanes.data);
  return [&]<int... k>(std::integer_sequence<int, k...>) STRUTWORK_LAMBDA {
    const HalfFloatVector part = half == 0
                                     ? __builtin_shufflevector(all, all, k...)
                                     : __builtin_shufflevector(all, all, (k + sizeof...(k))...);
    return Lanes(Lanes::register_type(__builtin_convertvector(part, DoubleVector)));
  }
  (std::make_integer_sequence<int, width<Lanes>>());
}

STRUTWORK_INLINE Vec3<FloatLanes> narrowed(const Vec3<Lanes>& low, const Vec3<Lanes>& high) {
  return {narrowed(low.x, high.x), narrowed(low.y, high.y), narrowed(low.z, high.z)};
}
STRUTWORK_INLINE Vec3<Lanes> widened(const Vec3<FloatLanes>& lanes, int half) {
  return {widened(lanes.x, half), widened(lanes.y, half), widened(lanes.z, half)};
}

/// A column of `count` rows, `stride` apart. Spare lanes repeat the last row.
template <class T>
STRUTWORK_INLINE T load_column(const double* first, std::ptrdiff_t stride, int count) {
  return from_lanes<T>(
      [&](int k) STRUTWORK_LAMBDA { return first[(k < count ? k : count - 1) * stride]; });
}

template <class T>
STRUTWORK_INLINE void store_column(const T& value, double* first, std::ptrdiff_t stride,
                                   int count) {
  const Unpacked<T> lanes(value);
  STRUTWORK_UNROLL
  for (int k = 0; k < width<T>; ++k) {
    if (k < count) first[k * stride] = lanes[k];
  }
}

template <class T>
STRUTWORK_INLINE Vec3<T> load_vector(const double* first, std::ptrdiff_t stride, int count) {
  return {load_column<T>(first, stride, count), load_column<T>(first + 1, stride, count),
          load_column<T>(first + 2, stride, count)};
}

template <class T>
STRUTWORK_INLINE void store_vector(const Vec3<T>& value, double* first, std::ptrdiff_t stride,
                                   int count) {
  store_column(value.x, first, stride, count);
  store_column(value.y, first + 1, stride, count);
  store_column(value.z, first + 2, stride, count);
}

/// The doubles in a row of pose_rows().
inline constexpr int pose_stride = 7;

template <class T>
STRUTWORK_INLINE Placement<T> load_pose(const double* rows, int count) {
  return {
      load_vector<T>(rows, pose_stride, count),
      {load_vector<T>(rows + 3, pose_stride, count), load_column<T>(rows + 6, pose_stride, count)}};
}

template <class T>
STRUTWORK_INLINE void store_pose(const Placement<T>& pose, double* rows, int count) {
  store_vector(pose.position, rows, pose_stride, count);
  store_vector(pose.orientation.v, rows + 3, pose_stride, count);
  store_column(pose.orientation.w, rows + 6, pose_stride, count);
}

/// A status as a number, so that lanes can select() between statuses.
template <class T>
STRUTWORK_INLINE T code(Status status) {
  return T(static_cast<double>(status));
}

template <class T>
STRUTWORK_INLINE void store_outcomes(const T& status_code, const T& residual, const T& iterations,
                                     Outcome* outcomes, int count) {
  const Unpacked<T> codes(status_code), residuals(residual), counts(iterations);
  for (int k = 0; k < count; ++k) {
    outcomes[k] = {static_cast<Status>(static_cast<int>(codes[k])), -1,
                   static_cast<std::int32_t>(counts[k]), residuals[k]};
  }
}

/// Calls group(first row, rows in the group) over `rows` rows, a T's width at a time.
template <class T, class Group>
STRUTWORK_INLINE void for_each_group(std::size_t rows, const Group& group) {
  for (std::size_t first = 0; first < rows; first += width<T>) {
    group(first, rows - first < width<T> ? static_cast<int>(rows - first) : width<T>);
  }
}

}  // namespace strutwork::STRUTWORK_ISA
