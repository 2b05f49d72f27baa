// Motion in the coordinates of a PoseBox.
#pragma once

#include <strutwork/core/euler.hpp>

namespace strutwork {

/// The coordinate that holds the angle of the order's `factor`.
inline int angle_coordinate(const EulerOrder& euler, int factor) {
  return 3 + (euler.repeats_axis() ? factor : euler.axes()[factor]);
}

/// The velocity that a rate of 1 in each coordinate gives, a column for each.
inline Matrix6 coordinate_twists(const EulerOrder& euler, const Vector6& coordinates) {
  Matrix6 twists = Matrix6::Identity();
  Quaternion earlier = Quaternion::Identity();
  for (int factor = 0; factor < 3; ++factor) {
    const int k = angle_coordinate(euler, factor);
    const Vector3 axis = Vector3::Unit(euler.axes()[factor]);
    twists.col(k).tail<3>() = earlier * axis;
    if (factor < 2) earlier *= from_rotation_vector(axis * coordinates[k]);
  }
  return twists;
}

}  // namespace strutwork
