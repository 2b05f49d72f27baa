// Inverse dynamics of a table's rows by the general engine, for mechanisms and arms.
#include <fmt/core.h>

#include <strutwork/arm/to_mechanism.hpp>
#include <strutwork/core/error.hpp>
#include <strutwork/mechanism/solver.hpp>
#include <utility>

#include "core/parallel.hpp"
#include "io/solve/arm_task.hpp"
#include "io/solve/dynamics_rows.hpp"
#include "io/solve/ik_rows.hpp"
#include "io/solve/mechanism_tables.hpp"
#include "io/table/heading.hpp"
#include "io/table/wrench_columns.hpp"

namespace strutwork {
namespace {

void store_forces(const ForceResult& result, const ForceRows& rows, std::size_t row) {
  rows.outcomes[row] = result;
  for (const auto& [values, column] : {std::pair{&result.tau, rows.tau},
                                       {&result.q, rows.q},
                                       {&result.qd, rows.qd},
                                       {&result.qdd, rows.qdd}}) {
    if (!column.empty()) put_values(*values, &column[row * values->size()]);
  }
}

class MechanismRows {
 public:
  MechanismRows(const Mechanism& mechanism, DynamicsSettings settings)
      : solver_(mechanism, settings.layout.freedoms),
        passive_(mechanism, settings.extras.passive),
        settings_(std::move(settings)) {
    require_drives(mechanism);
    solver_.allow(settings_.rounding);
  }

  Columns extra_columns() const {
    const MechanismSpec& spec = solver_.mechanism().spec();
    Columns columns = passive_.columns();
    const auto add = [&](const Columns& more) {
      columns.insert(columns.end(), more.begin(), more.end());
    };
    if (settings_.extras.mass_matrix)
      add(mass_matrix_columns(settings_.layout, settings_.from_joints));
    if (!settings_.extras.reactions) return columns;
    int number = 0;
    const auto add_wrench = [&](const std::string& name, const char* kind) {
      ++number;
      add(wrench_columns(name.empty() ? fmt::format("{}{}_", kind, number) : name + '_'));
    };
    for (const int link : solver_.mechanism().moving_links())
      add_wrench(spec.tree.links[link].joint.name, "q");
    number = 0;
    for (const Loop& loop : spec.loops) add_wrench(loop.name, "loop");
    return columns;
  }

  void operator()(const MotionRows& motion, const ForceRows& rows, std::span<double> extra) {
    require_usable(motion);
    const auto solve = [&](MechanismSolver& solver, std::size_t row) {
      if (settings_.motion && !motion.t.empty()) {
        solver.anticipate(motion.t[row] - std::exchange(last_time_, motion.t[row]));
      }
      const ForceResult result =
          motion.poses.empty()
              ? solver.inverse_dynamics(motion.row(motion.q, row), motion.row(motion.qd, row),
                                        motion.row(motion.qdd, row), motion.wrenches[row])
              : solver.inverse_dynamics(motion.poses[row], motion.velocity[row],
                                        motion.acceleration[row], motion.wrenches[row]);
      store_forces(result, rows, row);
      if (result.solved() && !extra.empty())
        put_extras(solver, &extra[extra.size() / motion.count * row]);
    };
    solver_.for_each(motion.count, settings_.motion, solve, settings_.execution);
  }

 private:
  void require_usable(const MotionRows& motion) const {
    const auto acts = [](const Vector6& wrench) { return wrench.squaredNorm() > 0; };
    if (!motion.poses.empty() || std::ranges::any_of(motion.wrenches, acts)) {
      require_task(solver_.mechanism(), settings_.layout);
    }
    if (!motion.poses.empty() && !solver_.task_fixes_drives()) {
      throw Error(fmt::format(
          "the pose columns ({}) do not settle every driven joint; give more, or joint values",
          column_names(settings_.layout.columns(Quantity::pose))));
    }
  }

  void put_extras(MechanismSolver& solver, double* next) const {
    next = passive_.put(solver.configuration(), next);
    if (settings_.extras.mass_matrix) {
      next = settings_.from_joints
                 ? put_values(solver.joint_mass_matrix(), next)
                 : put_task_mass_matrix(solver.task_mass_matrix(), settings_.layout, next);
    }
    if (!settings_.extras.reactions) return;
    const Reactions reactions = solver.reactions();
    for (const Vector6& wrench : reactions.joints) next = put_values(wrench, next);
    for (const Vector6& wrench : reactions.loops) next = put_values(wrench, next);
  }

  MechanismSolver solver_;
  PassiveJoints passive_;
  DynamicsSettings settings_;
  double last_time_ = not_a_number;
};

/// Turns poses into joint motion with the arm's own solver, which minds its limits.
class ArmRows {
 public:
  ArmRows(Arm arm, const DynamicsSettings& settings, MechanismRows joints)
      : arm_(std::move(arm)), settings_(settings), joints_(std::move(joints)) {}

  void operator()(const MotionRows& motion, const ForceRows& rows, std::span<double> extra) {
    if (motion.poses.empty()) return joints_(motion, rows, extra);
    const IkOptions options{task_of_columns(arm_, settings_.layout)};
    MotionRows moved{{.count = motion.count}, motion.wrenches};
    moved.q = moved.qd = moved.qdd = std::vector(motion.count * arm_.joint_count(), not_a_number);
    std::vector<Outcome> found(motion.count);
    if (!ik_)
      ik_ = ik_rows(arm_, options, {}, settings_.motion, settings_.execution, settings_.rounding);
    ik_(motion.poses, moved.q, found);
    for_each_row(motion.count, settings_.execution, [&](std::size_t row) {
      if (found[row].solved()) find_rates(motion, row, options.task, moved, found[row]);
    });
    joints_(moved, rows, extra);
    for (std::size_t row = 0; row < motion.count; ++row) {
      const Status status = found[row].solved() ? rows.outcomes[row].status : found[row].status;
      rows.outcomes[row] = found[row];
      rows.outcomes[row].status = status;
    }
  }

 private:
  void find_rates(const MotionRows& motion, std::size_t row, const Task& task, MotionRows& moved,
                  Outcome& outcome) const {
    const auto q = moved.row(moved.q, row);
    const JointRates rates =
        arm_.joint_rates(q, motion.velocity[row], motion.acceleration[row], task);
    if (!Outcome{rates.status}.solved()) {
      outcome.status = rates.status;
      return;
    }
    moved.row(moved.qd, row) = rates.qd;
    moved.row(moved.qdd, row) = rates.qdd;
  }

  Arm arm_;
  DynamicsSettings settings_;
  MechanismRows joints_;
  IkRows ik_;
};

}  // namespace

RowDynamics row_dynamics(const Mechanism& mechanism, const DynamicsSettings& settings) {
  const MechanismRows rows(mechanism, settings);
  return {rows.extra_columns(), rows};
}

RowDynamics row_dynamics(const Arm& arm, const DynamicsSettings& settings) {
  DynamicsSettings in_joints = settings;
  in_joints.from_joints = true;
  in_joints.motion = false;  // An arm's forces do not depend on the way it came.
  const MechanismRows joints(to_mechanism(arm), in_joints);
  return {joints.extra_columns(), ArmRows(arm, settings, joints)};
}

}  // namespace strutwork
