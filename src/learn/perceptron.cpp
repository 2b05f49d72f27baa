#include "learn/perceptron.hpp"

#include "core/parallel.hpp"

namespace strutwork {

Shard::Shard(const std::vector<Grid<float>>& layers, int rows) {
  values_.emplace_back(rows, layers.front().rows() - 1);
  for (const Grid<float>& layer : layers) {
    for (auto* grids : {&values_, &slopes_, &deltas_}) grids->emplace_back(rows, layer.columns());
    gradients_.emplace_back(layer.rows(), layer.columns());
  }
}

Perceptron::Perceptron(std::vector<Grid<float>> layers, Activation activation, Optimiser optimiser)
    : layers_(std::move(layers)),
      states_(layers_.size()),
      activate_(learn_kernels().activations[static_cast<int>(activation)]) {
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const int inputs = layers_[i].rows() - 1, outputs = layers_[i].columns();
    LayerState& state = states_[i];
    state.transposed = Grid<float>(outputs, inputs);
    state.mean = state.square = Grid<float>(inputs + 1, outputs);
    transpose_layer(i);
    if (optimiser != Optimiser::muon || i == 0 || i + 1 == layers_.size()) continue;
    state.direction = state.next = Grid<float>(inputs, outputs);
    state.gram = state.polynomial = Grid<float>(outputs, outputs);
  }
}

void Perceptron::forward(Shard& shard) const noexcept {
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const Grid<float>& in = shard.values_[i];
    Grid<float>& out = shard.values_[i + 1];
    apply_layer(layers_[i], in.row(), in.rows(), in.stride(), out.row());
    if (i + 1 < layers_.size()) activate_(out.row(), shard.slopes_[i].row(), out.size());
  }
}

void Perceptron::backward(Shard& shard) const noexcept {
  constexpr float one = 1;
  for (std::size_t i = layers_.size(); i-- > 0;) {
    const Grid<float>& delta = shard.deltas_[i];
    Grid<float>& gradient = shard.gradients_[i];
    multiply_transposed(shard.values_[i], delta, gradient);
    learn_kernels().multiply_floats({1, delta.rows(), delta.stride(), &one, 0, 0, delta.row(),
                                     gradient.row(gradient.rows() - 1)});
    if (i == 0) break;
    Grid<float>& earlier = shard.deltas_[i - 1];
    multiply(delta, states_[i].transposed, earlier);
    learn_kernels().scale(earlier.row(), shard.slopes_[i - 1].row(), earlier.size());
  }
}

void Perceptron::descend(std::vector<Shard>& shards, float rate, int threads) {
  ++steps_;
  // Work too small to be worth sharding is not worth a thread here either.
  const std::size_t chunk = shards.size() > 1 ? 1 : layers_.size();
  for_each_chunk(layers_.size(), chunk, {threads}, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) descend_layer(i, shards, rate);
  });
}

void Perceptron::descend_layer(std::size_t index, std::vector<Shard>& shards, float rate) noexcept {
  Grid<float>& layer = layers_[index];
  LayerState& state = states_[index];
  Grid<float>& gradient = shards[0].gradients_[index];
  for (std::size_t i = 1; i < shards.size(); ++i) {
    blend(gradient, 1, gradient, 1, shards[i].gradients_[index]);
  }
  const int muon_rows = state.direction.rows();
  if (muon_rows > 0) {
    constexpr float momentum = 0.95F;
    const std::size_t count = state.direction.size();
    learn_kernels().blend(state.mean.row(), momentum, state.mean.row(), 1, gradient.row(), count);
    blend(state.direction, momentum, state.mean, 1, gradient);
    orthogonalise(state);
    // This gives the step about the size of Adam's, so that one rate serves both.
    const float size = 0.3F * std::sqrt(static_cast<float>(layer.columns()));
    learn_kernels().blend(layer.row(), 1, layer.row(), -rate * size, state.direction.row(), count);
  }
  const double correction = sqrt(1 - std::pow(AdamStep::square_decay, steps_)) /
                            (1 - std::pow(AdamStep::mean_decay, steps_));
  learn_kernels().adam({layer.row(muon_rows), gradient.row(muon_rows), state.mean.row(muon_rows),
                        state.square.row(muon_rows), layer.size() - state.direction.size(),
                        static_cast<float>(rate * correction)});
  if (index > 0) transpose_layer(index);
}

void Perceptron::transpose_layer(std::size_t index) noexcept {
  using Four = Eigen::Map<Eigen::Matrix<float, 4, 4, Eigen::RowMajor>, 0, Eigen::OuterStride<>>;
  Grid<float>&from = layers_[index], &to = states_[index].transposed;
  const int rows = to.columns(), columns = to.rows();
  // Eigen transposes a block of four by four in registers.
  for (int i = 0; i + 4 <= rows; i += 4) {
    for (int j = 0; j + 4 <= columns; j += 4) {
      Eigen::Matrix<float, 4, 4, Eigen::RowMajor> block =
          Four(from.row(i) + j, Eigen::OuterStride<>(from.stride()));
      block.transposeInPlace();
      Four(to.row(j) + i, Eigen::OuterStride<>(to.stride())) = block;
    }
  }
  const auto weights = from.matrix().topRows(rows).transpose();
  to.matrix().rightCols(rows % 4) = weights.rightCols(rows % 4);
  to.matrix().bottomRows(columns % 4) = weights.bottomRows(columns % 4);
}

// Newton–Schulz steps X ← X · (a + b·XᵀX + c·(XᵀX)²), which take X's singular values to about 1.
void Perceptron::orthogonalise(LayerState& state) noexcept {
  constexpr float a = 3.4445F, b = -4.775F, c = 2.0315F;
  constexpr int steps = 5;
  for (int step = 0; step < steps; ++step) {
    multiply_transposed(state.direction, state.direction, state.gram);
    // The first step also scales X to a norm of 1.
    const float scale = step == 0 ? 1 / (state.gram.matrix().trace() + 1e-20F) : 1;
    if (step == 0) blend(state.gram, scale, state.gram, 0, state.gram);
    const float root = std::sqrt(scale);
    multiply(state.gram, state.gram, state.polynomial);
    blend(state.polynomial, c * root, state.polynomial, b * root, state.gram);
    state.polynomial.matrix().diagonal().array() += a * root;
    multiply(state.direction, state.polynomial, state.next);
    std::swap(state.direction, state.next);
  }
}

}  // namespace strutwork
