#pragma once

#include <strutwork/core/types.hpp>

namespace strutwork {

/// Solves a positive semi-definite system of any size up to a capacity, without allocating.
/// Unknowns that the matrix does not determine come out as 0.
class Cholesky {
 public:
  explicit Cholesky(Eigen::Index capacity) : factors_(capacity, capacity) {}

  /// Factors the matrix whose lower triangle is entry(i, j), and returns its rank: the number of
  /// pivots above their negligible(i).
  template <class Entry, class Negligible>
  int factor(int size, const Entry& entry, const Negligible& negligible) noexcept {
    size_ = size;
    int rank = 0;
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < i; ++j) factors_(j, i) = (entry(i, j) - overlap(i, j)) * factors_(j, j);
      const double pivot = entry(i, i) - overlap(i, i);
      const bool counts = pivot > negligible(i);
      factors_(i, i) = counts ? 1 / std::sqrt(pivot) : 0;
      rank += counts;
    }
    return rank;
  }

  /// Replaces the right-hand side `x` with the solution.
  void solve(double* x) const noexcept {
    for (int i = 0; i < size_; ++i) {
      for (int j = 0; j < i; ++j) x[i] -= factors_(j, i) * x[j];
      x[i] *= factors_(i, i);
    }
    for (int i = size_ - 1; i >= 0; --i) {
      x[i] *= factors_(i, i);
      for (int j = 0; j < i; ++j) x[j] -= factors_(j, i) * x[i];
    }
  }

 private:
  double overlap(int i, int j) const noexcept {
    double sum = 0;
    for (int k = 0; k < j; ++k) sum += factors_(k, i) * factors_(k, j);
    return sum;
  }

  Matrix factors_;  ///< Lᵀ, with the reciprocals of its diagonal.
  int size_ = 0;
};

/// The x that minimises |a·x − b|² + damping·|x|².
inline Vector damped_least_squares(const Matrix& a, const Vector& b, double damping) {
  Cholesky normal(a.cols());
  normal.factor(
      a.cols(), [&](int i, int j) { return a.col(i).dot(a.col(j)) + (i == j ? damping : 0); },
      [](int) { return 0.0; });
  Vector x = a.transpose().lazyProduct(b);
  normal.solve(x.data());
  return x;
}

}  // namespace strutwork
