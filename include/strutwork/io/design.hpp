// Workspace and sizing results for people and for programs, in a robot file's units.
#pragma once

#include <strutwork/analysis/arm_workspace.hpp>
#include <strutwork/analysis/sizing.hpp>
#include <strutwork/analysis/workspace.hpp>
#include <strutwork/io/motion.hpp>

namespace strutwork {

/// A robot's actuators, under their columns' names.
std::vector<Drive> drives_of(const Robot& robot, const TableLayout& layout);

/// Sizes a robot's drives for a table that `strutwork dynamics` could take, with a column `t`.
Sizing size_drives(const RobotFile& file, TableReader& table);
/// The same for a sampled motion of the platform or tool.
Sizing size_drives(const RobotFile& file, const SampledMotion& motion,
                   const Execution& execution = {});
/// The same for rows with every rate and wrench, as a MotionReader gives them.
Sizing size_drives(const RobotFile& file, const MotionRows& motion,
                   const Execution& execution = {});

/// Such as "leg 3 at its upper stroke".
std::string obstacle_text(const Obstacle& obstacle, const TableLayout& layout);

std::string to_text(const WorkspaceSummary& summary, const TableLayout& layout);
std::string to_text(const ArmWorkspace& summary, const TableLayout& layout);
std::string to_text(const Sizing& sizing, const TableLayout& layout);

std::string to_json(const WorkspaceSummary& summary, const TableLayout& layout);
std::string to_json(const ArmWorkspace& summary, const TableLayout& layout);
std::string to_json(const Sizing& sizing, const TableLayout& layout);

/// The Euler order of the coordinates in the layout's boxes and oscillations.
EulerOrder coordinate_order(const TableLayout& layout);

/// A box in the layout's units, such as "x=-50:50,rz=10". One number means ± that about `start`,
/// and a coordinate that is left out stays as it is in `start`. Throws Error.
PoseBox parse_box(std::string_view text, const Pose& start, const TableLayout& layout);

/// Such as "z=20@1.5", an amplitude in the layout's units and a frequency in hertz, or
/// "z=20@1.5@90" with a phase in its angle unit. Throws Error.
Oscillation parse_oscillation(std::string_view text, const TableLayout& layout);

}  // namespace strutwork
