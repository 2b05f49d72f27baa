#pragma once

#include <strutwork/analysis/workspace.hpp>

#include "platform/model.hpp"

namespace strutwork {

struct ConeLimit {
  double angle = infinity;
  Vec3<double> axis{};
};

/// Two legs that can collide.
struct LegPair {
  int first, second;
  double clearance;  ///< The least distance between their lines.
};

struct WorkspaceModel {
  explicit WorkspaceModel(Platform robot);

  Platform platform;
  const PlatformGeometry& geometry;
  Vector6 mask;  ///< 1 for each freedom.
  /// Turns a Vector6 of motion into lengths: how far it moves the platform's joints.
  Vector6 metric;
  double horizon;    ///< What goes farther than this is unbounded.
  double fine_step;  ///< A move that is too short to pass through any obstacle that matters.
  std::vector<Range> strokes;  ///< A crank's has no ends, or is less than a turn.
  std::vector<ConeLimit> base_cones, platform_cones;
  std::vector<LegPair> pairs;
  /// Whether a short move may pass right through a limit: a leg, or the stop of a crank that turns
  /// far.
  bool has_thin_limits;
};

/// Workspace::travel().
Travel travel_from(const WorkspaceModel& model, const Pose& pose, const Vector6& direction,
                   double most) noexcept;

/// The travel straight towards `to`, as a fraction of the way.
inline Travel travel_to(const WorkspaceModel& model, const Pose& from, const Pose& to) noexcept {
  return travel_from(model, from, difference(to, from).cwiseProduct(model.mask), 1);
}

/// Throws Error, saying why, if an analysis cannot start from this pose.
void require_inside(const WorkspaceModel& model, const Pose& start);

}  // namespace strutwork
