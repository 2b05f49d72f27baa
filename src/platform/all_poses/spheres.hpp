#pragma once

#include <strutwork/platform/platform.hpp>
#include <vector>

#include "core/random.hpp"

namespace strutwork::homotopy {

/// A leg at its reading: the platform's point `joint` lies on a sphere about `anchor`.
struct HeldPoint {
  Vector3 anchor;
  Vector3 joint;
  double radius_squared;
  double noise;  ///< Of the leg's sensor, as a length.
};

/// A set of readings as spheres, in local coordinates: centred on the anchors and on the joints,
/// and scaled so that every real pose lies within about 1 of the origin. A planar platform is
/// flattened into z = 0, and a translating one shrunk to a point. Poses here are local ones.
class Spheres {
 public:
  /// Readings that are not finite are left out.
  Spheres(const Platform& platform, const Joints& q);

  Motion motion() const { return motion_; }
  int freedoms() const { return static_cast<int>(freedoms_.size()); }
  bool redundant() const { return held_.size() > freedoms_.size(); }
  const std::vector<HeldPoint>& held() const { return held_; }

  /// Whether no two legs are plainly too far apart, or too unequal, to hold the same platform.
  bool may_meet() const;

  /// The pose as Platform gives it.
  Pose platform_pose(const Pose& pose) const;

  /// The pose nearby that fits the spheres best. It also converges where the fit is singular.
  Pose fit(Pose pose) const;
  /// Whether the pose lies on every sphere, but for rounding in the readings and the design.
  bool fits_exactly(const Pose& pose) const;
  /// Whether it does to about six digits.
  bool fits_nearly(const Pose& pose) const;
  /// Whether it misses no sphere by more than its sensor could.
  bool fits_within_noise(const Pose& pose) const;
  /// Whether a curve of poses runs through this one, which must fit exactly.
  bool lies_on_continuum(const Pose& pose) const;

  /// `pose` moved at random in the platform's freedoms, by up to `reach` in each.
  Pose shaken(const Pose& pose, double reach, Random& random) const;

 private:
  double squared_misfit(const Pose& pose) const;
  Vector6 damped_step(const Pose& pose, double damping) const;
  /// The size of a displacement, by how far it moves the joints.
  double distance(const Pose& a, const Pose& b) const;

  Motion motion_;
  std::span<const int> freedoms_;
  std::vector<HeldPoint> held_;
  Vector3 origin_ = Vector3::Zero();
  Vector3 centroid_, pivot_;
  double unit_ = 0;
  double lever_ = 1;  ///< The joints' root mean square distance from their centroid.
};

}  // namespace strutwork::homotopy
