// Branch and bound over a box of poses.
#pragma once

#include "analysis/workspace/model.hpp"

namespace strutwork {

/// Throws Error unless the box is finite, the right way round and within the platform's freedoms.
void require_box(const WorkspaceModel& model, const PoseBox& box);

/// The coordinates in the box that are nearest those of `pose`.
Vector6 nearest_in_box(const PoseBox& box, const Pose& pose);

/// A part of a box, by its coordinates.
struct Part {
  Vector6 centre, half_widths;

  /// −1 or 1 if the part touches only that end of the box's coordinate `k`, 0 if it touches
  /// neither, and 2 if both.
  int touches(const PoseBox& box, int k) const;
};

enum class Finding : std::uint8_t { holds, unsure, fails };

struct Subdivision {
  Finding finding = Finding::holds;  ///< `unsure` if the budget ran out.
  Part part;                         ///< The first that fails.
};

/// Halves the parts that `examine` is unsure of, level by level, until it has been called `budget`
/// times.
Subdivision subdivide(const WorkspaceModel& model, const PoseBox& box, std::size_t budget,
                      const Execution& execution,
                      const std::function<Finding(const Part&)>& examine);

}  // namespace strutwork
