#include <strutwork/core/types.hpp>

#include "core/plain.hpp"

namespace strutwork {

Pose Pose::from_matrix(const Matrix4& matrix) noexcept {
  constexpr double tolerance = 1e-5;  // Admits matrices kept in single precision.
  const Matrix3 rotation = matrix.topLeftCorner<3, 3>();
  const double defect = (rotation.transpose() * rotation - Matrix3::Identity()).squaredNorm() +
                        (matrix.row(3) - Eigen::RowVector4d(0, 0, 0, 1)).squaredNorm();
  if (!(defect < square(tolerance) && rotation.determinant() > 0)) return invalid();
  return to_eigen({plain(matrix.topRightCorner<3, 1>()), quaternion_of(plain_matrix(rotation))});
}

Pose Pose::invalid() noexcept {
  return {Vector3::Constant(not_a_number),
          Quaternion(not_a_number, not_a_number, not_a_number, not_a_number)};
}

Matrix4 Pose::matrix() const noexcept {
  Matrix4 result = Matrix4::Identity();
  result.topLeftCorner<3, 3>() = orientation.toRotationMatrix();
  result.topRightCorner<3, 1>() = position;
  return result;
}

Pose Pose::inverse() const noexcept {
  const Quaternion back = orientation.conjugate();
  return {back * -position, back};
}

Pose Pose::operator*(const Pose& other) const noexcept {
  return {*this * other.position, orientation * other.orientation};
}

Vector3 Pose::operator*(const Vector3& point) const noexcept {
  return position + orientation * point;
}

Vector3 rotation_vector(const Quaternion& rotation) noexcept {
  const Eigen::AngleAxisd turn(rotation);
  return turn.axis() * turn.angle();
}

Quaternion from_rotation_vector(const Vector3& vector) noexcept {
  return Quaternion(Eigen::AngleAxisd(vector.norm(), vector.normalized()));
}

Vector6 difference(const Pose& to, const Pose& from) noexcept {
  Vector6 result;
  result << to.position - from.position,
      rotation_vector(to.orientation * from.orientation.conjugate());
  return result;
}

Pose displaced(const Pose& from, const Vector6& displacement) noexcept {
  return {from.position + displacement.head<3>(),
          (from_rotation_vector(displacement.tail<3>()) * from.orientation).normalized()};
}

const char* find_fault(const Body& body) noexcept {
  if (!std::isfinite(body.mass) || !body.com.allFinite() || !body.inertia.allFinite()) {
    return "its mass, com and inertia must be finite";
  }
  if (body.mass < 0) return "its mass is negative";
  const double slack = 1e-6 * body.inertia.norm();
  if ((body.inertia - body.inertia.transpose()).norm() > slack) {
    return "its inertia is not symmetric";
  }
  const Matrix3 padded = body.inertia + slack * Matrix3::Identity();
  if (padded(0, 0) < 0 || padded.topLeftCorner<2, 2>().determinant() < 0 ||
      padded.determinant() < 0) {
    return "its inertia is negative about some axis";
  }
  return nullptr;
}

}  // namespace strutwork
