// ik and fk on an arm.
#include "cli/kinematics.hpp"
#include "io/solve/arm_task.hpp"

namespace strutwork::cli {
namespace {

/// Has the direction put in its place before the job sees a row.
void add_direction(TableJob& job, TableReader& table) {
  const int columns = select_direction(table);
  job.solve = [columns, solve = std::move(job.solve)](InputRows in, ResultRows& out) {
    place_direction(in, columns);
    solve(in, out);
  };
}

}  // namespace

TableJob ik_job(const Arm& arm, const IkArguments& arguments, TableReader& table) {
  IkOptions options{table_task(arm, table)};
  options.tolerance = arguments.tolerance.value_or(options.tolerance);
  if (!(options.tolerance > 0 && options.tolerance < 1)) {
    throw Error("--tolerance must be between 0 and 1");
  }
  table.select(Quantity::pose);
  const JointVector guess = arguments.joint_guess(table.layout());

  TableJob job{.results = {Quantity::q}};
  if (arguments.net.path.empty()) {
    const Rounding rounding = arguments.tolerance ? Rounding() : table.rounding();
    solve_with(job, ik_rows(arm, options, guess, table.is_motion(), table.execution(), rounding));
  } else {
    solve_by_network(job, arm, options, arguments, table);
  }
  if (!arguments.all) {
    add_joint_rates(job, table, [=](const Pose&, const Joints& q, auto... rates) {
      return arm.joint_rates(q, rates..., options.task);
    });
  }
  if (options.task.aim == Aim::direction) add_direction(job, table);
  return job;
}

TableJob fk_job(const Arm& arm, const FkArguments& arguments, TableReader& table) {
  if (!arguments.guess.empty() || !arguments.method.empty() || arguments.covariance ||
      arguments.conditioning) {
    throw Error("--guess, --method, --covariance and --conditioning are for a platform's fk");
  }
  table.select(Quantity::q);
  TableJob job{.results = {Quantity::pose}};
  job.solve = [arm, execution = table.execution()](const InputRows& in, ResultRows& out) {
    arm.fk(in.q, out.poses, out.outcomes, execution);
  };
  add_pose_rates(job, table,
                 [arm](const Pose&, const auto&... state) { return arm.pose_rates(state...); });
  return job;
}

}  // namespace strutwork::cli
