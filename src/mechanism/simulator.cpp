#include <algorithm>
#include <strutwork/mechanism/simulator.hpp>

#include "core/friction.hpp"
#include "mechanism/drives.hpp"
#include "mechanism/follower.hpp"
#include "mechanism/kinetics.hpp"

namespace strutwork {
namespace {

// Dormand and Prince's pair of orders 5 and 4. The last stage is the step's result.
constexpr int stage_count = 7;
constexpr double stage_times[stage_count] = {0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1};
constexpr double stage_weights[stage_count][stage_count - 1] = {
    {},
    {1.0 / 5},
    {3.0 / 40, 9.0 / 40},
    {44.0 / 45, -56.0 / 15, 32.0 / 9},
    {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
    {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
    {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84}};
constexpr double error_weights[stage_count] = {
    71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40};

/// The error of a step, in radians or as a share of the size, and likewise in the speeds.
constexpr double step_tolerance = 1e-9;
constexpr int max_steps = 200'000;

/// Coulomb friction is the force, up to its limit, that would stop its joint in this time. So it
/// is exact while the joint slides, holds it without creep, and has no jump for the steps to trip
/// on.
constexpr double stopping_time = 1e-4;

}  // namespace

/// The joints that have Coulomb friction.
class DryFriction {
 public:
  explicit DryFriction(const Linkage& linkage) : unit_(linkage.joints) {
    for (int j = 0; j < linkage.joints; ++j) {
      if (linkage.nodes[j].friction > 0) joints_.push_back(j);
    }
    forces_.resize(joints_.size());
    responses_.resize(linkage.joints, std::ssize(joints_));
  }

  /// Adds friction's effect to the chart's accelerations, by projected Gauss–Seidel sweeps.
  void apply(Chart& chart, Kinetics& kinetics) noexcept {
    const int count = std::ssize(joints_);
    Scratch& work = chart.work();
    responses_.setZero();
    for (int i = 0; i < count; ++i) {
      unit_[joints_[i]] = 1;
      kinetics.accelerate_free(chart, unit_.data(), &responses_(0, i));
      forces_[i] = unit_[joints_[i]] = 0;
    }
    double unsettled = 1;
    for (int sweep = 0; sweep < 2000 && unsettled > 1e-13; ++sweep) {
      unsettled = 0;
      for (int i = 0; i < count; ++i) {
        const int j = joints_[i];
        if (!(responses_(j, i) > 0)) continue;
        const double limit = chart.linkage().nodes[j].friction;
        const double needed = -(work.qdd[j] + work.qd[j] / stopping_time) / responses_(j, i);
        const double change = std::clamp(forces_[i] + needed, -limit, limit) - forces_[i];
        forces_[i] += change;
        for (int k = 0; k < responses_.rows(); ++k) work.qdd[k] += change * responses_(k, i);
        unsettled = std::max(unsettled, std::abs(change) / limit);
      }
    }
  }

 private:
  std::vector<int> joints_;
  std::vector<double> forces_, unit_;
  Matrix responses_;  ///< Every joint's acceleration under a unit force on each of these.
};

struct Simulator::State {
  State(Mechanism own, std::span<const int> freedoms)
      : mechanism(std::move(own)),
        follower(model(), freedoms),
        kinetics(model().linkage),
        friction(model().linkage),
        forces(model().linkage.joints) {
    stages.fill(follower.kept());
  }

  const MechanismModel& model() const { return mechanism.model(); }
  Chart& chart() { return follower.chart(); }

  bool can_take(const Load& load) const {
    return load.tau.size() == mechanism.joint_count() && is_moderate(load.tau) &&
           fits_task(model(), load.wrench);
  }

  Outcome start(Outcome reached, const double* rates) {
    if (!reached.solved()) return reached;
    if (const Status status = kinetics.set_speeds(chart(), rates); status != Status::ok) {
      reached.status = status;
      return reached;
    }
    follower.keep();
    follower.keep_rates();
    return reached;
  }

  /// Closes the loops about a stage's independent joints, in value and speed, and fills in the
  /// accelerations. The chart is left there.
  bool evaluate(Configuration& stage, const Load& load) {
    const Linkage& linkage = model().linkage;
    Scratch& work = chart().work();
    chart().choose(Given::nothing);
    chart().edit_q() = stage.q;
    if (!follower.correct({}, 0.05) || !(chart().closing_gap() < closure_tolerance)) return false;
    const Plan& plan = chart().plan();
    std::fill(work.qd.begin(), work.qd.end(), 0.0);
    for (int k = 0; k < plan.free; ++k) {
      chart().add_basis(k, stage.qd[plan.coordinates[k] - linkage.joint_row], work.qd.data());
    }
    model().kernels->move(linkage, work);
    chart().set_accelerations(nullptr);

    tree_forces(chart(), load.wrench, forces.data());
    for (int j = 0; j < linkage.joints; ++j) {
      forces[j] = friction_force(0, linkage.nodes[j].friction, work.qd[j]) - forces[j];
    }
    for (int i = 0; i < load.tau.size(); ++i) forces[model().drives[i]] += load.tau[i];
    if (kinetics.weigh_free(chart()) < plan.free - model().mobility.idle) return false;
    kinetics.accelerate_free(chart(), forces.data(), work.qdd.data());
    friction.apply(chart(), kinetics);

    stage.q = work.q;
    stage.qd = work.qd;
    stage.qdd = work.qdd;
    return is_moderate(Eigen::Map<const Vector>(work.qdd.data(), linkage.joints));
  }

  /// Takes a step from the first stage to the last, and returns its error as a share of the
  /// tolerance. load(f) is the load a fraction f through it.
  template <class LoadAt>
  double try_step(double h, const LoadAt& load) {
    const Linkage& linkage = model().linkage;
    for (int s = 1; s < stage_count; ++s) {
      for (int j = 0; j < linkage.joints; ++j) {
        double q = stages[0].q[j], qd = stages[0].qd[j];
        for (int e = 0; e < s; ++e) {
          q += h * stage_weights[s][e] * stages[e].qd[j];
          qd += h * stage_weights[s][e] * stages[e].qdd[j];
        }
        stages[s].q[j] = q;
        stages[s].qd[j] = qd;
      }
      if (!evaluate(stages[s], load(stage_times[s]))) return infinity;
    }
    double error = 0;
    for (int j = 0; j < linkage.joints; ++j) {
      double in_q = 0, in_qd = 0;
      for (int s = 0; s < stage_count; ++s) {
        in_q += error_weights[s] * stages[s].qd[j];
        in_qd += error_weights[s] * stages[s].qdd[j];
      }
      const double weight = linkage.joint_weights[j], speed = std::abs(stages[0].qd[j]) * weight;
      error = std::max({error, std::abs(in_q) * weight, std::abs(in_qd) * weight / (1 + speed)});
    }
    return h * error / step_tolerance;
  }

  Outcome integrate(double seconds, const Load& first, const Load& last) {
    Outcome outcome{Status::singular};
    stages[0] = follower.kept();
    if (!evaluate(stages[0], first)) return outcome;
    for (double t = 0; t < seconds; ++outcome.iterations) {
      if (outcome.iterations == max_steps) outcome.status = Status::no_convergence;
      if (outcome.iterations == max_steps || step < 1e-13) return outcome;
      const bool ends = step >= seconds - t;
      const double h = ends ? seconds - t : step;
      const double error = try_step(h, [&](double fraction) {
        const double share = (t + fraction * h) / seconds;
        return Load{first.tau + share * (last.tau - first.tau),
                    first.wrench + share * (last.wrench - first.wrench)};
      });
      const double fitting = h * std::clamp(0.9 * std::pow(error, -0.2), 0.1, 4.0);
      step = ends && error <= 1 ? std::max(step, fitting) : fitting;
      if (error > 1) continue;
      std::swap(stages[0], stages.back());
      t = ends ? seconds : t + h;
    }
    outcome.status = follower.within_ranges() ? Status::ok : Status::out_of_range;
    outcome.residual = chart().closing_gap() * model().size;
    return outcome;
  }

  Mechanism mechanism;
  Follower follower;
  Kinetics kinetics;
  DryFriction friction;
  std::vector<double> forces;
  std::array<Configuration, stage_count> stages;
  double step = infinity;  ///< The length to try next.
};

Simulator::Simulator(Mechanism mechanism, std::span<const int> freedoms)
    : state_(std::make_unique<State>(std::move(mechanism), freedoms)) {}
Simulator::Simulator(Simulator&& other) noexcept = default;
Simulator& Simulator::operator=(Simulator&& other) noexcept = default;
Simulator::~Simulator() = default;

Outcome Simulator::start(const Pose& pose, const Vector6& velocity) noexcept {
  if (!is_moderate(velocity)) return {Status::bad_input};
  return state_->start(state_->follower.reach(pose), velocity.data());
}

Outcome Simulator::start(const Joints& q, const Joints& qd) noexcept {
  if (!fits_drives(state_->model(), qd)) return {Status::bad_input};
  return state_->start(state_->follower.reach(q), data_or_null(qd));
}

MotionState Simulator::state(const Load& load) noexcept { return advance(0, load, load); }

MotionState Simulator::advance(double seconds, const Load& first, const Load& last) noexcept {
  State& own = *state_;
  const MechanismModel& model = own.model();
  const bool usable =
      seconds >= 0 && seconds < infinity && own.can_take(first) && own.can_take(last);
  const Outcome outcome = usable ? own.integrate(seconds, first, last) : Outcome{Status::bad_input};
  if (!outcome.solved()) {
    own.step = infinity;
    const JointVector joints = unknown_drives(model);
    const Vector6 rates = Vector6::Constant(not_a_number);
    return {outcome, joints, joints, joints, Pose::invalid(), rates, rates};
  }
  own.follower.keep();
  own.follower.keep_rates();
  const Configuration& now = configuration();
  const PoseRates rates = own.chart().task_rates();
  return {outcome,
          of_drives(model, now.q),
          of_drives(model, now.qd),
          of_drives(model, now.qdd),
          own.chart().task_pose(),
          rates.velocity,
          rates.acceleration};
}

const Configuration& Simulator::configuration() const noexcept { return state_->follower.kept(); }

double Simulator::energy() noexcept {
  state_->follower.recall();
  return total_energy(state_->chart());
}

}  // namespace strutwork
