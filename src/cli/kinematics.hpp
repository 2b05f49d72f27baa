// What check, ik and fk need from each kind of robot, and the steps that the kinds share.
#pragma once

#include <strutwork/io/table.hpp>

#include "cli/arguments.hpp"
#include "cli/networks.hpp"
#include "core/parallel.hpp"
#include "io/solve/ik_rows.hpp"

namespace strutwork::cli {

struct IkArguments : StreamArguments {
  NetworkArguments net;
  bool all = false;
  std::string guess;
  std::optional<double> tolerance;
  bool passive = false;

  /// Empty if there is none.
  JointVector joint_guess(const TableLayout& layout) const;
};

struct FkArguments : StreamArguments {
  NetworkArguments net;
  std::string guess;
  std::string method;
  bool all = false;
  bool covariance = false;
  bool conditioning = false;
  bool passive = false;
};

/// Each selects the columns that it reads, and returns the work on them.
TableJob ik_job(const Platform& platform, const IkArguments& arguments, TableReader& table);
TableJob fk_job(const Platform& design, const FkArguments& arguments, TableReader& table);
TableJob ik_job(const Arm& arm, const IkArguments& arguments, TableReader& table);
TableJob fk_job(const Arm& arm, const FkArguments& arguments, TableReader& table);
TableJob ik_job(const Mechanism& mechanism, const IkArguments& arguments, TableReader& table);
TableJob fk_job(const Mechanism& mechanism, const FkArguments& arguments, TableReader& table);
TableJob all_poses_job(const Robot& robot, const FkArguments& arguments, TableReader& table);

inline void solve_with(TableJob& job, IkRows ik) {
  job.solve = [ik = std::move(ik)](const InputRows& in, ResultRows& out) {
    ik(in.poses, out.q, out.outcomes);
  };
}

/// Extends a job with step(input, results, row), for each row that it has solved.
template <class Step>
void then_each_solved_row(TableJob& job, const Execution& execution, Step step) {
  job.solve = [solve = std::move(job.solve), execution, step](const InputRows& input,
                                                              ResultRows& results) {
    solve(input, results);
    for_each_row(results.count, execution, [&](std::size_t row) {
      if (results.outcomes[row].solved()) step(input, results, row);
    });
  };
}

/// If the table has rates, selects them and adds their results to the job. Each pair is a speed and
/// an acceleration, and the second needs the first.
bool select_rates(TableReader& table, std::array<Quantity, 2> read, TableJob& job,
                  std::array<Quantity, 2> written);

/// Adds joint rates to an ik job, if the table has velocities. They are the JointRates from
/// rates(pose, q, velocity, acceleration).
template <class Rates>
void add_joint_rates(TableJob& job, TableReader& table, Rates rates) {
  if (!select_rates(table, {Quantity::velocity, Quantity::acceleration}, job,
                    {Quantity::qd, Quantity::qdd})) {
    return;
  }
  then_each_solved_row(job, table.execution(), [rates](auto& in, auto& out, std::size_t row) {
    const bool accelerates = !in.acceleration.empty();
    const JointRates found = rates(in.poses[row], out.row(out.q, row), in.velocity[row],
                                   accelerates ? in.acceleration[row] : Vector6::Zero());
    merge_status(out.outcomes[row], found.status);
    if (!out.outcomes[row].solved()) return;
    out.row(out.qd, row) = found.qd;
    if (accelerates) out.row(out.qdd, row) = found.qdd;
  });
}

/// Adds velocities to an fk job, if the table has joint rates. They are the PoseRates from
/// rates(pose, q, qd, qdd), where qdd may be empty.
template <class Rates>
void add_pose_rates(TableJob& job, TableReader& table, Rates rates) {
  if (!select_rates(table, {Quantity::qd, Quantity::qdd}, job,
                    {Quantity::velocity, Quantity::acceleration})) {
    return;
  }
  then_each_solved_row(job, table.execution(), [rates](auto& in, auto& out, std::size_t row) {
    JointVector q = in.row(in.q, row);
    if (out.outcomes[row].suspect >= 0) q[out.outcomes[row].suspect] = not_a_number;
    const PoseRates found = rates(out.poses[row], q, in.row(in.qd, row), in.row(in.qdd, row));
    merge_status(out.outcomes[row], found.status);
    out.velocity[row] = found.velocity;
    if (!in.qdd.empty()) out.acceleration[row] = found.acceleration;
  });
}

}  // namespace strutwork::cli
