// Sets of positions and poses, as the workspace analyses take and give them.
#pragma once

#include <array>
#include <strutwork/core/batch.hpp>
#include <strutwork/core/euler.hpp>
#include <vector>

namespace strutwork {

/// Every pose whose coordinates lie between `lower` and `upper`. The coordinates are a table's:
/// x y z, then rx ry rz, or e1 e2 e3 if `euler` repeats an axis.
struct PoseBox {
  Vector6 lower = Vector6::Zero();
  Vector6 upper = Vector6::Zero();
  EulerOrder euler;

  /// The box that holds only `pose`.
  static PoseBox at(const Pose& pose, const EulerOrder& euler = {}) noexcept;
  Pose pose(const Vector6& coordinates) const noexcept;
};

/// How a long analysis runs.
struct SearchOptions {
  double effort = 1;  ///< Scales the samples taken, and the work allowed for a proof.
  Execution execution;
};

/// The size of a set of positions. It is infinite if nothing bounds the set.
struct Volume {
  double value = 0;
  double error = 0;    ///< An estimate, at about 99% confidence.
  int dimensions = 3;  ///< 2 if `value` is an area.
};

using Segment = std::array<Vector3, 2>;

/// The boundary of a set of positions, for drawing. It is empty if the set is unbounded.
struct Boundary {
  std::vector<Vector3> vertices;
  std::vector<std::array<int, 3>> triangles;  ///< Of a solid set; anticlockwise from outside.
  std::vector<std::array<int, 2>> edges;      ///< Of a flat set.

  /// The outline of the triangles where coordinate `axis` has this value.
  std::vector<Segment> slice(int axis, double value) const;
};

}  // namespace strutwork
