#include <algorithm>
#include <strutwork/core/error.hpp>
#include <strutwork/io/design.hpp>
#include <strutwork/io/dynamics.hpp>

#include "io/text.hpp"

namespace strutwork {
namespace {

Drive drive_of(const Platform& platform, int index) {
  const Leg& leg = platform.spec().legs[index];
  return {.range = leg.range, .speed = leg.speed, .force = leg.force};
}

template <class Model>
Drive drive_of(const Model& robot, int index) {
  const Joint& joint = robot.joint(index);
  return {.range = joint.range, .speed = joint.speed, .force = joint.force};
}

struct SolvedMotion {
  std::vector<Outcome> outcomes;
  std::vector<double> tau, q, qd, qdd;

  SolvedMotion(const Robot& robot, const TableLayout& layout, const MotionRows& motion,
               const Execution& execution)
      : outcomes(motion.count),
        tau(motion.count * layout.joints.size()),
        q(tau),
        qd(tau),
        qdd(tau) {
    dynamics_solver(robot, layout, true, execution, motion.rounding)(motion, rows());
  }

  ForceRows rows() { return {outcomes, tau, q, qd, qdd}; }
};

Platform without_force_limits(const Platform& platform) {
  PlatformSpec spec = platform.spec();
  for (Leg& leg : spec.legs) leg.force = {};
  return Platform(spec);
}

Sizing size_for_rows(const Robot& robot, const TableLayout& layout, const MotionRows& motion,
                     std::span<const double> t, const Execution& execution) {
  SolvedMotion solved(robot, layout, motion, execution);
  const auto* platform = std::get_if<Platform>(&robot);
  if (platform && !std::ranges::all_of(solved.outcomes, &Outcome::solved)) {
    // Where redundant legs cannot keep to their limits, the least forces show how far off they are.
    SolvedMotion unlimited(without_force_limits(*platform), layout, motion, execution);
    for (std::size_t row = 0; row < motion.count; ++row) {
      if (solved.outcomes[row].solved()) {
        motion.row(unlimited.tau, row) = motion.row(solved.tau, row);
      }
    }
    solved = std::move(unlimited);
  }
  if (platform && !motion.poses.empty()) {
    mark_singular_crossings(*platform, motion.poses, solved.outcomes);
  }
  return size_drives(drives_of(robot, layout), t, solved.rows());
}

}  // namespace

std::vector<Drive> drives_of(const Robot& robot, const TableLayout& layout) {
  const Columns columns = layout.columns(Quantity::q);
  std::vector<Drive> drives;
  for (int i = 0; i < std::ssize(columns); ++i) {
    drives.push_back(std::visit([&](const auto& model) { return drive_of(model, i); }, robot));
    drives.back().name = columns[i].name;
    drives.back().rotary = layout.joints[i].rotary;
  }
  return drives;
}

Sizing size_drives(const RobotFile& file, TableReader& table) {
  if (!table.has(Quantity::time)) throw Error("a motion needs a column t, the time in seconds");
  MotionReader reader(table, motion_quantity(file.robot, table));
  table.select(Quantity::time);
  const InputRows input = table.read_usable(0.25);
  for (std::size_t row = 0; row < input.count; ++row) {
    if (std::isnan(input.t[row]))
      throw error_at(table.source(), input.lines[row], input.faults[row]);
  }
  return size_for_rows(file.robot, table.layout(), reader.next(input, input.count), input.t,
                       table.execution());
}

Sizing size_drives(const RobotFile& file, const SampledMotion& motion, const Execution& execution) {
  MotionRows rows;
  rows.count = motion.t.size();
  rows.poses = motion.poses;
  rows.velocity = motion.velocities;
  rows.acceleration = motion.accelerations;
  rows.wrenches.assign(rows.count, Vector6::Zero());
  rows.t = motion.t;
  return size_drives(file, rows, execution);
}

Sizing size_drives(const RobotFile& file, const MotionRows& motion, const Execution& execution) {
  return size_for_rows(file.robot, table_layout(file), motion, motion.t, execution);
}

}  // namespace strutwork
