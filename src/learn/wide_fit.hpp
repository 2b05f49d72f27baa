// Least squares on the nearly dependent columns of wide Gaussians.
#pragma once

#include <strutwork/core/batch.hpp>

#include "learn/grid.hpp"

namespace strutwork {

/// A tall system A · x = b. Its condition number is near 1e11, which the normal equations would
/// square; so A is first divided by a shifted Cholesky factor of AᵀA (Fukaya et al.'s shifted
/// CholeskyQR), which leaves it well conditioned and keeps all the work in matrix products.
class WideFit {
 public:
  /// fill(row, values) writes a row of A, whose entries are of order 1. `b` has six columns. Until
  /// solve() is called, the solution is a rough one, with the shift as its ridge.
  WideFit(int columns, const std::function<void(int row, double* values)>& fill, const Matrix& b,
          int threads);

  /// Minimises the sum over the rows of weight · |residual|². The weights average 1.
  void solve(const Vector& weights);
  Matrix solution() const;
  /// A · x − b.
  Matrix residuals() const;

 private:
  using Panels = std::vector<Grid<double>>;

  void for_each_block(const std::function<void(int first, int count)>& work) const;
  Grid<double> transposed_product(const Grid<double>& left, const Grid<double>& right) const;
  /// The lower triangle of AᵀA.
  Eigen::MatrixXd gram() const;
  void precondition();
  /// Aᵀ · b.
  Eigen::MatrixXd projection() const;

  int samples_, columns_;
  int rows_;  ///< The samples, and then a row for each column's ridge.
  Execution execution_;
  Panels panels_;  ///< A's columns in groups, weighted and preconditioned.
  Grid<double> b_;
  Vector scales_;                   ///< What each sample's row has been multiplied by.
  Eigen::MatrixXd preconditioner_;  ///< Upper triangular.
  Eigen::MatrixXd x_;               ///< Before the preconditioner is undone.
};

}  // namespace strutwork
