#include "platform/all_poses/sections.hpp"

namespace strutwork::homotopy {
namespace {

using SectionRow = Eigen::Matrix<double, 1, products, Eigen::RowMajor | Eigen::DontAlign>;

constexpr int x = 0, y = 1, z = 2, w = 3;

Quaternion pure(const Vector3& v) { return {0, v.x(), v.y(), v.z()}; }

/// |g + e·joint − anchor·e|² = radius² |e|², in which the last two terms are a skew matrix times e.
SectionRow sphere_row(const HeldPoint& leg) {
  Matrix4 skew;
  for (int j = 0; j < 4; ++j) {
    const Quaternion unit(Eigen::Vector4d::Unit(j));
    skew.col(j) = (unit * pure(leg.joint)).coeffs() - (pure(leg.anchor) * unit).coeffs();
  }
  SectionRow row;
  row[gg_index] = 1;
  for (int i = 0; i < 4; ++i) {
    row[ee_index[i][i]] = skew.col(i).squaredNorm() - leg.radius_squared;
    for (int j = i + 1; j < 4; ++j) {
      row[ee_index[i][j]] = 2 * skew.col(i).dot(skew.col(j));
      row[ge_index[i][j]] = 2 * skew(i, j);
    }
  }
  return row;
}

/// Zero, but for the rows that keep a platform to its motion.
Section motion_section(Motion motion) {
  Section section = Section::Zero();
  if (motion == Motion::translation) {  // The rotation has no skew part.
    for (const int axis : {x, y, z}) section(3 + axis, ee_index[axis][w]) = 1;
  } else if (motion == Motion::planar) {  // The z axis has no x or y, and the position no z.
    section(3, ee_index[x][z]) = section(3, ee_index[y][w]) = 1;
    section(4, ee_index[y][z]) = section(5, ge_index[z][w]) = 1;
    section(4, ee_index[x][w]) = section(5, ge_index[x][y]) = -1;
  }
  return section;
}

/// The products that the motion keeps at zero are dropped, so that they cannot hide a dependence.
SectionRow within_motion(SectionRow row, Motion motion) {
  if (motion == Motion::spatial) return row;
  const int first_turn = motion == Motion::planar ? z : w;
  for (int i = 0; i < first_turn; ++i) {
    for (int j = i; j < 4; ++j) row[ee_index[i][j]] = 0;
    for (int j = i + 1; j < first_turn; ++j) row[ge_index[i][j]] = 0;
  }
  return row;
}

/// A row for each freedom. A subset of redundant legs could be singular where the whole is not,
/// which a random mix of them all is not.
std::vector<SectionRow> leg_rows(const Spheres& spheres) {
  std::vector<SectionRow> rows;
  for (const HeldPoint& leg : spheres.held()) {
    rows.push_back(within_motion(sphere_row(leg), spheres.motion()));
  }
  if (!spheres.redundant()) return rows;
  Random random(1);
  for (int i = 0; i < spheres.freedoms(); ++i) {
    for (std::size_t spare = spheres.freedoms(); spare < rows.size(); ++spare) {
      rows[i] += random.normal() * rows[spare];
    }
  }
  rows.resize(spheres.freedoms());
  return rows;
}

}  // namespace

std::optional<Section> section_of(const Spheres& spheres) {
  std::vector<SectionRow> rows = leg_rows(spheres);
  Section section = motion_section(spheres.motion());
  for (int i = 0; i < spheres.freedoms(); ++i) {
    const double length = rows[i].norm();
    for (int j = 0; j < i; ++j) rows[i] -= rows[i].dot(rows[j]) * rows[j];
    if (!(rows[i].norm() > 1e-10 * length)) return std::nullopt;
    rows[i].normalize();
    section.row(i) = rows[i].cast<std::complex<double>>();
  }
  return section;
}

Section generic_section(Motion motion, Random& random) {
  Section section = motion_section(motion);
  for (int i = 0; i < (motion == Motion::spatial ? 6 : 3); ++i) {
    for (auto& entry : section.row(i)) entry = {random.normal(), random.normal()};
    section(i, ee_index[w][w]) = 0;
    section.row(i).normalize();
  }
  return section;
}

NearestPose nearest_pose(const PathEnd& end, Motion motion) {
  const Eigen::Map<const Eigen::Matrix<std::complex<double>, coordinates, 1>> point(
      reinterpret_cast<const std::complex<double>*>(end.point));
  const std::complex<double> scale = 1.0 / std::sqrt(point.head<4>().array().square().sum());
  const Eigen::Matrix<std::complex<double>, coordinates, 1> unit = point * scale;
  Quaternion e(Eigen::Vector4d(unit.head<4>().real()));
  const Quaternion g(Eigen::Vector4d(unit.tail<4>().real()));
  Vector3 position = (g * e.inverse()).vec();
  if (motion == Motion::planar) e.x() = e.y() = position.z() = 0;
  if (motion == Motion::translation) e.setIdentity();
  return {{position, e.normalized()}, unit.imag().norm()};
}

}  // namespace strutwork::homotopy
