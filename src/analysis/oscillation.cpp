#include <algorithm>
#include <strutwork/analysis/region.hpp>
#include <strutwork/analysis/sizing.hpp>
#include <strutwork/core/error.hpp>

#include "analysis/coordinates.hpp"
#include "analysis/products.hpp"
#include "core/scalar.hpp"

namespace strutwork {
namespace {

/// Misses a sinusoid's peak by under 0.01%.
constexpr int samples_per_cycle = 240;

/// The lowest and highest frequency.
Range check_oscillations(std::span<const Oscillation> oscillations) {
  if (oscillations.empty()) throw Error("the motion needs at least one oscillation");
  Range band{infinity, 0};
  for (const Oscillation& wave : oscillations) {
    if (wave.coordinate < 0 || wave.coordinate > 5 || !(wave.frequency > 0) ||
        !std::isfinite(wave.amplitude + wave.frequency + wave.phase)) {
      throw Error("an oscillation needs a coordinate, an amplitude and a positive frequency");
    }
    band = {min(band.lower, wave.frequency), max(band.upper, wave.frequency)};
  }
  if (band.upper > 2000 * band.lower) {
    throw Error("the frequencies must be within a factor of 2000 of each other");
  }
  return band;
}

/// A whole number of the slowest cycles, after which the motion repeats or has run long enough.
double duration_of(std::span<const Oscillation> oscillations, const Range& band) {
  for (int cycles = 1;; ++cycles) {
    const double duration = cycles / band.lower;
    const auto is_whole = [&](const Oscillation& wave) {
      return abs(std::remainder(duration * wave.frequency, 1)) < 1e-6;
    };
    if (duration * band.upper >= 500 ||
        std::all_of(oscillations.begin(), oscillations.end(), is_whole)) {
      return duration;
    }
  }
}

void add_sample(SampledMotion& motion, const PoseBox& centre,
                std::span<const Oscillation> oscillations, double t) {
  Vector6 coordinates = centre.lower, rates = Vector6::Zero(), changes = Vector6::Zero();
  for (const Oscillation& wave : oscillations) {
    const double omega = 2 * pi * wave.frequency;
    const SinCos<double> phase = sin_cos(omega * t + wave.phase);
    coordinates[wave.coordinate] += wave.amplitude * phase.sin;
    rates[wave.coordinate] += wave.amplitude * omega * phase.cos;
    changes[wave.coordinate] -= wave.amplitude * square(omega) * phase.sin;
  }
  const Matrix6 twists = coordinate_twists(centre.euler, coordinates);
  Vector6 acceleration = times(twists, changes);
  Vector3 earlier_spin = Vector3::Zero();  // It carries the later factors' axes round.
  for (int factor = 0; factor < 3; ++factor) {
    const int k = angle_coordinate(centre.euler, factor);
    const Vector3 spin = twists.col(k).tail<3>() * rates[k];
    acceleration.tail<3>() += earlier_spin.cross(spin);
    earlier_spin += spin;
  }
  motion.t.push_back(t);
  motion.poses.push_back(centre.pose(coordinates));
  motion.velocities.push_back(times(twists, rates));
  motion.accelerations.push_back(acceleration);
}

}  // namespace

SampledMotion oscillate(const Pose& centre, std::span<const Oscillation> oscillations,
                        const EulerOrder& euler) {
  const Range band = check_oscillations(oscillations);
  const double duration = duration_of(oscillations, band);
  const int steps = static_cast<int>(std::lround(duration * band.upper * samples_per_cycle));
  const PoseBox box = PoseBox::at(centre, euler);
  SampledMotion motion;
  for (int step = 0; step <= steps; ++step) {
    add_sample(motion, box, oscillations, duration * step / steps);
  }
  return motion;
}

SampledMotion oscillate_in_turn(const Pose& centre, std::span<const Oscillation> oscillations,
                                const EulerOrder& euler) {
  check_oscillations(oscillations);
  const PoseBox box = PoseBox::at(centre, euler);
  SampledMotion motion;
  double elapsed = 0;
  for (const Oscillation& wave : oscillations) {
    for (int step = 0; step < samples_per_cycle; ++step) {
      add_sample(motion, box, {&wave, 1}, step / (samples_per_cycle * wave.frequency));
      motion.t.back() += elapsed;
    }
    elapsed += 1 / wave.frequency;
  }
  return motion;
}

}  // namespace strutwork
