#include "analysis/workspace/boxes.hpp"

#include <strutwork/core/error.hpp>

#include "analysis/coordinates.hpp"
#include "core/parallel.hpp"
#include "core/plain.hpp"

namespace strutwork {

void require_box(const WorkspaceModel& model, const PoseBox& box) {
  const Vector6 widths = box.upper - box.lower;
  if (!(widths.minCoeff() >= 0 && widths.allFinite())) {
    throw Error("a box needs finite coordinates, with each lower end at or below the upper");
  }
  for (int k = 0; k < 6; ++k) {
    const Vector6 moved = box.lower + Vector6::Unit(k) * min(widths[k], 1.0);
    if (!keeps_to_freedoms(model.geometry, plain(box.pose(moved)))) {
      throw Error("the box has poses outside the platform's freedoms");
    }
  }
}

Vector6 nearest_in_box(const PoseBox& box, const Pose& pose) {
  const Vector6 middle = (box.lower + box.upper) / 2;
  Vector3 near;
  for (int i = 0; i < 3; ++i) near[i] = middle[angle_coordinate(box.euler, i)];
  const Vector3 angles = box.euler.angles_near(pose.orientation, near);
  Vector6 coordinates;
  coordinates.head<3>() = pose.position;
  for (int i = 0; i < 3; ++i) coordinates[angle_coordinate(box.euler, i)] = angles[i];
  return coordinates.cwiseMax(box.lower).cwiseMin(box.upper);
}

int Part::touches(const PoseBox& box, int k) const {
  const double reach = 2 * half_widths[k];  // Parts that do not touch are half as far again.
  const bool lower = centre[k] - box.lower[k] <= reach, upper = box.upper[k] - centre[k] <= reach;
  return lower && upper ? 2 : static_cast<int>(upper) - static_cast<int>(lower);
}

Subdivision subdivide(const WorkspaceModel& model, const PoseBox& box, std::size_t budget,
                      const Execution& execution,
                      const std::function<Finding(const Part&)>& examine) {
  constexpr int most_levels = 200;
  Vector6 half_widths = (box.upper - box.lower) / 2;
  std::vector<Vector6> centres{(box.lower + box.upper) / 2};
  std::size_t used = 0;
  for (int level = 0; !centres.empty(); ++level) {
    used += centres.size();
    if (used > budget || level == most_levels) return {Finding::unsure};
    std::vector<Finding> findings(centres.size());
    for_each_chunk(centres.size(), 512, {execution.threads},
                   [&](std::size_t first, std::size_t count) {
                     for (std::size_t i = first; i < first + count; ++i) {
                       findings[i] = examine({centres[i], half_widths});
                     }
                   });
    if (execution.progress) {
      execution.progress(static_cast<double>(used) / static_cast<double>(budget));
    }

    int widest = 0;
    half_widths.cwiseProduct(model.metric).maxCoeff(&widest);
    const Vector6 offset = Vector6::Unit(widest) * (half_widths[widest] / 2);
    std::vector<Vector6> halves;
    for (std::size_t i = 0; i < centres.size(); ++i) {
      if (findings[i] == Finding::fails) return {Finding::fails, {centres[i], half_widths}};
      if (findings[i] == Finding::holds) continue;
      halves.emplace_back(centres[i] - offset);
      halves.emplace_back(centres[i] + offset);
    }
    centres = std::move(halves);
    half_widths -= offset;
  }
  return {};
}

}  // namespace strutwork
