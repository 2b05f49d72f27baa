#include <strutwork/analysis/region.hpp>
#include <strutwork/core/error.hpp>

#include "analysis/coordinates.hpp"

namespace strutwork {

PoseBox PoseBox::at(const Pose& pose, const EulerOrder& euler) noexcept {
  Vector6 coordinates;
  coordinates.head<3>() = pose.position;
  const Vector3 angles = euler.angles(pose.orientation);
  for (int i = 0; i < 3; ++i) coordinates[angle_coordinate(euler, i)] = angles[i];
  return {coordinates, coordinates, euler};
}

Pose PoseBox::pose(const Vector6& coordinates) const noexcept {
  Vector3 angles;
  for (int i = 0; i < 3; ++i) angles[i] = coordinates[angle_coordinate(euler, i)];
  return {coordinates.head<3>(), euler.rotation(angles)};
}

std::vector<Segment> Boundary::slice(int axis, double value) const {
  if (axis < 0 || axis > 2) throw Error("a slice's axis must be 0, 1 or 2");
  std::vector<Segment> outline;
  for (const auto& triangle : triangles) {
    Segment segment;
    int ends = 0;
    for (int k = 0; k < 3; ++k) {
      const Vector3 &a = vertices[triangle[k]], &b = vertices[triangle[(k + 1) % 3]];
      if ((a[axis] < value) == (b[axis] < value)) continue;
      segment[ends++] = a + (b - a) * ((value - a[axis]) / (b[axis] - a[axis]));
    }
    if (ends == 2) outline.push_back(segment);
  }
  return outline;
}

}  // namespace strutwork
