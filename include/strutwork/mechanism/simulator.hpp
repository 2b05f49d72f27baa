#pragma once

#include <strutwork/mechanism/mechanism.hpp>

namespace strutwork {

/// The driven joints and the task frame at one instant. `residual` is the loops' gap, and
/// `iterations` counts the integrator's steps. Every value is NaN unless solved().
struct MotionState : Outcome {
  JointVector q, qd, qdd;
  Pose pose;
  Vector6 velocity, acceleration;
};

/// Forward dynamics of a mechanism. It starts at home, at rest. Forces are not limited, and joints
/// have no end stops: past a range the status is `out_of_range`. It is `singular` if a freedom that
/// is not idle has no inertia. Calls marked noexcept take no lock, allocate nothing and have an
/// iteration bound, and one that fails changes nothing.
class Simulator {
 public:
  /// `freedoms` are those that start() sets, as for a MechanismSolver.
  explicit Simulator(Mechanism mechanism, std::span<const int> freedoms = {});
  Simulator(Simulator&& other) noexcept;
  Simulator& operator=(Simulator&& other) noexcept;
  ~Simulator();

  /// Moves to a state, without crossing to another assembly. An empty `qd` means 0.
  Outcome start(const Pose& pose, const Vector6& velocity = Vector6::Zero()) noexcept;
  Outcome start(const Joints& q, const Joints& qd) noexcept;

  /// The present state, with the accelerations that `load` gives it.
  MotionState state(const Load& load) noexcept;

  /// The state after `seconds`, during which the load changes evenly from `first` to `last`.
  MotionState advance(double seconds, const Load& first, const Load& last) noexcept;

  const Configuration& configuration() const noexcept;
  /// Kinetic plus potential, in joules.
  double energy() noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace strutwork
