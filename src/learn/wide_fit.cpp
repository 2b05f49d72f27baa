#include "learn/wide_fit.hpp"

#include <Eigen/Cholesky>
#include <strutwork/core/error.hpp>

#include "core/parallel.hpp"

namespace strutwork {
namespace {

constexpr int panel_width = 64, block_rows = 64;

/// For each sample: the shift outweighs the rounding in AᵀA, and the ridge keeps x so small that
/// the rounding in A · x is about 1e-10 of b.
constexpr double shift_per_sample = 1e-11, ridge_per_sample = 1e-21;

Eigen::LLT<Eigen::MatrixXd> cholesky(const Eigen::MatrixXd& gram) {
  Eigen::LLT<Eigen::MatrixXd> factor(gram);
  if (factor.info() != Eigen::Success) throw Error("the samples do not determine a network");
  return factor;
}

/// out += a · b, for `count` rows of `a`.
void add_product(const Grid<double>& a, int first, int count, const Grid<double>& b, int b_first,
                 double* out) {
  learn_kernels().multiply_doubles({count, a.columns(), b.stride(), a.row(first), a.stride(), 1,
                                    b.row(b_first), out, out, b.stride()});
}

}  // namespace

WideFit::WideFit(int columns, const std::function<void(int row, double* values)>& fill,
                 const Matrix& b, int threads)
    : samples_(b.rows()), columns_(columns), execution_{threads}, scales_(Vector::Ones(samples_)) {
  panels_.resize((columns + panel_width - 1) / panel_width);
  const int padded = std::ssize(panels_) * panel_width;
  rows_ = samples_ + padded;
  for_each_chunk(panels_.size(), 1, execution_, [&](std::size_t panel, std::size_t) {
    panels_[panel] = Grid<double>(rows_, panel_width);
  });
  b_ = Grid<double>(rows_, b.cols());
  b_.matrix().topRows(samples_) = b;
  for_each_block([&](int first, int count) {
    Grid<double> values(1, padded + panel_width);  // With room for `fill` to write whole vectors.
    for (int row = first; row < first + count; ++row) {
      if (row < samples_) fill(row, values.row());
      std::fill(values.row() + (row < samples_ ? columns : 0), values.row() + padded, 0);
      if (row >= samples_) values.row()[row - samples_] = sqrt(ridge_per_sample * samples_);
      for (std::size_t i = 0; i < panels_.size(); ++i) {
        std::copy_n(values.row() + i * panel_width, panel_width, panels_[i].row(row));
      }
    }
  });
  precondition();
  x_ = projection();
}

void WideFit::for_each_block(const std::function<void(int first, int count)>& work) const {
  for_each_chunk(rows_, block_rows, execution_, work);
}

Grid<double> WideFit::transposed_product(const Grid<double>& left,
                                         const Grid<double>& right) const {
  Grid<double> sum(left.columns(), right.columns());
  for (int first = 0; first < rows_; first += block_rows) {
    learn_kernels().multiply_doubles({left.columns(), std::min(block_rows, rows_ - first),
                                      right.stride(), left.row(first), 1, left.stride(),
                                      right.row(first), sum.row(), sum.row(), sum.stride()});
  }
  return sum;
}

Eigen::MatrixXd WideFit::gram() const {
  const std::size_t count = panels_.size();
  Eigen::MatrixXd lower = Eigen::MatrixXd::Zero(count * panel_width, count * panel_width);
  for_each_chunk(count * count, 1, execution_, [&](std::size_t pair, std::size_t) {
    const std::size_t i = pair / count, j = pair % count;
    if (j > i) return;
    lower.block(i * panel_width, j * panel_width, panel_width, panel_width) =
        transposed_product(panels_[i], panels_[j]).matrix();
  });
  return lower;
}

void WideFit::precondition() {
  Eigen::MatrixXd shifted = gram();
  shifted.diagonal().array() += shift_per_sample * samples_;
  preconditioner_.setIdentity(shifted.rows(), shifted.cols());
  const Eigen::LLT<Eigen::MatrixXd> factor = cholesky(shifted);
  Panels factors(panels_.size());
  for_each_chunk(panels_.size(), 1, execution_, [&](std::size_t j, std::size_t) {
    const Eigen::Index end = (j + 1) * panel_width;
    auto block = preconditioner_.block(0, end - panel_width, end, panel_width);
    factor.matrixLLT()
        .topLeftCorner(end, end)
        .transpose()
        .triangularView<Eigen::Upper>()
        .solveInPlace(block);
    factors[j] = Grid<double>(block);
  });
  for_each_block([&](int first, int count) {
    for (int j = std::ssize(panels_) - 1; j >= 0; --j) {
      Grid<double> sum(count, panel_width);
      for (int i = 0; i <= j; ++i) {
        add_product(panels_[i], first, count, factors[j], i * panel_width, sum.row());
      }
      std::copy_n(sum.row(), sum.size(), panels_[j].row(first));
    }
  });
}

Eigen::MatrixXd WideFit::projection() const {
  Eigen::MatrixXd sums(preconditioner_.rows(), b_.columns());
  for_each_chunk(panels_.size(), 1, execution_, [&](std::size_t i, std::size_t) {
    sums.middleRows(i * panel_width, panel_width) = transposed_product(panels_[i], b_).matrix();
  });
  return sums;
}

void WideFit::solve(const Vector& weights) {
  for_each_block([&](int first, int count) {
    for (int row = first; row < std::min(first + count, samples_); ++row) {
      const double change = sqrt(weights[row]) / scales_[row];
      for (Grid<double>& panel : panels_) panel.matrix().row(row) *= change;
      b_.matrix().row(row) *= change;
      scales_[row] *= change;
    }
  });
  x_ = projection();
  cholesky(gram()).solveInPlace(x_);
}

Matrix WideFit::solution() const { return preconditioner_.topRows(columns_).lazyProduct(x_); }

Matrix WideFit::residuals() const {
  const Grid<double> x(x_);
  Grid<double> sums(-b_.matrix());
  for_each_block([&](int first, int count) {
    for (int i = 0; i < std::ssize(panels_); ++i) {
      add_product(panels_[i], first, count, x, i * panel_width, sums.row(first));
    }
  });
  return sums.matrix().topRows(samples_).array().colwise() / scales_.array();
}

}  // namespace strutwork
