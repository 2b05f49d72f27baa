#pragma once

#include <limits>

namespace strutwork {

/// The most legs of a platform, joints of an arm, or driven joints of a mechanism.
inline constexpr int max_joints = 32;

/// Dynamics calls a pose singular if forces or rates are magnified more than this.
inline constexpr double max_magnification = 1e4;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// A closed interval; unbounded by default.
struct Range {
  double lower = -infinity;
  double upper = infinity;
};

}  // namespace strutwork
