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

/// Searches the poses that can be reached from one start. The model must outlive it.
class Search {
 public:
  Search(const WorkspaceModel& model, const Pose& start, int threads);

  /// Descends `cost` `count` times, by turns from the best corners of the strokes, where a cost can
  /// fall too suddenly for a search from inside to notice, and from random poses. The best comes
  /// first.
  std::vector<Descent> descend(const PoseCost& cost, std::size_t count,
                               const Execution& execution) const;

  /// Goes on with a descent of a positive cost, for as long as that pays.
  Descent refine(Descent best, const PoseCost& cost) const;

 private:
  const WorkspaceModel& model_;
  Pose start_;
  std::vector<Pose> corners_;  ///< Or where the ways to them are stopped.
};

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
