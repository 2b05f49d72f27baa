#pragma once

#include <array>
#include <strutwork/platform/platform.hpp>

#include "platform/kernels.hpp"

namespace strutwork {

/// What a Platform holds: the design, and what is worked out from it once.
struct PlatformModel {
  /// Throws as Platform's constructor does.
  explicit PlatformModel(PlatformSpec design);

  std::span<const int> freedoms() const noexcept;

  /// The solvers' placement of the joints' centroid at a user's pose.
  Placement<double> placement(const Pose& pose) const noexcept;

  /// Linearises about a pose, with the joint values that reach it. Unless the status is `ok` or
  /// `singular`, `about` is unusable.
  Status linearise(const Pose& pose, Linearisation& about) const noexcept;

  PlatformSpec spec;
  int freedom_count;
  PlatformGeometry geometry{};
  const PlatformKernels* solvers;
  Linearisation home{};
  Status home_status = Status::bad_input;
};

/// Where a point of the platform is at a pose.
inline Vector3 platform_point(const PlatformSpec& spec, const Pose& pose, const Vector3& point) {
  return pose * (point - spec.pivot) + spec.pivot;
}

/// Throws Error unless forward kinematics has a usable start: the guess in `options`, or home.
/// `status` is that of linearising there.
void require_start(const PlatformSpec& spec, const FkOptions& options, Status status);

}  // namespace strutwork
