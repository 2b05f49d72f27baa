#pragma once

#include <array>
#include <strutwork/core/forces.hpp>
#include <strutwork/platform/platform.hpp>

namespace strutwork {

/// What one leg's joints carry, in base axes.
struct LegReaction {
  Vector3 base_force;      ///< Of the base on the leg.
  Vector3 base_moment;     ///< Likewise, about the leg's `base` point. It includes a crank's drive.
  Vector3 elbow_force;     ///< Of the crank, carriage or cylinder on the rod or piston.
  Vector3 platform_force;  ///< Of the leg on the platform.
};

struct ReactionResult : ForceResult {
  std::array<LegReaction, max_joints> legs;
};

/// The dynamics of a platform: immutable, cheap to copy and safe to share between threads. Calls
/// marked noexcept take no lock, allocate nothing and have an iteration bound.
///
/// Velocities, accelerations and wrenches are in base axes, at the point position + pivot. A
/// `wrench` is what the surroundings apply to the platform.
class PlatformDynamics {
 public:
  /// Throws PartError for a strut whose bodies need a `u_axis` that it lacks.
  explicit PlatformDynamics(Platform platform);

  const Platform& platform() const noexcept { return platform_; }

  /// The drive forces of a motion; with no rates, those that hold the pose. Joint values are those
  /// of Platform::ik(). The status is `out_of_range` past a leg's range, speed or force, and
  /// `singular` where forces or rates grow without bound. Redundant legs get the forces of least
  /// norm within their limits, or `unreachable` if there are none.
  ForceResult inverse(const Pose& pose, const Vector6& velocity = Vector6::Zero(),
                      const Vector6& acceleration = Vector6::Zero(),
                      const Vector6& wrench = Vector6::Zero()) const noexcept;

  /// A batch of independent samples. Throws Error if the sizes disagree.
  void inverse(const MotionSamples& motion, const ForceRows& rows,
               const Execution& execution = {}) const;

  /// inverse(), with the forces in every leg's joints.
  ReactionResult reactions(const Pose& pose, const Vector6& velocity = Vector6::Zero(),
                           const Vector6& acceleration = Vector6::Zero(),
                           const Vector6& wrench = Vector6::Zero()) const noexcept;

  /// M in jacobianᵀ·tau = M·acceleration + bias, with the legs' and rotors' inertia. It is 0
  /// outside the platform's freedoms, and NaN where a leg cannot reach or is at a dead point.
  Matrix6 mass_matrix(const Pose& pose) const noexcept;

  /// The acceleration that the drive forces `tau` give. Limits are not checked. The status is
  /// `singular` at a leg's dead point, or if some freedom has no inertia.
  PoseRates forward(const Pose& pose, const Vector6& velocity, const Joints& tau,
                    const Vector6& wrench = Vector6::Zero()) const noexcept;

 private:
  struct Model;
  Platform platform_;
  std::shared_ptr<const Model> model_;
};

}  // namespace strutwork
