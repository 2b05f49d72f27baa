// Matrices laid out for the kernels.
#pragma once

#include <strutwork/core/types.hpp>
#include <vector>

#include "learn/kernels.hpp"

namespace strutwork {

/// A row-major matrix whose rows are aligned, and padded with zeros.
template <class S>
class Grid {
 public:
  Grid() = default;
  Grid(int rows, int columns)
      : rows_(rows),
        columns_(columns),
        stride_((columns + line_size - 1) / line_size * line_size),
        lines_(size() / line_size) {}
  template <class Values>
  explicit Grid(const Eigen::MatrixBase<Values>& values) : Grid(values.rows(), values.cols()) {
    matrix() = values;
  }

  int rows() const noexcept { return rows_; }
  int columns() const noexcept { return columns_; }
  /// The length of a row with its padding, and of all the rows.
  int stride() const noexcept { return stride_; }
  std::size_t size() const noexcept { return static_cast<std::size_t>(rows_) * stride_; }

  S* row(std::ptrdiff_t index = 0) noexcept {
    return reinterpret_cast<S*>(lines_.data()) + index * stride_;
  }
  const S* row(std::ptrdiff_t index = 0) const noexcept {
    return reinterpret_cast<const S*>(lines_.data()) + index * stride_;
  }

  using Dense = Eigen::Matrix<S, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  Eigen::Map<Dense, 0, Eigen::OuterStride<>> matrix() noexcept {
    return {row(), rows_, columns_, Eigen::OuterStride<>(stride_)};
  }
  Eigen::Map<const Dense, 0, Eigen::OuterStride<>> matrix() const noexcept {
    return {row(), rows_, columns_, Eigen::OuterStride<>(stride_)};
  }

 private:
  static constexpr int line_size = row_alignment / sizeof(S);
  struct alignas(row_alignment) Line {
    S values[line_size];
  };

  int rows_ = 0, columns_ = 0, stride_ = 0;
  std::vector<Line> lines_;
};

inline const LearnKernels& learn_kernels() noexcept { return kernels<LearnKernels>(); }

/// out = a · b.
inline void multiply(const Grid<float>& a, const Grid<float>& b, Grid<float>& out) noexcept {
  learn_kernels().multiply_floats(
      {a.rows(), a.columns(), b.stride(), a.row(), a.stride(), 1, b.row(), out.row()});
}

/// out = aᵀ · b, in the first rows of `out`.
inline void multiply_transposed(const Grid<float>& a, const Grid<float>& b,
                                Grid<float>& out) noexcept {
  learn_kernels().multiply_floats(
      {a.columns(), a.rows(), b.stride(), a.row(), 1, a.stride(), b.row(), out.row()});
}

/// out = a · x + b · y, over the rows of `out`.
inline void blend(Grid<float>& out, float a, const Grid<float>& x, float b,
                  const Grid<float>& y) noexcept {
  learn_kernels().blend(out.row(), a, x.row(), b, y.row(), out.size());
}

/// Applies a layer, whose last row is its bias, to `rows` rows that are `stride` apart.
inline void apply_layer(const Grid<float>& layer, const float* in, int rows, int stride,
                        float* out) noexcept {
  const int inputs = layer.rows() - 1;
  learn_kernels().multiply_floats(
      {rows, inputs, layer.stride(), in, stride, 1, layer.row(), out, layer.row(inputs)});
}

}  // namespace strutwork
