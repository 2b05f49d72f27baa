#include "analysis/calibration/least_squares.hpp"

#include <algorithm>
#include <unsupported/Eigen/LevenbergMarquardt>

namespace strutwork::calibration {
namespace {

/// Eigen's QR, but for Qᵀ·v: its own is written for blocks, and takes as long to compile as the
/// rest.
struct VectorQr : Eigen::ColPivHouseholderQR<Eigen::MatrixXd> {
  using ColPivHouseholderQR::ColPivHouseholderQR;

  const VectorQr& matrixQ() const { return *this; }  // NOLINT(readability-identifier-naming)
  const VectorQr& adjoint() const { return *this; }

  Eigen::VectorXd operator*(Eigen::VectorXd v) const {
    for (Eigen::Index k = 0; k < cols(); ++k) {
      double along = v[k];
      for (Eigen::Index i = k + 1; i < rows(); ++i) along += m_qr(i, k) * v[i];
      along *= m_hCoeffs[k];
      v[k] -= along;
      for (Eigen::Index i = k + 1; i < rows(); ++i) v[i] -= m_qr(i, k) * along;
    }
    return v;
  }
};

struct MisfitFunctor : Eigen::DenseFunctor<double> {
  using QRSolver = VectorQr;

  const std::function<Misfit(const Vector&, bool)>& misfit;

  int operator()(const Eigen::VectorXd& x, Eigen::VectorXd& residuals) const {
    residuals = misfit(x, false).residuals;
    if (!std::isfinite(residuals.sum())) residuals.setConstant(values(), 1e100);
    return 0;
  }
  int df(const Eigen::VectorXd& x, Eigen::MatrixXd& slopes) const {
    slopes = misfit(x, true).slopes;
    return 0;
  }
};

}  // namespace

Vector minimise(const std::function<Misfit(const Vector& x, bool with_slopes)>& misfit,
                const Vector& x, Eigen::Index count) {
  MisfitFunctor functor{{static_cast<int>(x.size()), static_cast<int>(count)}, misfit};
  Eigen::LevenbergMarquardt<MisfitFunctor> solver(functor);
  solver.setMaxfev(30);
  Eigen::VectorXd result = x;
  solver.minimize(result);
  return result;
}

Matrix transposed_product(const Matrix& a, const Matrix& b) { return a.transpose() * b; }

Matrix symmetric_inverse(Matrix matrix, double shift) {
  for (int k = 0; k < matrix.cols(); ++k) matrix(k, k) += shift;
  return Eigen::LDLT<Matrix>(matrix).solve(Matrix::Identity(matrix.rows(), matrix.cols()));
}

std::vector<int> independent_unknowns(Matrix normal, const Vector& preference,
                                      const Vector& least) {
  const double rounding = 1e-12 * normal.diagonal().maxCoeff();
  std::vector<int> picked;
  while (true) {
    int best = -1;
    double best_score = 0;
    for (int k = 0; k < normal.cols(); ++k) {
      const double score = std::sqrt(normal(k, k)) * preference[k];
      if (normal(k, k) > std::max(least[k], rounding) && score > best_score) {
        best = k;
        best_score = score;
      }
    }
    if (best < 0) break;
    picked.push_back(best);
    const Vector column = normal.col(best) / std::sqrt(normal(best, best));
    for (int k = 0; k < normal.cols(); ++k) normal.col(k) -= column * column[k];
  }
  std::ranges::sort(picked);
  return picked;
}

}  // namespace strutwork::calibration
