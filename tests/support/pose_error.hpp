#pragma once

#include <strutwork/core/types.hpp>

namespace strutwork::test {

/// The larger of the distance over `size` and the angle between two poses.
inline double pose_error(const Pose& a, const Pose& b, double size = 1) {
  const Vector6 gap = difference(a, b);
  if (!gap.allFinite()) return infinity;
  return std::max(gap.head<3>().norm() / size, gap.tail<3>().norm());
}

}  // namespace strutwork::test
