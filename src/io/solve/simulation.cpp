#include <strutwork/io/dynamics.hpp>
#include <strutwork/mechanism/simulator.hpp>
#include <strutwork/platform/to_mechanism.hpp>

#include "core/parallel.hpp"
#include "io/solve/mechanism_tables.hpp"
#include "io/text.hpp"

namespace strutwork {
namespace {

class SimulationRows {
 public:
  SimulationRows(Robot robot, std::vector<int> freedoms, std::optional<PassiveJoints> passive = {})
      : robot_(std::move(robot)), freedoms_(std::move(freedoms)), passive_(std::move(passive)) {}

  /// Carries on through rows `first` up to `end`. Throws PartError, with the row, if t does not
  /// rise.
  void solve(const TableRows& in, std::span<const Vector6> wrenches, std::size_t first,
             std::size_t end, ResultRows& out) {
    for (std::size_t row = first; row < end; ++row) {
      const Load load{in.row(in.tau, row), wrenches.empty() ? Vector6::Zero() : wrenches[row]};
      if (!std::isfinite(in.t[row] + load.tau.sum() + load.wrench.sum())) continue;
      if (in.t[row] <= time_)
        throw PartError(static_cast<int>(row), "t must rise from each row to the next");
      const double seconds = time_ > -infinity ? in.t[row] - time_ : 0;
      time_ = in.t[row];
      if (!simulator_ && !failure_) start(in, row, load.tau.size());
      if (!failure_)
        store(simulator_->advance(seconds, seconds > 0 ? load_ : load, load), out, row);
      if (failure_) out.outcomes[row] = {*failure_};
      load_ = load;
    }
  }

  /// Takes the state in a row of the poses or joint values, whichever there are.
  void start(const TableRows& in, std::size_t row, std::size_t joints) {
    const auto at_row = [&](const std::vector<double>& values) {
      return values.empty() ? JointVector()
                            : JointVector(JointVector::Map(&values[row * joints], joints));
    };
    const auto* platform = std::get_if<Platform>(&robot_);
    const bool posed = !in.poses.empty();
    Outcome outcome = platform && posed ? platform->ik(in.poses[row]) : Outcome{Status::ok};
    if (outcome.solved()) {
      simulator_.emplace(
          platform && posed ? to_mechanism(*platform, in.poses[row]) : to_mechanism(robot_),
          freedoms_);
      if (posed) {
        outcome = simulator_->start(in.poses[row],
                                    in.velocity.empty() ? Vector6::Zero() : in.velocity[row]);
      } else if (!in.q.empty()) {
        outcome = simulator_->start(at_row(in.q), at_row(in.qd));
      }
    }
    if (!outcome.solved()) failure_ = outcome.status;
  }

 private:
  void store(const MotionState& state, ResultRows& out, std::size_t row) {
    if (!state.solved()) {
      failure_ = state.status;
      return;
    }
    out.outcomes[row] = state;
    out.row(out.q, row) = state.q;
    out.row(out.qd, row) = state.qd;
    out.row(out.qdd, row) = state.qdd;
    if (passive_) passive_->put(simulator_->configuration(), out.row(out.extra, row).data());
    if (out.poses.empty()) return;
    out.poses[row] = state.pose;
    out.velocity[row] = state.velocity;
    out.acceleration[row] = state.acceleration;
  }

  Robot robot_;
  std::vector<int> freedoms_;

  std::optional<PassiveJoints> passive_;
  std::optional<Simulator> simulator_;
  std::optional<Status> failure_;  ///< Nothing is known of the motion after one.
  double time_ = -infinity;
  Load load_;
};

/// Selects the columns of the first row's state, if there are any.
void select_start(const Robot& robot, TableReader& table) {
  const bool has_state =
      std::ranges::any_of(std::array{Quantity::pose, Quantity::velocity, Quantity::q, Quantity::qd},
                          [&](Quantity quantity) { return table.has(quantity); });
  const bool is_arm = std::holds_alternative<Arm>(robot);
  if (!has_state) return;
  const Quantity position = is_arm ? Quantity::q : motion_quantity(robot, table);
  const Quantity speed = position == Quantity::q ? Quantity::qd : Quantity::velocity;
  table.select(position);
  if (table.has(Quantity::qd) || table.has(Quantity::velocity)) table.select(speed);
  if (const auto* mechanism = std::get_if<Mechanism>(&robot);
      mechanism && position == Quantity::pose) {
    require_task(*mechanism, table.layout());
  }
}

}  // namespace

ResultRows simulate(const Robot& robot, const MotionRows& rows, const Progress& progress) {
  const TableLayout layout = table_layout({robot});
  const std::size_t count = rows.count, width = layout.joints.size();
  require_size("t", rows.t.size(), count);
  require_size("tau", rows.tau.size(), count * width);
  if (!rows.wrenches.empty()) require_size("wrenches", rows.wrenches.size(), count);
  for (const auto* start : {&rows.q, &rows.qd}) {
    if (!start->empty() && start->size() < width)
      require_size("the starting joints", start->size(), width);
  }
  ResultRows results{{count, rows.t}, std::vector<Outcome>(count)};
  results.poses.assign(count, Pose::invalid());
  results.velocity = results.acceleration =
      std::vector<Vector6>(count, Vector6::Constant(not_a_number));
  results.q = results.qd = results.qdd = std::vector(count * width, not_a_number);

  SimulationRows simulation(robot, layout.freedoms);
  if (count > 0) simulation.start(rows, 0, width);
  for_each_chunk(count, 64, {1, progress}, [&](std::size_t first, std::size_t size) {
    simulation.solve(rows, rows.wrenches, first, first + size, results);
  });
  return results;
}

TableJob simulation_job(const Robot& robot, TableReader& table, bool passive) {
  const auto* mechanism = std::get_if<Mechanism>(&robot);

  table.select(Quantity::time);
  table.select(Quantity::tau);
  select_start(robot, table);

  TableJob job{.results = {Quantity::q, Quantity::qd, Quantity::qdd}};
  std::optional<PassiveJoints> others;
  if (passive && mechanism) job.extra = others.emplace(*mechanism, true).columns();
  const auto rows = std::make_shared<SimulationRows>(robot, table.layout().freedoms, others);
  const WrenchReader wrench(table);
  if (!mechanism || mechanism->spec().task) {
    job.results.insert(job.results.begin(),
                       {Quantity::pose, Quantity::velocity, Quantity::acceleration});
  } else if (wrench.present()) {
    require_task(*mechanism, table.layout());
  }
  job.solve = [rows, wrench, source = table.source()](const InputRows& in, ResultRows& out) {
    try {
      rows->solve(in, wrench.read(in), 0, out.count, out);
    } catch (const PartError& error) {
      throw error_at(source, in.lines[error.part()], error.what());
    }
  };
  return job;
}

}  // namespace strutwork
