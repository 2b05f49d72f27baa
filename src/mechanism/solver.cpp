#include <strutwork/core/error.hpp>
#include <strutwork/mechanism/solver.hpp>

#include "core/conditioning.hpp"
#include "core/parallel.hpp"
#include "core/plain.hpp"
#include "mechanism/drives.hpp"
#include "mechanism/follower.hpp"
#include "mechanism/kinetics.hpp"

namespace strutwork {

struct MechanismSolver::State {
  Mechanism mechanism;
  Follower follower;
  Kinetics kinetics;
  std::optional<Load> load;  ///< Of the last solved sample, if it was one of inverse dynamics.

  const MechanismModel& model() const { return mechanism.model(); }
  Chart& chart() { return follower.chart(); }

  void keep() {
    follower.keep();
    load.reset();
  }

  Status find_rates(Given given, const double* speeds, const double* accelerations) {
    if (!follower.recall(given)) return Status::singular;
    const Status status = kinetics.set_speeds(chart(), speeds);
    if (status != Status::ok) return status;
    if (!chart().set_accelerations(accelerations) && accelerations) return chart().disagreement();
    follower.keep_rates();
    load.reset();
    return status;
  }

  bool within_drive_limits(const ForceResult& result) const {
    bool within = true;
    for (int i = 0; i < result.tau.size(); ++i) {
      const Joint& joint = model().spec.tree.links[model().spec.driven[i]].joint;
      within &= std::abs(result.qd[i]) <= joint.speed && result.tau[i] >= joint.force.lower &&
                result.tau[i] <= joint.force.upper;
    }
    return within;
  }

  /// The rest of inverse dynamics, once the position has been tried.
  ForceResult find_forces(const Outcome& reached, const double* speeds, const double* accelerations,
                          const Vector6& wrench) {
    ForceResult result{reached};
    if (result.solved()) {
      Status status = kinetics.set_speeds(chart(), speeds);
      if (status == Status::ok && !chart().set_accelerations(accelerations))
        status = chart().disagreement();
      if (status == Status::ok) status = kinetics.drive_forces(chart(), wrench, result.tau);
      if (status != Status::ok) result.status = status;
    }
    if (!result.solved()) {
      result.q = result.qd = result.qdd = result.tau = unknown_drives(model());
      return result;
    }
    keep_forces(result, wrench);
    return result;
  }

  /// Inverse dynamics where each joint has a drive and nothing ties them: Newton and Euler alone.
  ForceResult find_tree_forces(const Joints& q, const Joints& qd, const Joints& qdd,
                               const Vector6& wrench) {
    const std::vector<int>& drives = model().drives;
    Scratch& work = chart().work();
    std::vector<double>& values = chart().edit_q();
    for (int i = 0; i < q.size(); ++i) {
      values[drives[i]] = q[i];
      work.qd[drives[i]] = qd.size() > 0 ? qd[i] : 0;
      work.qdd[drives[i]] = qdd.size() > 0 ? qdd[i] : 0;
    }
    chart().place();
    model().kernels->move(model().linkage, work);
    std::array<double, max_joints> forces;
    tree_forces(chart(), wrench, forces.data());
    ForceResult result;
    result.status = follower.within_ranges() ? Status::ok : Status::out_of_range;
    result.tau = of_drives(model(), forces);
    keep_forces(result, wrench);
    return result;
  }

  /// Keeps the chart's sample, and completes its result.
  void keep_forces(ForceResult& result, const Vector6& wrench) {
    follower.keep();
    follower.keep_rates();
    load = Load{result.tau, wrench};
    result.q = of_drives(model(), follower.kept().q);
    result.qd = of_drives(model(), follower.kept().qd);
    result.qdd = of_drives(model(), follower.kept().qdd);
    if (!within_drive_limits(result)) result.status = Status::out_of_range;
  }

