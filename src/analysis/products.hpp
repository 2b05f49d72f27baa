// Eigen compiles a product anew for each type of expression in it, which is slow. These take plain
// matrices, so each is compiled once.
#pragma once

#include <strutwork/core/types.hpp>

namespace strutwork {

inline Vector3 times(const Matrix3& matrix, const Vector3& vector) { return matrix * vector; }
inline Vector6 times(const Matrix6& matrix, const Vector6& vector) { return matrix * vector; }

/// Adds weight · row · rowᵀ.
inline void add_outer(Matrix6& sum, const Vector6& row, double weight) {
  for (int k = 0; k < 6; ++k) sum.col(k) += row * (weight * row[k]);
}

}  // namespace strutwork
