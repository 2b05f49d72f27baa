// ik and fk on a mechanism.
#include <strutwork/mechanism/solver.hpp>

#include "cli/kinematics.hpp"
#include "io/solve/mechanism_tables.hpp"

namespace strutwork::cli {
namespace {

/// The mechanism with its home where the solver has just gone.
Mechanism at_guess(const MechanismSolver& solver, const Outcome& outcome) {
  if (!outcome.solved()) throw Error("--guess: the mechanism cannot get there from home");
  return solver.mechanism().with_home(solver.configuration());
}

/// Has the job call step(solver, input, results, row), and then write the passive joints.
template <class Step>
void solve_rows_with(TableJob& job, MechanismSolver solver, TableReader& table, bool passive,
                     Step step) {
  const PassiveJoints others(solver.mechanism(), passive);
  solver.allow(table.rounding());
  job.extra = others.columns();
  job.solve = [=, motion = table.is_motion(), execution = table.execution()](
                  const InputRows& in, ResultRows& out) mutable {
    const auto solve = [&](MechanismSolver& own, std::size_t row) {
      step(own, in, out, row);
      if (out.outcomes[row].solved())
        others.put(own.configuration(), out.row(out.extra, row).data());
    };
    solver.for_each(out.count, motion, solve, execution);
  };
}

void mechanism_ik(MechanismSolver& solver, const InputRows& in, ResultRows& out, std::size_t row) {
  const JointResult result = solver.ik(in.poses[row]);
  out.outcomes[row] = result;
  out.row(out.q, row) = result.q;
  if (!result.solved() || in.velocity.empty()) return;
  const bool accelerates = !in.acceleration.empty();
  const JointRates rates = solver.joint_rates(
      in.velocity[row], accelerates ? std::optional(in.acceleration[row]) : std::nullopt);
  merge_status(out.outcomes[row], rates.status);
  out.row(out.qd, row) = rates.qd;
  if (accelerates) out.row(out.qdd, row) = rates.qdd;
}

void mechanism_fk(MechanismSolver& solver, const InputRows& in, ResultRows& out, std::size_t row) {
  const PoseResult result = solver.fk(in.row(in.q, row));
  out.outcomes[row] = result;
  if (!result.solved() || out.poses.empty()) return;
  out.poses[row] = result.pose;
  if (in.qd.empty()) return;
  const PoseRates rates = solver.pose_rates(in.row(in.qd, row), in.row(in.qdd, row));
  merge_status(out.outcomes[row], rates.status);
  out.velocity[row] = rates.velocity;
  if (!in.qdd.empty()) out.acceleration[row] = rates.acceleration;
}

}  // namespace

TableJob ik_job(const Mechanism& mechanism, const IkArguments& arguments, TableReader& table) {
  if (arguments.tolerance) throw Error("--tolerance is for an arm's ik");
  const std::vector<int>& freedoms = table.keep_present_freedoms();
  require_task(mechanism, table.layout());
  table.select(Quantity::pose);
  MechanismSolver solver(mechanism, freedoms);
  if (!arguments.guess.empty()) {
    require_drives(mechanism);
    solver = MechanismSolver(at_guess(solver, solver.fk(arguments.joint_guess(table.layout()))),
                             freedoms);
  }
  TableJob job{.results = {Quantity::q}};
  select_rates(table, {Quantity::velocity, Quantity::acceleration}, job,
               {Quantity::qd, Quantity::qdd});
  solve_rows_with(job, std::move(solver), table, arguments.passive, mechanism_ik);
  return job;
}

TableJob fk_job(const Mechanism& mechanism, const FkArguments& arguments, TableReader& table) {
  if (!arguments.method.empty() || arguments.covariance || arguments.conditioning) {
    throw Error("--method, --covariance and --conditioning are for a platform's fk");
  }
  require_drives(mechanism);
  if (!arguments.passive || !arguments.guess.empty()) require_task(mechanism, table.layout());
  table.select(Quantity::q);
  MechanismSolver solver(mechanism);
  if (!arguments.guess.empty()) {
    const Pose guess =
        parse_option("--guess", [&] { return parse_pose(arguments.guess, table.layout()); });
    solver = MechanismSolver(at_guess(solver, solver.ik(guess)));
  }
  TableJob job;
  if (mechanism.spec().task) {
    job.results = {Quantity::pose};
    select_rates(table, {Quantity::qd, Quantity::qdd}, job,
                 {Quantity::velocity, Quantity::acceleration});
  }
  solve_rows_with(job, std::move(solver), table, arguments.passive, mechanism_fk);
  return job;
}

}  // namespace strutwork::cli
