// Calibration of robot files from tables, and its report in a robot file's units.
#pragma once

#include <strutwork/analysis/calibration.hpp>
#include <strutwork/io/table.hpp>

namespace strutwork {

/// Calibrates from a table of joint values and poses. One with no orientations is taken as
/// positions only. Throws Error as calibrate() does, and for a mechanism.
Calibration<RobotFile> calibrate(const RobotFile& file, TableReader& table,
                                 CalibrationOptions options = {}, const Progress& progress = {});

/// These count rows from 1.
std::string to_text(const CalibrationReport& report, const TableLayout& layout);
std::string to_json(const CalibrationReport& report, const TableLayout& layout);

/// A table of the joint values and poses that suggest_poses() gives.
std::string suggested_poses_csv(const RobotFile& file, int count,
                                const CalibrationOptions& options = {}, bool quaternion = false);

}  // namespace strutwork
