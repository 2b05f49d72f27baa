// Pose::from_matrix() and Pose::matrix() for transforms kept row by row, as NumPy keeps them.
#pragma once

#include <strutwork/core/types.hpp>

namespace strutwork {

Pose pose_from_rows(const double* matrix) noexcept;
void pose_to_rows(const Pose& pose, double* matrix) noexcept;

}  // namespace strutwork
