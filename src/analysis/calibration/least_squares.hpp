// The linear algebra of calibration, kept in one source file because it is slow to compile.
#pragma once

#include <functional>
#include <strutwork/core/types.hpp>
#include <vector>

namespace strutwork::calibration {

/// Residuals and, if they were asked for, their slopes by the unknowns.
struct Misfit {
  Vector residuals;
  Matrix slopes;
};

/// The `x` nearby with the least sum of squared residuals, of which there are `count`. Residuals
/// that are NaN mark a place to stay away from.
Vector minimise(const std::function<Misfit(const Vector& x, bool with_slopes)>& misfit,
                const Vector& x, Eigen::Index count);

/// aᵀ·b.
Matrix transposed_product(const Matrix& a, const Matrix& b);

/// The inverse of a symmetric matrix with `shift` added to its diagonal.
Matrix symmetric_inverse(Matrix matrix, double shift);

/// Picks unknowns one by one, each time the one whose information, beyond what those before it
/// explain, is largest when weighed by its `preference`. One with less than its `least` is never
/// picked. `normal` is JᵀJ. The result is sorted.
std::vector<int> independent_unknowns(Matrix normal, const Vector& preference, const Vector& least);

}  // namespace strutwork::calibration
