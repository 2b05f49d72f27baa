#pragma once

#include <cstdint>
#include <random>
#include <strutwork/core/types.hpp>

namespace strutwork {

/// Seeded random numbers, for sampling and tests.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double uniform(double lower, double upper) {
    return std::uniform_real_distribution<double>(lower, upper)(engine_);
  }
  double normal() { return normal_(engine_); }
  /// Each coordinate is uniform in ±reach.
  Vector3 in_cube(double reach) {
    return {uniform(-reach, reach), uniform(-reach, reach), uniform(-reach, reach)};
  }
  /// Uniform over all orientations.
  Quaternion rotation() { return Quaternion{normal(), normal(), normal(), normal()}.normalized(); }

  std::mt19937_64& engine() { return engine_; }

 private:
  std::mt19937_64 engine_;
  std::normal_distribution<double> normal_;
};

}  // namespace strutwork
