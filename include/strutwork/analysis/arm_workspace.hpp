#pragma once

#include <strutwork/analysis/region.hpp>
#include <strutwork/arm/arm.hpp>

namespace strutwork {

/// The best value that a search found, and the joint values that give it.
struct ArmExtreme {
  double value = 0;
  JointVector q;
};

/// Where an arm's tip can go within its joints' ranges. Links are free to pass through each other.
struct ArmWorkspace {
  ArmExtreme reach;         ///< The farthest from the base's origin.
  ArmExtreme radial_reach;  ///< The farthest from the base's z axis.
  Vector3 lower, upper;     ///< The box round all positions.
  Volume volume;            ///< At any orientation.
  /// Yoshikawa's measure: the product of the Jacobian's singular values, with lengths in units of
  /// the arm's size. An arm with up to three joints is measured by its position alone.
  ArmExtreme best_manipulability;
  double mean_manipulability = 0;  ///< Over the joints' ranges.
};

/// They throw Error if a sliding joint has no range.
ArmWorkspace summarize_workspace(const Arm& arm, const SearchOptions& options = {});
Boundary workspace_boundary(const Arm& arm, const SearchOptions& options = {});

}  // namespace strutwork
