// The arithmetic of networks, built for each instruction set.
#pragma once

#include <cstddef>

#include "platform/kernels.hpp"

namespace strutwork {

/// Kernels work on whole vectors, so rows are aligned to this many bytes and padded to them.
inline constexpr int row_alignment = 64;

/// out = start + a · b. Each entry is summed in the same order whatever the number of rows.
template <class S>
struct Product {
  int rows, depth;
  int columns;  ///< The length of the rows of `b` and `out`, with padding.
  const S* a;
  std::ptrdiff_t a_row_step, a_depth_step;
  const S* b;
  S* out;
  const S* start = nullptr;  ///< Null for 0. It may be `out`.
  std::ptrdiff_t start_row_step = 0;
};

/// One step of Adam (Kingma and Ba), with the bias corrections folded into `rate`.
struct AdamStep {
  static constexpr float mean_decay = 0.9F, square_decay = 0.999F, epsilon = 1e-7F;

  float* values;
  const float* gradient;
  float* mean;
  float* square;
  std::size_t count;
  float rate;
};

/// Gaussians of unit width.
struct Gaussians {
  int dimensions;
  int count;              ///< With padding.
  const double* centres;  ///< A row for each dimension.
};

/// What is quickly known of a placement that nearly fits some readings.
struct Standing {
  bool connected;  ///< Surely. If not, it still may be.
  bool in_range;
};

/// Applies an activation in place, and writes its derivative unless `slopes` is null.
using ActivationKernel = void (*)(float* values, float* slopes, std::size_t count);

struct LearnKernels {
  void (*multiply_floats)(const Product<float>&);
  void (*multiply_doubles)(const Product<double>&);
  ActivationKernel activations[2];  ///< In the order of Activation.
  /// values *= factors.
  void (*scale)(float* values, const float* factors, std::size_t count);
  /// out = a · x + b · y.
  void (*blend)(float* out, float a, const float* x, float b, const float* y, std::size_t count);
  void (*adam)(const AdamStep&);

  void (*gaussians)(const Gaussians&, const double* at, double* values);
  /// Adds the Gaussians' sums, by each of six rows of weights, to `sums`.
  void (*sum_gaussians)(const Gaussians&, const double* at, const double* weights, double* sums);
  /// For each Motion, in its order.
  Standing (*standing[3])(const PlatformGeometry&, const Linearisation& from,
                          const Placement<double>& at, const double* q);

  template <Isa>
  static const LearnKernels& table();
};

}  // namespace strutwork
