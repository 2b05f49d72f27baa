// A multilayer perceptron in training: backpropagation and the optimisers. It knows nothing of
// arms.
#pragma once

#include <strutwork/learn/mlp.hpp>

#include "learn/grid.hpp"

namespace strutwork {

/// A part of a batch, with the values and gradients that its pass leaves behind.
class Shard {
 public:
  Shard(const std::vector<Grid<float>>& layers, int rows);

  Grid<float>& inputs() noexcept { return values_.front(); }
  const Grid<float>& outputs() const noexcept { return values_.back(); }
  /// The loss's gradient by the outputs, which the caller sets between the two passes.
  Grid<float>& output_gradient() noexcept { return deltas_.back(); }

 private:
  friend class Perceptron;

  std::vector<Grid<float>> values_;  ///< The inputs, then each layer's outputs.
  std::vector<Grid<float>> slopes_, deltas_, gradients_;  ///< For each layer.
};

enum class Optimiser {
  adam,
  /// Jordan et al.'s: the steps of inner layers' weights are their momentum, orthogonalised. The
  /// other parameters follow Adam.
  muon,
};

class Perceptron {
 public:
  /// The last row of each layer is its bias.
  Perceptron(std::vector<Grid<float>> layers, Activation activation, Optimiser optimiser);

  const std::vector<Grid<float>>& layers() const noexcept { return layers_; }

  void forward(Shard& shard) const noexcept;
  void backward(Shard& shard) const noexcept;
  /// Descends by the sum of the shards' gradients, taken in their order.
  void descend(std::vector<Shard>& shards, float rate, int threads);

 private:
  struct LayerState {
    Grid<float> transposed;  ///< The weights.
    Grid<float> mean, square;
    Grid<float> direction, next, gram, polynomial;  ///< Muon's working space.
  };

  void descend_layer(std::size_t index, std::vector<Shard>& shards, float rate) noexcept;
  void transpose_layer(std::size_t index) noexcept;
  static void orthogonalise(LayerState& state) noexcept;

  std::vector<Grid<float>> layers_;
  std::vector<LayerState> states_;
  ActivationKernel activate_;
  int steps_ = 0;
};

}  // namespace strutwork
