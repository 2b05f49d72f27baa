// The worst conditioning by search, and the absence of singularities by branch and bound.
#include "analysis/workspace/boxes.hpp"
#include "analysis/workspace/cell.hpp"
#include "analysis/workspace/effort.hpp"
#include "analysis/workspace/search.hpp"
#include "core/parallel.hpp"

namespace strutwork {
namespace {

/// A box that seems to hold all of the workspace with room to spare. Its angles are turns from the
/// start's orientation. One that spans a whole turn has no ends.
struct Fence {
  PoseBox box;
  Vector6 has_ends;

  Fence(const WorkspaceModel& model, const Pose& start, const Search& search, int threads)
      : has_ends(model.mask) {
    const auto coordinates = [&](const Pose& pose) {
      return PoseBox::at({pose.position, pose.orientation * start.orientation.conjugate()}).lower;
    };
    box.lower = box.upper = coordinates(start);
    for (const int k : model.platform.freedoms()) {
      const auto least = [&](double sign) {
        const PoseCost cost = [&](const Pose& pose) { return sign * coordinates(pose)[k]; };
        return search.descend(cost, 4, {threads}).front().cost;
      };
      const double lower = min(least(1), box.lower[k]), upper = max(-least(-1), box.upper[k]);
      box.lower[k] = lower - 0.2 * (upper - lower);
      box.upper[k] = upper + 0.2 * (upper - lower);
    }
    // A path could leave through gimbal lock without touching an end.
    const bool locks = max(-box.lower[4], box.upper[4]) >= pi / 2;
    for (int k = 3; k < 6; ++k) {
      if (!locks && max(-box.lower[k], box.upper[k]) < pi) continue;
      box.upper[k] = k == 4 ? pi / 2 : pi;
      box.lower[k] = -box.upper[k];
      has_ends[k] = 0;
    }
  }

  bool is_touched_by(const Part& part) const {
    for (int k = 0; k < 6; ++k) {
      if (has_ends[k] > 0 && part.touches(box, k) != 0) return true;
    }
    return false;
  }
};

/// About how long a cell takes to bound, counted in plain struts.
double cell_cost(const WorkspaceModel& model) {
  double cost = 0.25 * static_cast<double>(model.pairs.size());
  for (int i = 0; i < model.geometry.leg_count; ++i) {
    cost += model.geometry.legs[i].kind == LegKind::strut ? 1 : 3;
    if (min(model.base_cones[i].angle, model.platform_cones[i].angle) < infinity) cost += 1.5;
  }
  return cost;
}

/// Proves that every pose at the fence is ruled out, so that the workspace lies inside it, and that
/// every pose inside is either ruled out or regular.
bool prove_regular(const WorkspaceModel& model, const Pose& start, const Search& search,
                   const SearchOptions& options) {
  const Fence fence(model, start, search, options.execution.threads);
  const auto examine = [&](const Part& part) {
    const Cell cell = box_cell(fence.box.euler, part.centre, part.half_widths, start.orientation);
    const CellBounds bounds(model, cell);
    if (bounds.obstacle()) return Finding::holds;
    if (fence.is_touched_by(part)) return bounds.is_clear() ? Finding::fails : Finding::unsure;
    return bounds.is_regular() ? Finding::holds : Finding::unsure;
  };
  const double budget = 8e6 / cell_cost(model);
  const Subdivision result =
      subdivide(model, fence.box, scaled_by_effort(budget, options), options.execution, examine);
  return result.finding == Finding::holds;
}

}  // namespace

WorstPose Workspace::worst_pose(const Pose& start, const SearchOptions& options) const {
  require_inside(*model_, start);
  const CentredWorkspace frame(platform());
  const WorkspaceModel& model = frame.model;
  const Pose origin = frame.centred(start);
  const PoseCost conditioning = [&](const Pose& pose) { return model.platform.conditioning(pose); };
  const Search search(model, origin, options.execution.threads);
  std::vector<Descent> descents = search.descend(conditioning, scaled_by_effort(128, options),
                                                 stage(options, 0, 0.2).execution);
  // With redundant legs, singularities are not walls but threads, which take longer to hit.
  for_each_chunk(8, 1, {options.execution.threads}, [&](std::size_t index, std::size_t /*one*/) {
    descents[index] = search.refine(descents[index], conditioning);
  });

  // Of the singularities found, the nearest is the most telling.
  const auto rank = [&](const Descent& found) {
    return found.singular ? -1 / pose_distance(model, found.pose, origin) : found.cost;
  };
  Descent worst{origin, conditioning(origin)};
  for (const Descent& found : descents) {
    if (rank(found) < rank(worst)) worst = found;
  }
  return {worst.cost, frame.restored(worst.pose), worst.singular,
          worst.singular || prove_regular(model, origin, search, stage(options, 0.2, 1))};
}

}  // namespace strutwork
