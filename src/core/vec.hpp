// Small vectors and rotations over any number type, for kernels, which cannot use Eigen.
// Operands may mix lanes with doubles.
#pragma once

#include "core/scalar.hpp"

namespace strutwork {

template <class T>
struct Vec3 {
  T x, y, z;
};
template <class T>
Vec3(T, T, T) -> Vec3<T>;

/// A matrix by its columns.
template <class T>
struct Mat3 {
  Vec3<T> x, y, z;
};

template <class T>
struct Quat {
  Vec3<T> v;
  T w;
};

/// Laid out like Pose when T is double.
template <class T>
struct Placement {
  Vec3<T> position;
  Quat<T> orientation;
};

template <class T>
STRUTWORK_INLINE Vec3<T> broadcast(const Vec3<double>& a) {
  return {T(a.x), T(a.y), T(a.z)};
}
template <class T>
STRUTWORK_INLINE Placement<T> broadcast(const Placement<double>& a) {
  return {broadcast<T>(a.position), {broadcast<T>(a.orientation.v), T(a.orientation.w)}};
}

template <class A, class B>
STRUTWORK_INLINE auto operator+(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3{a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class A, class B>
STRUTWORK_INLINE auto operator-(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3{a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class T>
STRUTWORK_INLINE Vec3<T> operator-(const Vec3<T>& a) {
  return {-a.x, -a.y, -a.z};
}
/// The scale goes on the right.
template <class A, class B>
STRUTWORK_INLINE auto operator*(const Vec3<A>& a, const B& scale) {
  return Vec3{a.x * scale, a.y * scale, a.z * scale};
}
template <class A, class B>
STRUTWORK_INLINE auto dot(const Vec3<A>& a, const Vec3<B>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class A, class B>
STRUTWORK_INLINE auto cross(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class T>
STRUTWORK_INLINE T squared_norm(const Vec3<T>& a) {
  return dot(a, a);
}
template <class T>
STRUTWORK_INLINE Vec3<T> select(const Mask<T>& mask, const Vec3<T>& yes, const Vec3<T>& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

template <class A, class B>
STRUTWORK_INLINE auto operator*(const Mat3<A>& m, const Vec3<B>& a) {
  return m.x * a.x + m.y * a.y + m.z * a.z;
}
template <class A, class B>
STRUTWORK_INLINE auto transposed_times(const Mat3<A>& m, const Vec3<B>& a) {
  return Vec3{dot(m.x, a), dot(m.y, a), dot(m.z, a)};
}

template <class T>
STRUTWORK_INLINE Quat<T> operator*(const Quat<T>& a, const Quat<T>& b) {
  return {a.v * b.w + b.v * a.w + cross(a.v, b.v), a.w * b.w - dot(a.v, b.v)};
}
template <class A, class B>
STRUTWORK_INLINE auto dot(const Quat<A>& a, const Quat<B>& b) {
  return a.w * b.w + dot(a.v, b.v);
}
template <class T>
STRUTWORK_INLINE T squared_norm(const Quat<T>& q) {
  return dot(q, q);
}
template <class T>
STRUTWORK_INLINE Quat<T> normalized(const Quat<T>& q) {
  const T scale = T(1) / sqrt(squared_norm(q));
  return {q.v * scale, q.w * scale};
}

/// The rotation of a quaternion of any length but 0.
template <class T>
STRUTWORK_INLINE Mat3<T> rotation_matrix(const Quat<T>& q) {
  const T s = T(2) / squared_norm(q);
  const T xx = q.v.x * q.v.x, yy = q.v.y * q.v.y, zz = q.v.z * q.v.z;
  const T xy = q.v.x * q.v.y, xz = q.v.x * q.v.z, yz = q.v.y * q.v.z;
  const T wx = q.w * q.v.x, wy = q.w * q.v.y, wz = q.w * q.v.z;
  return {{T(1) - s * (yy + zz), s * (xy + wz), s * (xz - wy)},
          {s * (xy - wz), T(1) - s * (xx + zz), s * (yz + wx)},
          {s * (xz + wy), s * (yz - wx), T(1) - s * (xx + yy)}};
}

/// The unit quaternion of a rotation matrix, with w ≥ 0.
template <class T>
STRUTWORK_INLINE Quat<T> quaternion_of(const Mat3<T>& m) {
  // Each candidate is the quaternion times one of its own entries; the longest is accurate.
  const T one(1);
  const Vec3<T> skew{m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x};
  const T xy = m.x.y + m.y.x, xz = m.x.z + m.z.x, yz = m.y.z + m.z.y;
  Quat<T> best{skew, one + m.x.x + m.y.y + m.z.z};
  T largest = best.w;
  const auto consider = [&](const Quat<T>& candidate, const T& entry) STRUTWORK_LAMBDA {
    const Mask<T> better = entry > largest;
    best = {select(better, candidate.v, best.v), select(better, candidate.w, best.w)};
    largest = max(entry, largest);
  };
  const Vec3<T> diagonal{one + m.x.x - m.y.y - m.z.z, one - m.x.x + m.y.y - m.z.z,
                         one - m.x.x - m.y.y + m.z.z};
  consider({{diagonal.x, xy, xz}, skew.x}, diagonal.x);
  consider({{xy, diagonal.y, yz}, skew.y}, diagonal.y);
  consider({{xz, yz, diagonal.z}, skew.z}, diagonal.z);
  const T scale = select(best.w < T(0), -one, one) / sqrt(squared_norm(best));
  return {best.v * scale, best.w * scale};
}

/// Whether a caller's pose can be used: it is finite, and its quaternion's length is near 1.
template <class T>
STRUTWORK_INLINE Mask<T> is_usable(const Placement<T>& pose) {
  return abs(squared_norm(pose.orientation) - T(1)) < T(0.02) &&
         squared_norm(pose.position) < T(1e200);
}

}  // namespace strutwork
