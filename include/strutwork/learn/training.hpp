// What the two kinds of network share: their samples, their history and their errors.
#pragma once

#include <cstdint>
#include <optional>
#include <strutwork/analysis/region.hpp>
#include <vector>

namespace strutwork {

/// Joint values and the poses that go with them.
struct Pairs {
  std::vector<double> q;  ///< A row for each pose.
  std::vector<Pose> poses;
};

struct TrainOptions {
  /// The same seed gives the same network on any number of threads, with one instruction set.
  std::uint64_t seed = 1;
  /// Keeps the samples to these poses. An arm is free in each coordinate whose bounds are equal.
  std::optional<PoseBox> box;
  /// If there are any, they replace the model's samples, and a fifth of them is held back.
  Pairs measured;
  Execution execution;
};

struct CurvePoint {
  double step = 0;   ///< Steps of an MLP, epochs of the sample rule, rounds of least squares.
  double error = 0;  ///< The mean position error of the raw network on training samples.
};

/// How a network came to be. Its file keeps this.
struct TrainingRecord {
  std::uint64_t seed = 0;
  std::uint64_t samples = 0;
  std::optional<PoseBox> box;
  std::vector<CurvePoint> curve;
};

/// An error for each sample, and their statistics, which are 0 if there are none.
struct Errors {
  std::vector<double> values;  ///< In rising order.
  double mean = 0;
  double median = 0;
  double p99 = 0;
  double worst = 0;
};

/// How a network does on some samples, in metres and radians.
struct Evaluation {
  std::size_t samples = 0;
  /// Of one pass of an RBF, or of an MLP's best proposal.
  Errors raw_position, raw_angle;
  /// The samples that the correcting loop, or refinement, solved with no other start.
  std::size_t solved = 0;
  Errors refined_position, refined_angle, iterations;  ///< Over those samples.
};

template <class Network>
struct Trained {
  Network network;
  Evaluation unseen;         ///< On samples that training did not use.
  std::size_t left_out = 0;  ///< Measured pairs that were repeated, or in another assembly mode.
};

/// Numbers that fix a robot's geometry. Names, units, limits and masses do not change them.
using Fingerprint = std::vector<double>;

}  // namespace strutwork
