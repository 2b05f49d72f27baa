#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <strutwork/core/types.hpp>

namespace strutwork {

inline std::ostream& operator<<(std::ostream& out, Status status) {
  return out << to_string(status);
}

namespace test {

/// The larger of the distance over `size` and the angle between two poses.
inline double pose_error(const Pose& a, const Pose& b, double size = 1) {
  const Vector6 gap = difference(a, b);
  if (!gap.allFinite()) return infinity;
  return std::max(gap.head<3>().norm() / size, gap.tail<3>().norm());
}

}  // namespace test
}  // namespace strutwork
