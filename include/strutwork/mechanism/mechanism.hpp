#pragma once

#include <memory>
#include <span>
#include <strutwork/mechanism/spec.hpp>

namespace strutwork {

struct MechanismModel;

/// How a mechanism can move, and how far its drives govern that.
struct Mobility {
  int equations = 0;            ///< Of the loops, and of joints that mimic others.
  int redundant_equations = 0;  ///< Those that follow from the rest.
  int freedoms = 0;             ///< The moving joints less the independent equations.
  int idle = 0;                 ///< Freedoms that move no joint's centre and no task, as a spin.
  int undriven = 0;             ///< Other freedoms that remain with the drives held.
  int redundant_drives = 0;
};

/// The value and rates of every moving joint, in the order of Mechanism::moving_links().
struct Configuration {
  std::vector<double> q, qd, qdd;
};

/// An immutable mechanism, cheap to copy and safe to share between threads. A MechanismSolver or a
/// Simulator moves it.
class Mechanism {
 public:
  /// Assembles the mechanism near its `home` values, and clear of singularities. Throws Error for
  /// an unusable design or loops that cannot close, and PartError for an unusable link.
  explicit Mechanism(MechanismSpec spec);

  /// The design, with unit axes and the assembled joint values as its `home`.
  const MechanismSpec& spec() const noexcept;
  const Mobility& mobility() const noexcept;
  /// The length that tolerances are relative to: the longest link or span between joints.
  double size() const noexcept;

  /// The number of driven joints.
  int joint_count() const noexcept;
  const Joint& joint(int index) const noexcept;
  bool is_rotary(int index) const noexcept;

  /// The links whose joints move, driven or not. A Configuration has an entry for each.
  std::span<const int> moving_links() const noexcept;

  /// The same machine, assembled there. Throws Error if the size is wrong.
  Mechanism with_home(const Configuration& home) const;

  /// For the library's own solvers.
  const MechanismModel& model() const noexcept { return *model_; }

 private:
  std::shared_ptr<const MechanismModel> model_;
};

/// What acts on a mechanism besides gravity and friction.
struct Load {
  JointVector tau;                   ///< Of each drive.
  Vector6 wrench = Vector6::Zero();  ///< On the task frame's origin, in base axes.
};

}  // namespace strutwork
