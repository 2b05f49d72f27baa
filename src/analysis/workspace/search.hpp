// Local search over the workspace. Every move is a travel, so every pose found is connected to the
// one that the search began at.
#pragma once

#include "analysis/workspace/model.hpp"

namespace strutwork {

using PoseCost = std::function<double(const Pose&)>;

struct Descent {
  Pose pose;
  double cost = infinity;
  bool singular = false;  ///< It ended at a singularity.
};

/// Descends `cost` from each of `count` random poses that can be reached from `start`. The best
/// comes first.
std::vector<Descent> descend(const WorkspaceModel& model, const Pose& start, const PoseCost& cost,
                             std::size_t count, const Execution& execution);

/// The length of a move between two poses, at the platform's joints.
double pose_distance(const WorkspaceModel& model, const Pose& a, const Pose& b);

/// The same machine with its pivot at the centroid of its joints, where searches are best scaled.
struct CentredWorkspace {
  explicit CentredWorkspace(const Platform& platform);

  Pose centred(const Pose& pose) const;
  Pose restored(const Pose& pose) const;

  Vector3 original_pivot;
  WorkspaceModel model;
};

}  // namespace strutwork
