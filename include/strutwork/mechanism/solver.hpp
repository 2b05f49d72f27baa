#pragma once

#include <functional>
#include <strutwork/core/batch.hpp>
#include <strutwork/core/forces.hpp>
#include <strutwork/core/rounding.hpp>
#include <strutwork/mechanism/mechanism.hpp>

namespace strutwork {

/// What the joints carry: forces and moments in base axes. Where loops are redundant, many sets
/// would balance, and these have the least loop forces.
struct Reactions {
  std::vector<Vector6> joints;  ///< Of each moving link's parent on it, about the link's origin.
  std::vector<Vector6> loops;   ///< Of each loop's second link on its first, about the joint.
};

/// Solves a mechanism sample after sample. Use one for each thread. Calls marked noexcept take no
/// lock, allocate nothing and have an iteration bound.
///
/// Each solve moves on from the last solved sample, at first from home, without crossing to
/// another assembly; `unreachable` means that it found no such way. A sample that is not solved
/// changes nothing. Rates and wrenches are in base axes, at the task frame's origin.
class MechanismSolver {
 public:
  /// `freedoms` replace the spec's as the entries of a Vector6 that poses and their rates set.
  /// Those beyond the mechanism's mobility must agree. With two angles the frame may turn about
  /// the third base axis; one angle sets the whole orientation, as for a planar linkage.
  explicit MechanismSolver(Mechanism mechanism, std::span<const int> freedoms = {});
  MechanismSolver(const MechanismSolver& other);
  MechanismSolver& operator=(const MechanismSolver& other);
  MechanismSolver(MechanismSolver&& other) noexcept;
  MechanismSolver& operator=(MechanismSolver&& other) noexcept;
  ~MechanismSolver();

  const Mechanism& mechanism() const noexcept;
  /// Whether a pose settles every driven joint, as inverse dynamics from poses needs.
  bool task_fixes_drives() const noexcept;

  /// Lets the inputs that are beyond the mobility disagree by what their rounding can explain.
  void allow(const Rounding& rounding) noexcept;

  /// Goes back to home.
  void reset() noexcept;
  /// Says that time has passed, so that the next solve can start from where the last rates lead.
  /// It saves iterations.
  void anticipate(double seconds) noexcept;

  /// `bad_input` if there is no task frame.
  JointResult ik(const Pose& pose) noexcept;
  /// `singular` if there are undriven freedoms. With no task frame the pose is the base's.
  PoseResult fk(const Joints& q) noexcept;

  /// Rates at the last solved sample. With no accelerations they are as near 0 as the loops
  /// allow. Idle freedoms have no momentum.
  JointRates joint_rates(const Vector6& velocity,
                         const std::optional<Vector6>& acceleration = {}) noexcept;
  PoseRates pose_rates(const Joints& qd, const Joints& qdd) noexcept;

  /// The drive forces of a motion; with no rates, those that hold the pose. `wrench` is what the
  /// surroundings apply. The status is `out_of_range` past a joint's range or a drive's speed or
  /// force, and `singular` where forces or rates grow without bound or freedoms are undriven.
  /// Redundant drives get the forces of least norm within their limits, or `unreachable`.
  ForceResult inverse_dynamics(const Pose& pose, const Vector6& velocity = Vector6::Zero(),
                               const Vector6& acceleration = Vector6::Zero(),
                               const Vector6& wrench = Vector6::Zero()) noexcept;
  /// The same from the driven joints' motion. Empty rates mean 0.
  ForceResult inverse_dynamics(const Joints& q, const Joints& qd, const Joints& qdd,
                               const Vector6& wrench = Vector6::Zero()) noexcept;

  /// Calls solve(solver, sample) for `count` samples. A `motion` runs in order on this solver;
  /// otherwise each sample starts from home, on any thread.
  void for_each(std::size_t count, bool motion,
                const std::function<void(MechanismSolver& solver, std::size_t sample)>& solve,
                const Execution& execution = {});

  // The rest describe the last solved sample.

  const Configuration& configuration() const noexcept;
  Pose pose() noexcept;
  Pose link_pose(int link) noexcept;
  /// As Arm::conditioning(), of the task's velocity for each drive's. It is NaN with no task frame,
  /// one freedom or redundant drives. It overwrites the sample's rates.
  double conditioning() noexcept;
  /// Kinetic plus potential, in joules.
  double energy() noexcept;
  /// The power lost to damping and friction, in watts.
  double dissipation() noexcept;

  /// M such that the kinetic energy is qdᵀ·M·qd / 2, or the same in the task's velocity. Entries
  /// of redundant or unset coordinates are 0. They are NaN at a singularity.
  Matrix joint_mass_matrix();
  Matrix6 task_mass_matrix();

  /// Throws Error unless the last solved sample was one of inverse_dynamics().
  Reactions reactions();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace strutwork
