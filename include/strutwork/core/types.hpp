#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <strutwork/core/limits.hpp>
#include <strutwork/core/status.hpp>

namespace strutwork {

// Every type here is unaligned, so its layout and allocator are the same whatever -m flags the
// caller compiles with.
using Vector3 = Eigen::Vector3d;
using Matrix3 = Eigen::Matrix3d;
using Quaternion = Eigen::Quaternion<double, Eigen::DontAlign>;
using Matrix4 = Eigen::Matrix<double, 4, 4, Eigen::DontAlign>;
using Matrix6 = Eigen::Matrix<double, 6, 6, Eigen::DontAlign>;
using Vector = Eigen::Matrix<double, Eigen::Dynamic, 1, Eigen::DontAlign>;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::DontAlign>;

/// A velocity, acceleration or wrench in base axes: the linear part, then the angular part.
using Vector6 = Eigen::Matrix<double, 6, 1, Eigen::DontAlign>;

/// A value for each joint. It never allocates.
using JointVector = Eigen::Matrix<double, Eigen::Dynamic, 1, Eigen::DontAlign, max_joints, 1>;

/// A view of joint values: a JointVector, a VectorXd, or an Eigen::Map of an array.
using Joints = Eigen::Ref<const Eigen::VectorXd>;

/// A rigid body's mass properties, in its own frame.
struct Body {
  double mass = 0;
  Vector3 com = Vector3::Zero();
  Matrix3 inertia = Matrix3::Zero();  ///< About the centre of mass.
};

/// A position and an orientation. As a transform it takes p to position + orientation * p.
struct Pose {
  Vector3 position = Vector3::Zero();
  Quaternion orientation = Quaternion::Identity();

  /// Every coordinate is NaN unless `matrix` is a rigid transform, to within 1e-5.
  static Pose from_matrix(const Matrix4& matrix) noexcept;
  /// The pose of a failed solve: every coordinate is NaN.
  static Pose invalid() noexcept;

  Matrix4 matrix() const noexcept;
  Pose inverse() const noexcept;
  Pose operator*(const Pose& other) const noexcept;
  Vector3 operator*(const Vector3& point) const noexcept;
};

/// A solve whose answer is a pose. It is NaN unless solved().
struct PoseResult : Outcome {
  Pose pose;
};

/// A solve whose answer is a value for each joint.
struct JointResult : Outcome {
  JointVector q;
};

/// The velocity and acceleration of a platform or tool.
struct PoseRates {
  Status status = Status::bad_input;
  Vector6 velocity = Vector6::Zero();
  Vector6 acceleration = Vector6::Zero();
};

/// The speed and acceleration of each joint.
struct JointRates {
  Status status = Status::bad_input;
  JointVector qd;
  JointVector qdd;
};

/// The rotation's axis times its angle, in [0, π]. Exact for tiny angles too.
Vector3 rotation_vector(const Quaternion& rotation) noexcept;
Quaternion from_rotation_vector(const Vector3& vector) noexcept;

/// The translation and the rotation vector, in base axes, that take `from` to `to`.
Vector6 difference(const Pose& to, const Pose& from) noexcept;
/// The inverse of difference(): `from` translated, and turned about its own position.
Pose displaced(const Pose& from, const Vector6& displacement) noexcept;

/// Why no real body has these properties, or null if one can.
const char* find_fault(const Body& body) noexcept;

}  // namespace strutwork
