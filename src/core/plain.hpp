// Between the public Eigen types and the plain ones that kernels use.
#pragma once

#include <strutwork/core/types.hpp>

#include "core/vec.hpp"

namespace strutwork {

inline Vec3<double> plain(const Vector3& a) { return {a.x(), a.y(), a.z()}; }
inline Mat3<double> plain_matrix(const Matrix3& m) {
  return {plain(m.col(0)), plain(m.col(1)), plain(m.col(2))};
}
inline Placement<double> plain(const Pose& pose) {
  const Quaternion& q = pose.orientation;
  return {plain(pose.position), {{q.x(), q.y(), q.z()}, q.w()}};
}

inline Vector3 to_eigen(const Vec3<double>& a) { return {a.x, a.y, a.z}; }
inline Pose to_eigen(const Placement<double>& pose) {
  const Quat<double>& q = pose.orientation;
  return {to_eigen(pose.position), Quaternion(q.w, q.v.x, q.v.y, q.v.z)};
}

/// An array of poses is rows of x y z qx qy qz qw, which load_pose() and store_pose() take.
static_assert(sizeof(Pose) == 7 * sizeof(double));
inline const double* pose_rows(const Pose* poses) { return reinterpret_cast<const double*>(poses); }
inline double* pose_rows(Pose* poses) { return reinterpret_cast<double*>(poses); }

}  // namespace strutwork
