#pragma once

#include <strutwork/core/types.hpp>

namespace strutwork {

/// The reciprocal condition number, in the Frobenius norm, of a Jacobian J whose rank is normally
/// `rank`, from `gram` = J·Jᵀ. It is 1 at best and 0 at a singularity.
double gram_conditioning(Matrix6 gram, int rank) noexcept;

/// The same for a robot whose joint j, at unit speed, gives its tool the velocity column(j).
/// Lengths are taken in units of the robot's size.
template <class Model, class Column>
double jacobian_conditioning(const Model& robot, int rank, const Column& column) noexcept {
  Matrix6 gram = Matrix6::Zero();
  for (int j = 0; j < robot.joint_count(); ++j) {
    Vector6 scaled = column(j) * (robot.is_rotary(j) ? 1 : robot.size());
    scaled.head<3>() /= robot.size();
    gram += scaled.lazyProduct(scaled.transpose());
  }
  return gram_conditioning(gram, rank);
}

}  // namespace strutwork
