#pragma once

#include <memory>
#include <span>
#include <strutwork/arm/spec.hpp>
#include <strutwork/arm/task.hpp>
#include <strutwork/core/batch.hpp>

namespace strutwork {

struct ArmModel;

struct IkOptions {
  Task task;
  /// The most that a solution may miss by: in radians, and in metres or, for an arm under a metre,
  /// as a share of its size().
  double tolerance = 1e-9;
};

/// `q` is NaN unless solved(). The residual is the larger of the distance from the target and the
/// arc that the angle to it makes on a metre, or on size() if that is less.
struct IkResult : JointResult {
  /// For an `unreachable` target or `no_convergence`, the joint values within limits that came
  /// nearest, and their pose. Otherwise empty and NaN.
  JointVector nearest_q;
  Pose nearest_pose = Pose::invalid();
};

/// The tool's velocity from joint speeds: a row for each of a Vector6, a column for each joint.
using ArmJacobian = Eigen::Matrix<double, 6, Eigen::Dynamic, Eigen::DontAlign, 6, max_joints>;

/// An immutable serial arm, cheap to copy and safe to share between threads. Calls marked noexcept
/// take no lock, allocate nothing and have an iteration bound.
///
/// Its joints are the moving ones from base to tip. A mimic joint is not one of them, but the joint
/// that it follows is.
class Arm {
 public:
  /// They throw Error for an unusable design, and PartError for an unusable link or row.
  explicit Arm(ArmSpec spec);
  explicit Arm(DhSpec dh);

  /// The design, with its tree rooted at the base and gravity in the base's axes. Joints that the
  /// arm does not move are fixed at 0, and their links keep their bodies.
  const ArmSpec& spec() const noexcept;
  /// The rows that the arm was built from, if it was.
  const std::optional<DhSpec>& dh() const noexcept;

  int joint_count() const noexcept;
  /// For each joint, the link of spec().tree that it moves.
  std::span<const int> joint_links() const noexcept;
  int tip_link() const noexcept;
  /// A joint's name, type and limits.
  const Joint& joint(int index) const noexcept;
  /// Whether the joint's value is an angle.
  bool is_rotary(int index) const noexcept;
  /// The length of the chain from its first joint to the tip, with the travel of sliding joints.
  double size() const noexcept;
  /// How many coordinates of a task the arm can vary independently, away from singularities.
  int freedoms(const Task& task = {}) const noexcept;
  /// Whether every revolute axis is along the base's z, as in a SCARA or a planar arm.
  bool turns_only_about_z() const noexcept;

  PoseResult fk(const Joints& q) const noexcept;
  /// The frame of each link of spec().tree. Throws Error if `q` has the wrong size.
  std::vector<Pose> link_poses(const Joints& q) const;

  /// A solution within limits, from a search that depends on nothing but the arguments. Of a
  /// joint's turns it gives the one nearest the middle of its range. If every solution found is
  /// past a limit, it gives one as `out_of_range`.
  IkResult ik(const Pose& target, const IkOptions& options = {}) const noexcept;
  /// The solution on the branch of `guess`, with the turns within range that are nearest it. The
  /// status is `singular` if only other branches reach the target. An empty guess is no guess.
  IkResult ik(const Pose& target, const Joints& guess,
              const IkOptions& options = {}) const noexcept;

  /// Improves each row of joint values in `starts`, side by side, and gives the first to become a
  /// solution within limits, with its own count of iterations. It tries no other start, so the
  /// status is `ok`, `no_convergence` or `bad_input`.
  JointResult refine(const Pose& target, std::span<const double> starts,
                     const IkOptions& options = {}) const noexcept;
  /// The same for every distinct solution, quickest first, until `solutions` is full. Returns how
  /// many it wrote.
  int refine_all(const Pose& target, std::span<const double> starts,
                 std::span<JointResult> solutions, const IkOptions& options = {}) const noexcept;

  /// Takes a solution that meets a loose tolerance as near its target as the arm can go, which for
  /// a rounded target and few joints is a fit by least squares. It stays within that tolerance.
  JointResult polish(const Pose& target, const JointResult& solution,
                     const IkOptions& options) const noexcept;

  /// Batches of independent samples; `q` holds a row of joint values for each. They throw Error if
  /// the sizes disagree.
  void fk(std::span<const double> q, std::span<Pose> poses, std::span<Outcome> outcomes,
          const Execution& execution = {}) const;
  /// `guesses` is empty, one row for all targets, or a row for each. `nearest_q` is empty, or gets
  /// a row for each target: its solution, or else IkResult::nearest_q, or else NaN.
  void ik(std::span<const Pose> targets, std::span<double> q, std::span<Outcome> outcomes,
          const IkOptions& options = {}, const Execution& execution = {},
          std::span<const double> guesses = {}, std::span<double> nearest_q = {}) const;

  /// Velocities are those of the tip's origin, in base axes. It is NaN if `q` is unusable.
  ArmJacobian jacobian(const Joints& q) const noexcept;
  /// The Jacobian's reciprocal condition number, with lengths in units of size(): 1 at best and 0
  /// at a singularity. An arm of up to three joints counts position alone.
  double conditioning(const Joints& q) const noexcept;
  /// An empty `qdd` means 0.
  PoseRates pose_rates(const Joints& q, const Joints& qd, const Joints& qdd) const noexcept;
  /// The joint rates that give the task's part of a velocity and an acceleration; for a redundant
  /// arm, those of a tracker's path. If none do, or only huge ones, the status is `singular`, or
  /// `unreachable` where the arm has too few joints to come within 1%.
  JointRates joint_rates(const Joints& q, const Vector6& velocity,
                         const Vector6& acceleration = Vector6::Zero(),
                         const Task& task = {}) const noexcept;

  /// For the library's own solvers.
  const ArmModel& model() const noexcept { return *model_; }

 private:
  std::shared_ptr<const ArmModel> model_;
};

/// A target for Aim::direction. It is NaN if `direction` has no length.
Pose pointing(const Vector3& position, const Vector3& direction) noexcept;

}  // namespace strutwork
