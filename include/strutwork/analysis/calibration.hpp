#pragma once

#include <optional>
#include <span>
#include <string>
#include <strutwork/arm/arm.hpp>
#include <strutwork/platform/platform.hpp>
#include <vector>

namespace strutwork {

struct CalibrationOptions {
  bool positions_only = false;  ///< The measured orientations are not read.
  bool fit_instrument = false;  ///< The poses were measured in a frame that is not known.
};

/// One number of the geometry, in metres or radians.
struct FittedParameter {
  std::string name;  ///< Such as "leg 2 base x".
  bool angle = false;
  double nominal = 0;  ///< 0 for the turn of an axis or a frame.
  double value = 0;
  /// One standard deviation, given the parameters that stay nominal. It is NaN for those.
  double uncertainty = not_a_number;

  bool determined() const noexcept { return !std::isnan(uncertainty); }
};

/// How far predicted poses are from measured ones. The angles are NaN if none was measured.
struct PoseErrors {
  double rms_position = 0;
  double max_position = 0;
  double rms_angle = 0;
  double max_angle = 0;
};

/// Rows count from 0, and each is in one of the four lists.
struct CalibrationReport {
  std::vector<int> fitted;
  std::vector<int> held_out;  ///< About a fifth, kept from the fit to judge it.
  std::vector<int> outliers;  ///< Too far from the fit for the noise of the other rows.
  std::vector<int> unusable;  ///< With a missing number, or readings that give no pose.

  PoseErrors before;  ///< On the held-out rows; with the instrument's frame fitted, if it is.
  PoseErrors after;
  /// The standard deviation of a measured coordinate, as the fit shows it.
  double position_noise = 0;
  double angle_noise = not_a_number;

  std::vector<FittedParameter> parameters;
  /// If it was fitted: a measured pose is `instrument` times the robot's.
  std::optional<Pose> instrument;
};

template <class Robot>
struct Calibration {
  Robot robot;  ///< The same robot, but for its geometry.
  CalibrationReport report;
};

/// Fits a robot's geometry to `measured` poses; `q` holds a row of joint readings for each. For a
/// platform it fits each leg's joints, zero, lengths and axis. For an arm it fits the DH rows, base
/// and tool, or else the origin of each joint. Throws Error if there are too few rows, or if no
/// geometry near the robot's explains them.
Calibration<Platform> calibrate(const Platform& platform, std::span<const double> q,
                                std::span<const Pose> measured,
                                const CalibrationOptions& options = {},
                                const Execution& execution = {});
Calibration<Arm> calibrate(const Arm& arm, std::span<const double> q,
                           std::span<const Pose> measured, const CalibrationOptions& options = {},
                           const Execution& execution = {});

struct MeasurementPlan {
  std::vector<double> q;  ///< A row of joint values for each pose.
  std::vector<Pose> poses;
};

inline constexpr int max_suggested_poses = 500;

/// `count` poses within the robot's limits that together reveal the most of its geometry, best
/// first. Collisions with the surroundings are not checked. Throws Error for a count out of range,
/// and for a platform with no home.
MeasurementPlan suggest_poses(const Platform& platform, int count,
                              const CalibrationOptions& options = {});
MeasurementPlan suggest_poses(const Arm& arm, int count, const CalibrationOptions& options = {});

}  // namespace strutwork
