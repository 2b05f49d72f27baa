#include <strutwork/core/types.hpp>

#include "core/matrix_rows.hpp"
#include "core/plain.hpp"

namespace strutwork {

namespace {

using RowMajor4 = Eigen::Matrix<double, 4, 4, Eigen::RowMajor>;

template <class Transform>
Pose rigid_pose(const Transform& m) noexcept {
  constexpr double tolerance = 1e-5;  // Admits matrices kept in single precision.
  const auto column = [&](int k) { return Vec3<double>{m(0, k), m(1, k), m(2, k)}; };
  const Vec3<double> x = column(0), y = column(1), z = column(2);
  const Vec3<double> stretch{dot(x, x) - 1, dot(y, y) - 1, dot(z, z) - 1};
  const Vec3<double> shear{dot(x, y), dot(y, z), dot(z, x)}, bottom{m(3, 0), m(3, 1), m(3, 2)};
  const double defect =
      squared_norm(stretch) + 2 * squared_norm(shear) + squared_norm(bottom) + square(m(3, 3) - 1);
  if (!(defect < square(tolerance) && dot(cross(x, y), z) > 0)) return Pose::invalid();
  return to_eigen({column(3), quaternion_of(Mat3<double>{x, y, z})});
}

template <class Transform>
void write_transform(const Pose& pose, Transform&& m) noexcept {
  m.template topLeftCorner<3, 3>() = pose.orientation.toRotationMatrix();
  m.template topRightCorner<3, 1>() = pose.position;
  m.row(3) << 0, 0, 0, 1;
}

}  // namespace

Pose Pose::from_matrix(const Matrix4& matrix) noexcept { return rigid_pose(matrix); }
Pose pose_from_rows(const double* matrix) noexcept { return rigid_pose(RowMajor4::Map(matrix)); }

void pose_to_rows(const Pose& pose, double* matrix) noexcept {
  write_transform(pose, RowMajor4::Map(matrix));
}

Pose Pose::invalid() noexcept {
  return {Vector3::Constant(not_a_number),
          Quaternion(not_a_number, not_a_number, not_a_number, not_a_number)};
}

Matrix4 Pose::matrix() const noexcept {
  Matrix4 result;
  write_transform(*this, result);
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
