#pragma once

#include <span>
#include <strutwork/core/types.hpp>

#include "core/ldlt.hpp"

namespace strutwork {

/// 1 for each entry of a Vector6 that is among the `freedoms`, and 0 for the others.
inline Vector6 freedom_mask(std::span<const int> freedoms) {
  Vector6 mask = Vector6::Zero();
  for (const int k : freedoms) mask[k] = 1;
  return mask;
}

/// The inverse of a symmetric matrix within the freedoms, and 0 outside them. It is NaN unless
/// that part is positive definite, clear of rounding error.
inline Matrix6 free_inverse(const Matrix6& matrix, const Vector6& mask) {
  Ldlt<6, double> factors;
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j <= i; ++j) factors.a[i][j] = matrix(i, j) * mask[i] * mask[j];
    factors.a[i][i] += 1 - mask[i];
  }
  factors.factor();
  Matrix6 inverse;
  for (int k = 0; k < 6; ++k) {
    if (!(factors.a[k][k] > 1e-13 * mask[k] * matrix(k, k))) return Matrix6::Constant(not_a_number);
    double column[6] = {};
    column[k] = mask[k];
    factors.solve(column);
    inverse.col(k) = Vector6(column);
  }
  return inverse;
}

}  // namespace strutwork
