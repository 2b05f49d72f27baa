// The joints' rates and forces in each row of a log.
#include <fmt/core.h>

#include <strutwork/io/dynamics.hpp>

#include "report/log.hpp"

namespace strutwork::report {
namespace {

/// Has find(speeds, accelerations) work out those of the two that are missing.
template <class Rate, class Find>
void fill_rates(std::vector<Rate>& speeds, std::vector<Rate>& accelerations, std::size_t size,
                const Find& find) {
  if (!speeds.empty() && !accelerations.empty()) return;
  std::vector<Rate> first(size), second(size);
  find(first, second);
  if (speeds.empty()) speeds = std::move(first);
  if (accelerations.empty()) accelerations = std::move(second);
}

/// Finds missing rates from `t`. It leaves a note if they cannot be had.
void differentiate(Log& log, bool of_poses) {
  std::vector<bool> rotary;
  for (const TableJoint& joint : log.layout.joints) rotary.push_back(joint.rotary);
  try {
    fill_rates(log.qd, log.qdd, log.q.size(), [&](auto& qd, auto& qdd) {
      Differentiator().next(log.t, log.q, rotary, qd, qdd, log.rounding);
    });
    if (!of_poses) return;
    fill_rates(log.velocity, log.acceleration, log.count, [&](auto& velocity, auto& acceleration) {
      Differentiator().next(log.t, log.poses, velocity, acceleration, log.rounding);
    });
  } catch (const PartError& error) {
    log.notes.push_back(fmt::format(
        "There are no speeds or forces, because t does not rise at row {}.", error.part() + 1));
  }
}

/// The motion that inverse dynamics starts from, or nothing if it lacks a rate.
std::optional<MotionRows> driving_motion(const Log& log, bool of_poses, bool still) {
  MotionRows motion{{.count = log.count, .t = log.t}, log.wrenches};
  if (of_poses) {
    if (!still && (log.velocity.empty() || log.acceleration.empty())) return std::nullopt;
    motion.poses = log.poses;
    motion.velocity = still ? std::vector<Vector6>(log.count, Vector6::Zero()) : log.velocity;
    motion.acceleration = still ? motion.velocity : log.acceleration;
  } else {
    if (!still && (log.qd.empty() || log.qdd.empty())) return std::nullopt;
    motion.q = log.q;
    motion.qd = still ? std::vector<double>(log.q.size()) : log.qd;
    motion.qdd = still ? motion.qd : log.qdd;
  }
  return motion;
}

/// Keeps the values where a solver has none to put in their place.
void improve(std::vector<double>& values, const std::vector<double>& solved) {
  values.resize(solved.size(), not_a_number);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(solved[i])) values[i] = solved[i];
  }
}

void inverse_dynamics(const Robot& robot, const MotionRows& motion, bool still, Log& log,
                      const Execution& execution) {
  std::vector<Outcome> outcomes(log.count);
  std::vector<double> tau(log.q.size(), not_a_number), qd(tau), qdd(tau);
  dynamics_solver(robot, log.layout, log.motion, execution, log.rounding)(
      motion, {outcomes, tau, {}, qd, qdd});
  if (!still) {
    improve(log.qd, qd);
    improve(log.qdd, qdd);
  }
  // Differences of noisy samples would fail rows that are sound.
  for (std::size_t row = 0; row < log.count && log.rates_given; ++row) {
    if (log.outcomes[row].ok()) log.outcomes[row].status = outcomes[row].status;
  }
  if (std::ranges::none_of(tau, [](double force) { return std::abs(force) > 0; })) return;
  log.tau = std::move(tau);
  log.force_outcomes = std::move(outcomes);
  log.notes.emplace_back(still ? "The forces are those that hold each pose at rest."
                               : "The forces are from inverse dynamics of this motion.");
}

}  // namespace

void solve_forces(const Robot& robot, Log& log, const ReportOptions& options) {
  if (!log.sets.empty()) return;
  // From joint values, dynamics would look for the poses from home.
  const bool of_poses = log.given == Quantity::pose || options.guess;
  const bool has_speeds = log.given == Quantity::pose ? !log.velocity.empty() : !log.qd.empty();
  log.rates_given = has_speeds || !log.tau.empty();
  const bool timed = log.t.size() >= 3, still = log.t.empty() && !has_speeds;
  if (timed) differentiate(log, of_poses);
  if (!has_speeds && !log.qd.empty()) {
    log.notes.emplace_back("Rates are found from the samples, which magnifies any noise.");
  }
  if (!log.tau.empty()) {
    log.force_outcomes = log.outcomes;
    return;
  }
  try {
    if (const std::optional<MotionRows> motion = driving_motion(log, of_poses, still)) {
      inverse_dynamics(robot, *motion, still, log, options.execution);
    }
  } catch (const Error& error) {
    log.notes.push_back(fmt::format("There are no forces: {}.", error.what()));
  }
}

}  // namespace strutwork::report
