#include <strutwork/io/dynamics.hpp>
#include <strutwork/mechanism/simulator.hpp>
#include <strutwork/platform/to_mechanism.hpp>

#include "io/mechanism_tables.hpp"
#include "io/text.hpp"

namespace strutwork {
namespace {

class SimulationRows {
 public:
  SimulationRows(Robot robot, TableReader& table, std::optional<PassiveJoints> passive)
      : robot_(std::move(robot)),
        freedoms_(table.layout().freedoms),
        source_(table.source()),
        wrench_(table),
        passive_(std::move(passive)) {}

  bool has_wrench() const { return wrench_.present(); }

  void solve(const InputRows& in, ResultRows& out) {
    for (std::size_t row = 0; row < out.count; ++row) {
      const Load load{in.row(in.tau, row), wrench_.wrench(in, row)};
      if (!std::isfinite(in.t[row] + load.tau.sum() + load.wrench.sum())) continue;
      if (in.t[row] <= time_) {
        throw error_at(source_, in.lines[row], "t must rise from each row to the next");
      }
      const double seconds = simulator_ ? in.t[row] - time_ : 0;
      time_ = in.t[row];
      if (!simulator_ && !failure_) start(in, row);
      if (!failure_)
        store(simulator_->advance(seconds, seconds > 0 ? load_ : load, load), out, row);
      if (failure_) out.outcomes[row] = {*failure_};
      load_ = load;
    }
  }

 private:
  void start(const InputRows& in, std::size_t row) {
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
        outcome = simulator_->start(in.row(in.q, row), in.row(in.qd, row));
      }
    }
    if (!outcome.solved()) failure_ = outcome.status;
  }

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
  std::string source_;
  WrenchReader wrench_;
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

TableJob simulation_job(const Robot& robot, TableReader& table, bool passive) {
  const auto* mechanism = std::get_if<Mechanism>(&robot);

  table.select(Quantity::time);
  table.select(Quantity::tau);
  select_start(robot, table);

  TableJob job{.results = {Quantity::q, Quantity::qd, Quantity::qdd}};
  std::optional<PassiveJoints> others;
  if (passive && mechanism) job.extra = others.emplace(*mechanism, true).columns();
  const auto rows = std::make_shared<SimulationRows>(robot, table, others);
  if (!mechanism || mechanism->spec().task) {
    job.results.insert(job.results.begin(),
                       {Quantity::pose, Quantity::velocity, Quantity::acceleration});
  } else if (rows->has_wrench()) {
    require_task(*mechanism, table.layout());
  }
  job.solve = [rows](const InputRows& in, ResultRows& out) { rows->solve(in, out); };
  return job;
}

}  // namespace strutwork