  Matrix mass_matrix(Given given, int size) {
    if (follower.recall(given) && chart().regular() &&
        chart().plan().free == model().mobility.idle) {
      return kinetics.mass_matrix(chart(), size);
    }
    return Matrix::Constant(size, size, not_a_number);
  }
};

MechanismSolver::MechanismSolver(Mechanism mechanism, std::span<const int> freedoms) {
  const MechanismModel& model = mechanism.model();
  state_ = std::make_unique<State>(
      State{std::move(mechanism), Follower(model, freedoms), Kinetics(model.linkage)});
}
MechanismSolver::MechanismSolver(const MechanismSolver& other)
    : state_(std::make_unique<State>(*other.state_)) {}
MechanismSolver& MechanismSolver::operator=(const MechanismSolver& other) {
  return *this = MechanismSolver(other);
}
MechanismSolver::MechanismSolver(MechanismSolver&& other) noexcept = default;
MechanismSolver& MechanismSolver::operator=(MechanismSolver&& other) noexcept = default;
MechanismSolver::~MechanismSolver() = default;

const Mechanism& MechanismSolver::mechanism() const noexcept { return state_->mechanism; }

bool MechanismSolver::task_fixes_drives() const noexcept {
  return state_->chart().task_fixes_drives();
}

// Some inputs are met exactly, and pass their errors on to the others.
void MechanismSolver::allow(const Rounding& rounding) noexcept {
  const double size = mechanism().size();
  double error = rounding.pose_error(size);
  for (int i = 0; i < std::min<int>(rounding.q.size(), mechanism().joint_count()); ++i) {
    error = std::hypot(error, rounding.q[i] / 2 / (mechanism().is_rotary(i) ? 1 : size));
  }
  state_->follower.allow(3 * error);
}

double MechanismSolver::conditioning() noexcept {
  const MechanismSpec& spec = mechanism().spec();
  const int drives = mechanism().joint_count();
  const int rank = std::min<int>(drives, std::ssize(spec.freedoms));
  if (!spec.task || rank < 2 || mechanism().mobility().redundant_drives > 0) return not_a_number;
  bool singular = false;
  const double found = jacobian_conditioning(mechanism(), rank, [&](int drive) {
    const PoseRates rates = pose_rates(JointVector::Unit(drives, drive), JointVector());
    singular = singular || rates.status == Status::singular;
    Vector6 column = Vector6::Zero();
    for (const int freedom : spec.freedoms) column[freedom] = rates.velocity[freedom];
    return column;
  });
  return singular ? 0 : found;
}

void MechanismSolver::reset() noexcept {
  state_->follower.reset();
  state_->load.reset();
}

void MechanismSolver::anticipate(double seconds) noexcept {
  if (std::isfinite(seconds)) state_->follower.anticipate(seconds);
}

JointResult MechanismSolver::ik(const Pose& pose) noexcept {
  const Outcome outcome = state_->follower.reach(pose);
  if (!outcome.solved()) return {outcome, unknown_drives(state_->model())};
  state_->keep();
  return {outcome, of_drives(state_->model(), configuration().q)};
}

PoseResult MechanismSolver::fk(const Joints& q) noexcept {
  if (mechanism().mobility().undriven > 0) return {{Status::singular}, Pose::invalid()};
  const Outcome outcome = state_->follower.reach(q);
  if (!outcome.solved()) return {outcome, Pose::invalid()};
  state_->keep();
  return {outcome, state_->chart().task_pose()};
}

JointRates MechanismSolver::joint_rates(const Vector6& velocity,
                                        const std::optional<Vector6>& acceleration) noexcept {
  const MechanismModel& model = state_->model();
  Status status = Status::bad_input;
  if (model.spec.task && is_moderate(velocity) && (!acceleration || is_moderate(*acceleration))) {
    status = state_->find_rates(Given::task, velocity.data(),
                                acceleration ? acceleration->data() : nullptr);
  }
  if (status != Status::ok) return {status, unknown_drives(model), unknown_drives(model)};
  return {status, of_drives(model, configuration().qd), of_drives(model, configuration().qdd)};
}

PoseRates MechanismSolver::pose_rates(const Joints& qd, const Joints& qdd) noexcept {
  const MechanismModel& model = state_->model();
  Status status = Status::bad_input;
  if (fits_drives(model, qd) && fits_drives(model, qdd)) {
    status = model.mobility.undriven > 0
                 ? Status::singular
                 : state_->find_rates(Given::drives, data_or_null(qd), data_or_null(qdd));
  }
  if (status == Status::ok) return state_->chart().task_rates();
  return {status, Vector6::Constant(not_a_number), Vector6::Constant(not_a_number)};
}

ForceResult MechanismSolver::inverse_dynamics(const Pose& pose, const Vector6& velocity,
                                              const Vector6& acceleration,
                                              const Vector6& wrench) noexcept {
  const bool usable = is_moderate(velocity) && is_moderate(acceleration) && is_moderate(wrench);
  return state_->find_forces(usable ? state_->follower.reach(pose) : Outcome{Status::bad_input},
                             velocity.data(), acceleration.data(), wrench);
}

ForceResult MechanismSolver::inverse_dynamics(const Joints& q, const Joints& qd, const Joints& qdd,
                                              const Vector6& wrench) noexcept {
  const MechanismModel& model = state_->model();
  const bool usable = places_drives(model, q) && fits_drives(model, qd) &&
                      fits_drives(model, qdd) && fits_task(model, wrench);
  if (usable && model.mobility.equations == 0 && q.size() == model.linkage.joints) {
    return state_->find_tree_forces(q, qd, qdd, wrench);
  }
  return state_->find_forces(usable ? state_->follower.reach(q) : Outcome{Status::bad_input},
                             data_or_null(qd), data_or_null(qdd), wrench);
}

void MechanismSolver::for_each(std::size_t count, bool motion,
                               const std::function<void(MechanismSolver&, std::size_t)>& solve,
                               const Execution& execution) {
  constexpr std::size_t chunk = 256;
  const Execution threads{motion ? 1 : execution.threads, execution.progress};
  for_each_chunk(count, chunk, threads, [&](std::size_t first, std::size_t size) {
    std::optional<MechanismSolver> own;
    MechanismSolver& solver = motion ? *this : own.emplace(*this);
    for (std::size_t sample = first; sample < first + size; ++sample) {
      if (!motion) solver.reset();
      solve(solver, sample);
    }
  });
}

const Configuration& MechanismSolver::configuration() const noexcept {
  return state_->follower.kept();
}

Pose MechanismSolver::pose() noexcept {
  state_->follower.recall();
  return state_->chart().task_pose();
}

Pose MechanismSolver::link_pose(int link) noexcept {
  if (link < 0 || link >= std::ssize(state_->model().links)) return Pose::invalid();
  state_->follower.recall();
  const Mount& mount = state_->model().links[link];
  const NodeFrame& node = state_->chart().work().nodes[mount.node].frame;
  return to_eigen({node.point, quaternion_of(node.axes)}) *
         to_eigen({mount.point, quaternion_of(mount.axes)});
}

double MechanismSolver::energy() noexcept {
  state_->follower.recall();
  return total_energy(state_->chart());
}

double MechanismSolver::dissipation() noexcept {
  state_->follower.recall();
  return dissipated_power(state_->chart());
}

Matrix MechanismSolver::joint_mass_matrix() {
  return state_->mass_matrix(Given::drives, mechanism().joint_count());
}

Matrix6 MechanismSolver::task_mass_matrix() { return state_->mass_matrix(Given::task, 6); }

Reactions MechanismSolver::reactions() {
  if (!state_->load) throw Error("reactions need a solved sample of inverse dynamics");
  state_->follower.recall();
  return find_reactions(state_->chart(), state_->load->tau, state_->load->wrench);
}

}  // namespace strutwork
