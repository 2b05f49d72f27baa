#pragma once

#include <strutwork/core/types.hpp>

namespace strutwork {

/// The steps that samples were rounded to, in SI units: 1e-6 for millimetres with three decimals.
/// A step of 0 means that they are exact.
struct Rounding {
  double t = 0;
  Vector3 position = Vector3::Zero();
  double angle = 0;  ///< Of each of an orientation's three angles.
  JointVector q;     ///< Empty, or one for each joint.

  /// The most that rounding can have moved a pose: its distance as a share of `size`, and its turn,
  /// added in squares.
  double pose_error(double size) const noexcept {
    return std::hypot(position.norm() / size, 3 * angle) / 2;
  }
};

}  // namespace strutwork
