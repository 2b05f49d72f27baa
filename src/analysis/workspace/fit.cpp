#include "analysis/workspace/boxes.hpp"
#include "analysis/workspace/cell.hpp"
#include "analysis/workspace/effort.hpp"
#include "analysis/workspace/march.hpp"
#include "analysis/workspace/search.hpp"

namespace strutwork {
namespace {

/// Looks at one part of a required box.
class BoxExaminer {
 public:
  BoxExaminer(const WorkspaceModel& model, const PoseBox& box) : model_(model), box_(box) {}

  /// A failure with its pose, a proof that the part fits, or neither.
  BoxFit examine(const Part& part) const {
    const Cell cell = box_cell(box_.euler, part.centre, part.half_widths);
    const CellBounds bounds(model_, cell);
    const bool is_regular = !bounds.obstacle() && bounds.is_regular();
    if (bounds.is_clear() && is_regular) return {.fits = true, .proved = true};

    const Pose pose = box_.pose(outermost(part));
    if (const Travel stay = travel_from(model_, pose, Vector6::Zero(), 0); stay.obstacle) {
      return {false, true, pose, stay.obstacle};
    }
    return is_regular ? BoxFit{.fits = true} : look_for_singularity(part);
  }

 private:
  /// The part's centre, moved out to the faces of the box that it touches.
  Vector6 outermost(const Part& part) const {
    Vector6 coordinates = part.centre;
    for (int k = 0; k < 6; ++k) {
      const int end = part.touches(box_, k);
      if (abs(end) == 1) coordinates[k] = end > 0 ? box_.upper[k] : box_.lower[k];
    }
    return coordinates;
  }

  /// Follows the part's diagonal if its ends are on different sides of a singularity.
  BoxFit look_for_singularity(const Part& part) const {
    const auto at = [&](double s) -> Vector6 {
      return part.centre + part.half_widths * (2 * s - 1);
    };
    const Cell first{box_.pose(at(0))}, last{box_.pose(at(1))};
    const CellBounds begin(model_, first), end(model_, last);
    if (begin.obstacle()) return {false, true, first.centre, begin.obstacle()};
    if (end.obstacle()) return {false, true, last.centre, end.obstacle()};
    if (same_side(model_, begin.lines(), end.lines())) return {.fits = true};

    const March regular = march(1, 0.5, 1e-12, [&](double from, double to) {
      const Cell cell = box_cell(box_.euler, at((from + to) / 2), part.half_widths * (to - from));
      const CellBounds bounds(model_, cell);
      return bounds.obstacle() || bounds.is_regular() ? Step::passes : Step::unsure;
    });
    if (!regular.stopped) return {.fits = true};
    return {false, true, box_.pose(at(regular.distance)), {Limit::singularity}};
  }

  const WorkspaceModel& model_;
  const PoseBox& box_;
};

/// The straight travel to `target`, unless a search finds a way round what stops it.
Travel find_way(const WorkspaceModel& model, const Pose& start, const Pose& target,
                const SearchOptions& options) {
  Travel straight = travel_to(model, start, target);
  if (straight.distance == 1) return straight;
  const CentredWorkspace frame(model.platform);
  const Pose goal = frame.centred(target);
  const PoseCost distance = [&](const Pose& pose) {
    return pose_distance(frame.model, pose, goal);
  };
  const int threads = options.execution.threads;
  const Search search(frame.model, frame.centred(start), threads);
  for (const Descent& near : search.descend(distance, scaled_by_effort(64, options), {threads})) {
    if (Travel last = travel_to(frame.model, near.pose, goal); last.distance == 1) return last;
  }
  return straight;
}

}  // namespace

BoxFit Workspace::fit(const Pose& start, const PoseBox& box, const SearchOptions& options) const {
  require_inside(*model_, start);
  require_box(*model_, box);
  const BoxExaminer examiner(*model_, box);
  const Subdivision result = subdivide(*model_, box, scaled_by_effort(3e5, options),
                                       options.execution, [&](const Part& part) {
                                         const BoxFit fit = examiner.examine(part);
                                         if (!fit.fits) return Finding::fails;
                                         return fit.proved ? Finding::holds : Finding::unsure;
                                       });
  if (result.finding == Finding::fails) return examiner.examine(result.part);

  const Pose entry = box.pose(nearest_in_box(box, start));
  const Travel way = find_way(*model_, start, entry, options);
  if (way.distance < 1) return {false, false, entry, way.obstacle};
  return {true, result.finding == Finding::holds, Pose::invalid()};
}

}  // namespace strutwork
