#pragma once

#include <strutwork/arm/arm.hpp>

namespace strutwork {

/// Follows a tool's motion from sample to sample on one branch. Use one for each thread.
class ArmTracker {
 public:
  /// Until one is `ok`, samples are solved on the branch of `guess`, or if it is empty, far from
  /// the limits. Throws Error if the guess or the options are unusable.
  explicit ArmTracker(Arm arm, const IkOptions& options = {}, const JointVector& guess = {});

  /// The joint values that continue from the last solved ones, even past a limit. The status is
  /// `singular` if the target can be reached only by a jump. A sample that is not solved changes
  /// nothing.
  IkResult update(const Pose& target) noexcept;

  /// update() for each target in turn. Throws Error if the sizes disagree.
  void update(std::span<const Pose> targets, std::span<double> q, std::span<Outcome> outcomes,
              const Progress& progress = {});

  /// Continues from an arm at rest at `q`. Unless the status is `ok`, nothing changes.
  Status reset(const Joints& q) noexcept;

  /// The last solved joint values, to within the tolerance; before there are any, the guess.
  const JointVector& q() const noexcept { return q_; }

 private:
  IkResult start(const Pose& target) noexcept;
  IkResult follow(const Pose& target, JointVector& onward) const noexcept;
  void move_on(const JointVector& onward, const Pose& pose) noexcept;
  void rest_at(const Joints& q, const Pose& pose) noexcept;

  Arm arm_;
  IkOptions options_;
  bool redundant_;
  bool started_ = false;
  Pose pose_;
  JointVector q_;
  JointVector step_;
  JointVector step_change_;
};

/// A guess from which a tracker stays `ok` on `targets` for longer than it did with `outcomes`, on
/// another branch or other turns; the first found that lasts to the end. Empty if it finds none.
JointVector better_start(const Arm& arm, std::span<const Pose> targets,
                         std::span<const Outcome> outcomes, const IkOptions& options = {});

}  // namespace strutwork
