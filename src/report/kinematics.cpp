// The pose, joint values and conditioning of each row of a log.
#include <strutwork/mechanism/solver.hpp>
#include <strutwork/platform/all_poses.hpp>
#include <strutwork/platform/tracker.hpp>

#include "core/parallel.hpp"
#include "io/solve/arm_task.hpp"
#include "io/solve/ik_rows.hpp"
#include "io/solve/mechanism_tables.hpp"
#include "report/log.hpp"
#include "report/scene.hpp"

namespace strutwork::report {
namespace {

/// Replaces each row of readings with a row for each pose that fits it.
void list_all_poses(const Platform& platform, Log& log, const Execution& execution) {
  const std::vector<AllPoses> found = all_poses_batch(platform, log.q, execution);
  Log list;
  for (std::size_t row = 0; row < found.size(); ++row) {
    std::vector<AssemblyMode> modes = found[row].poses;
    if (found[row].status != Status::ok) modes.push_back({{{found[row].status}, Pose::invalid()}});
    const auto readings = log.row(log.q, row);
    for (const AssemblyMode& mode : modes) {
      list.q.insert(list.q.end(), readings.begin(), readings.end());
      list.poses.push_back(mode.pose);
      list.outcomes.push_back(mode);
      list.sets.push_back(static_cast<double>(row + 1));
      list.connected.push_back(mode.connected ? 1 : 0);
      if (log.written.lines.empty()) continue;
      list.written.lines.push_back(log.written.lines[row]);
      list.written.faults.push_back(log.written.faults[row]);
    }
  }
  list.count = list.poses.size();
  list.layout = log.layout;
  list.source = log.source;
  log = std::move(list);
}

void solve(const Platform& design, Log& log, const ReportOptions& options) {
  const Platform platform = design.with_rounding(log.rounding.q);
  if (log.given == Quantity::pose) {
    ik_rows(platform, {}, log.motion, options.execution)(log.poses, log.q, log.outcomes);
  } else if (options.all) {
    list_all_poses(platform, log, options.execution);
  } else if (!options.guess && !platform.spec().home) {
    throw Error("the robot has no home, so its readings need --guess or --all");
  } else if (log.motion) {
    PlatformTracker(platform, {.guess = options.guess}).update(log.q, log.poses, log.outcomes);
  } else {
    platform.fk(log.q, log.poses, log.outcomes, {.guess = options.guess}, options.execution);
  }
  log.conditioning.resize(log.count);
  for_each_row(log.count, options.execution, [&](std::size_t row) {
    log.conditioning[row] = platform.conditioning(log.poses[row]);
  });
}

void solve(const Arm& arm, Log& log, const ReportOptions& options) {
  if (log.given == Quantity::pose) {
    const IkOptions task{task_of_columns(arm, log.layout)};
    ik_rows(arm, task, {}, log.motion, options.execution, log.rounding)(log.poses, log.q,
                                                                        log.outcomes);
  } else {
    arm.fk(log.q, log.poses, log.outcomes, options.execution);
  }
  log.conditioning.assign(log.count, not_a_number);
  for_each_row(log.count, options.execution, [&](std::size_t row) {
    if (!log.outcomes[row].solved()) return;
    const auto q = log.row(log.q, row);
    if (log.given == Quantity::pose) log.poses[row] = arm.fk(q).pose;  // The task may be partial.
    log.conditioning[row] = arm.conditioning(q);
  });
}

/// For rows that give every joint: their poses, and how far their loops are from closed.
void take_configurations(const Mechanism& mechanism, Log& log) {
  const MechanismSpec& spec = mechanism.spec();
  for (std::size_t row = 0; row < log.count; ++row) {
    if (!log.row(log.configurations, row).allFinite()) continue;
    const std::vector<Pose> links = link_poses(mechanism, log, row);
    const auto place = [&](const LinkFrame& frame) { return links[frame.link] * frame.pose; };
    double gap = 0;
    for (const Loop& loop : spec.loops) {
      gap = std::max(gap, (place(loop.first).position - place(loop.second).position).norm());
    }
    const bool closed = gap < 1e-6 * mechanism.size();
    log.outcomes[row] = {.status = closed ? Status::ok : Status::inconsistent, .residual = gap};
    if (spec.task) log.poses[row] = place(*spec.task);
  }
}

void solve(const Mechanism& mechanism, Log& log, const ReportOptions& options) {
  if (!log.configurations.empty()) return take_configurations(mechanism, log);
  const bool from_poses = log.given == Quantity::pose;
  if (from_poses) require_task(mechanism, log.layout);
  require_drives(mechanism);
  log.configurations.assign(log.count * mechanism.moving_links().size(), not_a_number);
  log.conditioning.assign(log.count, not_a_number);
  const auto solve_row = [&](MechanismSolver& own, std::size_t row) {
    if (from_poses) {
      const JointResult result = own.ik(log.poses[row]);
      log.outcomes[row] = result;
      log.row(log.q, row) = result.q;
    } else {
      log.outcomes[row] = own.fk(log.row(log.q, row));
    }
    if (!log.outcomes[row].solved()) return;
    log.poses[row] = own.pose();
    std::ranges::copy(own.configuration().q, log.row(log.configurations, row).begin());
    log.conditioning[row] = own.conditioning();
  };
  MechanismSolver solver(mechanism, log.layout.freedoms);
  solver.allow(log.rounding);
  solver.for_each(log.count, log.motion, solve_row, options.execution);
}

/// A row that the table's own solver failed stays failed, and keeps that solver's residual.
void keep_written_outcomes(Log& log) {
  for (std::size_t row = 0; row < log.written.statuses.size(); ++row) {
    if (log.written.statuses[row] == Status::ok) continue;
    log.outcomes[row].status = log.written.statuses[row];
    log.written.faults[row].clear();
  }
  for (std::size_t row = 0; row < log.written_residuals.size(); ++row) {
    log.outcomes[row].residual = log.written_residuals[row];
  }
}

}  // namespace

void solve_kinematics(const Robot& robot, Log& log, const ReportOptions& options) {
  log.outcomes.resize(log.count);
  if (log.given == Quantity::pose) {
    log.q.assign(log.count * log.layout.joints.size(), not_a_number);
  } else {
    log.poses.assign(log.count, Pose::invalid());
  }
  std::visit([&](const auto& model) { solve(model, log, options); }, robot);
  keep_written_outcomes(log);
}

}  // namespace strutwork::report
