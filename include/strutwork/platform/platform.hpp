#pragma once

#include <memory>
#include <span>
#include <strutwork/core/batch.hpp>
#include <strutwork/platform/spec.hpp>

namespace strutwork {

struct PlatformModel;

enum class FkMethod {
  newton,  ///< Newton's method on position and quaternion: the fastest.
  matrix,  ///< Newton's method on the 12 elements of the transform (Liu et al.).
};

struct FkOptions {
  FkMethod method = FkMethod::newton;
  /// Where the platform was. The answer is the pose connected to it. Home by default.
  std::optional<Pose> guess;
};

/// Joint speeds from the platform's velocity: a row for each leg, a column for each of a Vector6.
using PlatformJacobian =
    Eigen::Matrix<double, Eigen::Dynamic, 6, Eigen::RowMajor | Eigen::DontAlign, max_joints, 6>;

/// Where a leg's joints are, in the base frame.
struct LegPoints {
  Vector3 base;
  Vector3 anchor;  ///< A crank's tip, a slider's carriage, or a strut's base.
  Vector3 platform;
};

/// An immutable platform, cheap to copy and safe to share between threads. Calls marked noexcept
/// take no lock, allocate nothing and have an iteration bound.
class Platform {
 public:
  /// Throws Error for an unusable design, such as one that is singular everywhere, and PartError
  /// for an unusable leg.
  explicit Platform(PlatformSpec spec);

  /// The design, with unit axes and every `zero` worked out.
  const PlatformSpec& spec() const noexcept;
  int joint_count() const noexcept;
  /// The entries of a Vector6 that the platform can move in.
  std::span<const int> freedoms() const noexcept;
  /// The length that tolerances are relative to: the longest leg or span between joints.
  double size() const noexcept;
  /// Whether the leg's joint value is an angle.
  bool is_rotary(int leg) const noexcept;

  /// The same machine with its poses and rates taken about another pivot.
  Platform with_pivot(const Vector3& pivot) const;
  /// The same machine read through rounding to these steps, if there are any. Where spare legs must
  /// agree, the rounding takes the place of a default `noise` that is smaller.
  Platform with_rounding(const Joints& steps) const;

  /// The joint values of a pose. Of a crank's turns it gives the one within range that is nearest
  /// home's. The values of legs that cannot reach are NaN.
  JointResult ik(const Pose& pose) const noexcept;
  /// The same, with the turn nearest `previous`, which keeps a motion continuous.
  JointResult ik(const Pose& pose, const Joints& previous) const noexcept;

  /// The pose reached from the guess as the joints move straight to `q`. Redundant legs are fitted
  /// by least squares, and NaN readings among them are left out.
  PoseResult fk(const Joints& q, const FkOptions& options = {}) const noexcept;

  /// Batches of independent samples; `q` holds a row of joint values for each. They throw Error if
  /// the sizes disagree, or if fk() has no usable start.
  void ik(std::span<const Pose> poses, std::span<double> q, std::span<Outcome> outcomes,
          const Execution& execution = {}) const;
  void fk(std::span<const double> q, std::span<Pose> poses, std::span<Outcome> outcomes,
          const FkOptions& options = {}, const Execution& execution = {}) const;

  /// Velocities are those of the point position + pivot. Rows of legs that cannot reach are NaN.
  PlatformJacobian jacobian(const Pose& pose) const noexcept;
  JointRates joint_rates(const Pose& pose, const Vector6& velocity,
                         const Vector6& acceleration = Vector6::Zero()) const noexcept;
  /// The inverse of joint_rates(), at joint values `q` and their `pose`. An empty `qdd` means 0.
  PoseRates pose_rates(const Pose& pose, const Joints& q, const Joints& qd,
                       const Joints& qdd) const noexcept;

  /// How firmly the legs hold the platform: 1 at best, 0 at a singularity, whatever the units and
  /// the pivot. It is the reciprocal condition number of the legs' lines, in the Frobenius norm.
  /// Below 1e-5 a pose is `singular`. NaN for a pose out of reach.
  double conditioning(const Pose& pose) const noexcept;

  /// The covariance of the pose that fk() gives, from each leg's `noise`: of the position, then of
  /// the rotation vector in base axes.
  Matrix6 covariance(const Pose& pose) const noexcept;

  /// Where leg `leg` is at a pose, with joint value `q`.
  LegPoints leg_points(const Pose& pose, int leg, double q) const noexcept;

  /// For the library's own solvers.
  const PlatformModel& model() const noexcept { return *model_; }

 private:
  std::shared_ptr<const PlatformModel> model_;
};

/// The pose about the pivot `to` that puts the platform where `pose` about `from` does.
Pose change_pivot(const Pose& pose, const Vector3& from, const Vector3& to) noexcept;

}  // namespace strutwork
