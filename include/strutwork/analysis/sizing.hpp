#pragma once

#include <string>
#include <strutwork/core/euler.hpp>
#include <strutwork/core/forces.hpp>
#include <strutwork/platform/platform.hpp>
#include <vector>

namespace strutwork {

/// An actuator and its stated limits.
struct Drive {
  std::string name;
  bool rotary = false;
  Range range;
  double speed = infinity;
  Range force;
};

/// The worst value over a motion's samples, and when it first occurs.
struct Peak {
  double value = not_a_number;
  double time = not_a_number;
};

enum class DriveLimit { lower_stroke, upper_stroke, speed, lower_force, upper_force };

std::string_view to_string(DriveLimit limit) noexcept;

struct Margin {
  DriveLimit limit{};
  double bound = 0;
  Peak worst;
  double margin = 0;  ///< From the worst value to the bound. Negative once the limit is passed.

  /// Whether the worst value is past the bound by more than rounding error.
  bool is_passed() const noexcept { return margin < -1e-12 * std::max(1.0, std::abs(bound)); }
};

/// What a motion asks of one actuator.
struct DriveSizing {
  Drive drive;
  Peak lowest, highest;             ///< Joint values.
  Peak speed, acceleration;         ///< Magnitudes.
  Peak least_force, most_force;     ///< Signed.
  Peak power;                       ///< The magnitude of force times speed, driving or braking.
  double rms_force = not_a_number;  ///< Weighted by time.

  double stroke() const noexcept { return highest.value - lowest.value; }
  /// The force of largest magnitude, with its sign.
  Peak peak_force() const noexcept;
  /// One for each limit that the drive states.
  std::vector<Margin> margins() const;
};

struct Sizing {
  std::vector<DriveSizing> drives;
  std::size_t samples = 0;
  std::size_t unsolved = 0;            ///< Samples with no forces, which the figures leave out.
  Status first_failure = Status::ok;   ///< The status of the first of those.
  double failure_time = not_a_number;  ///< And its time.

  /// Whether every sample was solved, and no limit is passed.
  bool ok() const;
};

/// Sizes drives from the result of inverse dynamics at rising times `t`. `rows` needs every span.
/// Throws Error if the sizes disagree.
Sizing size_drives(std::span<const Drive> drives, std::span<const double> t, const ForceRows& rows);

/// Marks as `singular` each solved sample that a singularity parts from the solved one before. The
/// forces between them have no bound. It does nothing for redundant legs, whose singularities have
/// no sides.
void mark_singular_crossings(const Platform& platform, std::span<const Pose> poses,
                             std::span<Outcome> outcomes);

/// amplitude · sin(2π · frequency · t + phase), in one coordinate of a PoseBox.
struct Oscillation {
  int coordinate = 0;
  double amplitude = 0;
  double frequency = 0;  ///< In hertz.
  double phase = 0;
};

struct SampledMotion {
  std::vector<double> t;
  std::vector<Pose> poses;
  std::vector<Vector6> velocities;
  std::vector<Vector6> accelerations;
};

/// Oscillations about `centre`, all at once, with exact rates. The motion runs until it repeats, or
/// for the whole cycles of the slowest that hold 500 of the fastest. Throws Error unless the
/// frequencies are positive and within a factor of 2000 of each other.
SampledMotion oscillate(const Pose& centre, std::span<const Oscillation> oscillations,
                        const EulerOrder& euler = {});
/// One cycle of each alone, one after another, as a motion base's data sheet means them.
SampledMotion oscillate_in_turn(const Pose& centre, std::span<const Oscillation> oscillations,
                                const EulerOrder& euler = {});

}  // namespace strutwork
