// The motion that a report shows when it is given none.
#include <numbers>
#include <strutwork/analysis/workspace.hpp>
#include <strutwork/io/design.hpp>
#include <strutwork/mechanism/solver.hpp>

#include "io/design/terms.hpp"
#include "report/log.hpp"

namespace strutwork::report {
namespace {

using std::numbers::pi;

/// Calls add(offset) for each row of a stage: out to one end, over to the other, and back to 0.
template <class Add>
void swing(Log& log, std::string name, Range ends, const Add& add) {
  constexpr int rows = 80;
  constexpr double short_of_end = 0.97;  // An end may be a dead point, where forces have no bound.
  for (int row = 0; row < rows; ++row) {
    const double wave = short_of_end * std::sin(2 * pi * row / rows);
    add(wave * (wave > 0 ? ends.upper : -ends.lower));
  }
  log.stages.push_back(std::move(name));
  log.count += rows;
}

void swing_joint(Log& log, const JointVector& start, int joint, Range ends) {
  swing(log, log.layout.columns(Quantity::q)[joint].name, ends, [&](double offset) {
    log.q.insert(log.q.end(), start.begin(), start.end());
    log.q[log.q.size() - start.size() + joint] += offset;
  });
}

void add_tour(Log& log, const Platform& platform, const ReportOptions& options) {
  const std::optional<Pose> start = start_pose(platform, log, options);
  if (!start) throw Error("the robot has no home, so a report needs a guess or a table");
  log.given = Quantity::pose;
  const Workspace workspace(platform);
  for (const int axis : platform.freedoms()) {
    const Vector6 direction = Vector6::Unit(axis);
    const double most = axis < 3 ? platform.size() / 4 : pi / 6;
    const Range ends{-workspace.travel(*start, -direction, most).distance,
                     workspace.travel(*start, direction, most).distance};
    swing(log, axis_name(axis), ends,
          [&](double offset) { log.poses.push_back(displaced(*start, offset * direction)); });
  }
}

void add_tour(Log& log, const Arm& arm, const ReportOptions& /*options*/) {
  // Many arms are stretched out straight at 0, so bend them a little.
  JointVector start(arm.joint_count());
  const auto most = [&](int joint) { return arm.is_rotary(joint) ? pi / 3 : arm.size() / 4; };
  for (int i = 0; i < start.size(); ++i) {
    const Range range = arm.joint(i).range;
    const double margin = std::min(most(i), (range.upper - range.lower) / 3);
    const double bend = i == 0 || !arm.is_rotary(i) ? 0 : i % 2 == 1 ? -1 : 1;
    start[i] = std::clamp(bend, range.lower + margin, range.upper - margin);
  }
  for (int i = 0; i < start.size(); ++i) {
    const Range range = arm.joint(i).range;
    swing_joint(
        log, start, i,
        {std::max(range.lower - start[i], -most(i)), std::min(range.upper - start[i], most(i))});
  }
}

/// How far from home, up to `most`, solve(solver, offset) stays `ok` each way.
template <class Solve>
Range free_run(const Mechanism& mechanism, double most, const Solve& solve) {
  constexpr int steps = 60;
  const auto one_way = [&](double step) {
    MechanismSolver solver(mechanism);
    int taken = 0;
    while (taken < steps && solve(solver, (taken + 1) * step).ok()) ++taken;
    return (taken < steps ? 0.9 : 1) * taken * step;
  };
  return {one_way(-most / steps), one_way(most / steps)};
}

void add_tour(Log& log, const Mechanism& mechanism, const ReportOptions& /*options*/) {
  const MechanismSpec& spec = mechanism.spec();
  JointVector start(mechanism.joint_count());
  for (int i = 0; i < start.size(); ++i) start[i] = spec.home[spec.driven[i]];
  const Mobility& mobility = mechanism.mobility();

  if (start.size() > 0 && mobility.undriven == 0 && mobility.redundant_drives == 0) {
    for (int i = 0; i < start.size(); ++i) {
      const auto solve = [&](MechanismSolver& solver, double offset) {
        return solver.fk(start + offset * JointVector::Unit(start.size(), i));
      };
      const double most =
          (mechanism.is_rotary(i) ? pi : mechanism.size() / 2) / (start.size() == 1 ? 1 : 6);
      swing_joint(log, start, i, free_run(mechanism, most, solve));
    }
  } else if (spec.task && mobility.undriven == 0) {
    log.given = Quantity::pose;  // Redundant drives cannot move one at a time.
    for (const int axis : spec.freedoms) {
      const auto at = [&](double offset) {
        return displaced(log.layout.rest, offset * Vector6::Unit(axis));
      };
      const auto solve = [&](MechanismSolver& solver, double offset) {
        return solver.ik(at(offset));
      };
      swing(log, axis_name(axis),
            free_run(mechanism, axis < 3 ? mechanism.size() / 4 : pi / 6, solve),
            [&](double offset) { log.poses.push_back(at(offset)); });
    }
  } else {
    log.count = 1;
    log.stages = {"home"};
    log.q.assign(start.begin(), start.end());
    for (const int link : mechanism.moving_links()) log.configurations.push_back(spec.home[link]);
  }
}

}  // namespace

Log tour(const RobotFile& file, const ReportOptions& options) {
  Log log;
  log.layout = table_layout(file);
  log.motion = true;
  std::visit([&](const auto& robot) { add_tour(log, robot, options); }, file.robot);
  log.wrenches.assign(log.count, Vector6::Zero());
  return log;
}

}  // namespace strutwork::report
