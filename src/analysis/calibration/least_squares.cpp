#include "analysis/calibration/least_squares.hpp"

#include <algorithm>
#include <unsupported/Eigen/LevenbergMarquardt>

namespace strutwork::calibration {
namespace {

struct MisfitFunctor : Eigen::DenseFunctor<double> {
  const std::function<Misfit(const Vector&, bool)>& misfit;

  int operator()(const Eigen::VectorXd& x, Eigen::VectorXd& residuals) const {
    residuals = misfit(x, false).residuals;
    if (!residuals.allFinite()) residuals.setConstant(values(), 1e100);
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

Matrix symmetric_inverse(const Matrix& matrix) {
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
    normal.noalias() -= column * column.transpose();
  }
  std::ranges::sort(picked);
  return picked;
}

}  // namespace strutwork::calibration
