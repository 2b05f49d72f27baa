// The kernels and the trainer's parts, against plain Eigen and finite differences.
#include <gtest/gtest.h>

#include "core/random.hpp"
#include "learn/perceptron.hpp"
#include "learn/wide_fit.hpp"

namespace strutwork {
namespace {

Grid<float> random_grid(int rows, int columns, Random& random) {
  Grid<float> grid(rows, columns);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) grid.row(i)[j] = random.uniform(-1, 1);
  }
  return grid;
}

TEST(Kernels, ProductsOfEveryShapeMatchEigen) {
  Random random(1);
  for (const int rows : {1, 4, 7}) {
    for (const int columns : {3, 17, 48, 64, 100}) {
      const Grid<float> a = random_grid(rows, 9, random), b = random_grid(9, columns, random);
      const Grid<float> turned(a.matrix().transpose());
      Grid<float> direct(rows, columns), transposed(rows, columns);
      multiply(a, b, direct);
      multiply_transposed(turned, b, transposed);
      EXPECT_LT((direct.matrix() - a.matrix().lazyProduct(b.matrix())).norm(), 1e-4);
      EXPECT_EQ(direct.matrix(), transposed.matrix());
    }
  }
}

// Adam's first step moves each parameter by the rate, against the sign of its gradient.
TEST(Perceptron, DescendsAlongTheFiniteDifferenceGradient) {
  for (const Activation activation : {Activation::relu, Activation::silu}) {
    Random random(2);
    const std::vector layers{random_grid(4, 6, random), random_grid(7, 5, random),
                             random_grid(6, 2, random)};
    std::vector shards(1, Shard(layers, 5));
    shards[0].inputs() = random_grid(5, 3, random);
    const Grid<float> pull = shards[0].output_gradient() = random_grid(5, 2, random);
    const auto loss = [&](const std::vector<Grid<float>>& changed) {
      Perceptron(changed, activation, Optimiser::adam).forward(shards[0]);
      return shards[0].outputs().matrix().cwiseProduct(pull.matrix()).sum();
    };
    Perceptron network(layers, activation, Optimiser::adam);
    network.forward(shards[0]);
    network.backward(shards[0]);
    network.descend(shards, 0.01F, 1);

    int compared = 0;
    for (std::size_t k = 0; k < layers.size(); ++k) {
      for (int i = 0; i < layers[k].rows(); ++i) {
        for (int j = 0; j < layers[k].columns(); ++j) {
          std::vector above = layers, below = layers;
          above[k].row(i)[j] += 1e-3F;
          below[k].row(i)[j] -= 1e-3F;
          const float slope = (loss(above) - loss(below)) / 2e-3F;
          if (std::abs(slope) < 0.02) continue;
          ++compared;
          EXPECT_NEAR(network.layers()[k].row(i)[j] - layers[k].row(i)[j],
                      std::copysign(0.01, -slope), 1e-5);
        }
      }
    }
    EXPECT_GT(compared, 25);
  }
}

// Powers up to the 13th on [0, 1] have a condition number near 4e9, past the normal equations.
TEST(WideFit, RecoversAPolynomialFromNearlyDependentColumns) {
  constexpr int rows = 300, terms = 14;
  Matrix b(rows, 6);
  for (int row = 0; row < rows; ++row) {
    const double x = row / (rows - 1.0);
    for (int k = 0; k < 6; ++k) b(row, k) = std::pow(1 - 2 * x, 4 + k);
  }
  const auto fill = [](int row, double* values) {
    for (int k = 0; k < terms; ++k) values[k] = std::pow(row / (rows - 1.0), k);
  };
  WideFit fit(terms, fill, b, 2);
  fit.solve(Vector::LinSpaced(rows, 0.5, 1.5));
  EXPECT_LT(fit.residuals().cwiseAbs().maxCoeff(), 1e-7);
  EXPECT_NEAR(fit.solution()(2, 0), 24, 1e-4);  // The x² term of (1 − 2x)⁴.
}

}  // namespace
}  // namespace strutwork
