#include <algorithm>
#include <optional>

#include "analysis/workspace/boxes.hpp"
#include "analysis/workspace/cell.hpp"
#include "analysis/workspace/effort.hpp"
#include "analysis/workspace/lattice.hpp"

namespace strutwork {
namespace {

/// The legs' lines at a pose, if it is within their limits.
std::optional<LegLines> lines_within_limits(const WorkspaceModel& model, const Pose& pose) {
  const Cell point{pose};
  const CellBounds bounds(model, point);
  if (bounds.obstacle()) return std::nullopt;
  return bounds.lines();
}

/// Whether a straight move at one orientation stays in the workspace. Only a thin limit,
/// or a long move from the seed, needs more than a look at the two ends.
Move translate(const WorkspaceModel& model, const Pose& from, const Pose& to, bool from_seed) {
  const std::optional<LegLines> end = lines_within_limits(model, to);
  if (!end) return Move::outside;
  const std::optional<LegLines> begin = lines_within_limits(model, from);
  if (!begin || !same_side(model, *begin, *end)) return Move::blocked;
  if (!from_seed && !model.has_thin_limits) return Move::arrives;
  if (!from_seed) {
    const Cell between = path_cell(from, difference(to, from), 0, 1);
    if (CellBounds(model, between).is_clear()) return Move::arrives;
  }
  return travel_to(model, from, to).distance == 1 ? Move::arrives : Move::blocked;
}

PositionSet positions_from(const WorkspaceModel& model, const Pose& start) {
  require_inside(model, start);
  return {.seed = start.position,
          .dimensions = model.mask[2] > 0 ? 3 : 2,
          .size = model.geometry.size,
          .horizon = model.horizon,
          .move = [&model, start](const Vector3& from, const Vector3& to) {
            return translate(model, {from, start.orientation}, {to, start.orientation},
                             from == start.position);
          }};
}

/// A grid over a box's orientations, with an even number of steps in each angle.
struct OrientationGrid {
  std::vector<Quaternion> coarse;   ///< Every other step, so the corners too.
  std::vector<Quaternion> between;  ///< The rest.

  OrientationGrid(const PoseBox& box, std::size_t most) {
    double widths[3];
    int steps[3], count = std::numeric_limits<int>::max();
    for (double step = pi / 36; count > std::max(static_cast<int>(most), 27); step *= 1.1) {
      count = 1;
      for (int k = 0; k < 3; ++k) {
        widths[k] = min(box.upper[3 + k] - box.lower[3 + k], 2 * pi);
        steps[k] = 2 * static_cast<int>(std::ceil(widths[k] / (2 * step)));
        count *= steps[k] + 1;
      }
    }

    for (int index = 0; index < count; ++index) {
      Vector6 coordinates = box.lower;
      bool is_coarse = true;
      for (int k = 0, rest = index; k < 3; rest /= steps[k] + 1, ++k) {
        const int place = rest % (steps[k] + 1);
        if (place > 0) coordinates[3 + k] += widths[k] * place / steps[k];
        is_coarse = is_coarse && place % 2 == 0;
      }
      (is_coarse ? coarse : between).push_back(box.pose(coordinates).orientation);
    }
  }
};

/// Whether the platform can turn from `pose` to each orientation, without moving.
bool takes_orientations(const WorkspaceModel& model, const Pose& pose,
                        const std::vector<Quaternion>& orientations) {
  const std::optional<LegLines> begin = lines_within_limits(model, pose);
  const bool has_sides = model.geometry.leg_count == std::ssize(model.platform.freedoms());
  return begin && std::all_of(orientations.begin(), orientations.end(), [&](const Quaternion& q) {
           const std::optional<LegLines> end = lines_within_limits(model, {pose.position, q});
           return end && (!has_sides || same_side(model, *begin, *end));
         });
}

}  // namespace

Volume Workspace::volume(const Pose& start, const SearchOptions& options) const {
  return LatticeSample(positions_from(*model_, start), scaled_by_effort(16000, options),
                       options.execution)
      .volume();
}

Volume Workspace::volume(const Pose& start, const PoseBox& orientations,
                         const SearchOptions& options) const {
  require_box(*model_, orientations);
  const Pose nearest = orientations.pose(nearest_in_box(orientations, start));
  if (difference(nearest, start).tail<3>().norm() > 1e-9) {
    throw Error("the range of orientations must include that of the starting pose");
  }
  const OrientationGrid grid(orientations, scaled_by_effort(125, options));
  const auto passes = [&](const std::vector<Quaternion>& turns) {
    return [&](const Vector3& position) {
      return takes_orientations(*model_, {position, start.orientation}, turns);
    };
  };
  const LatticeSample coarse =
      LatticeSample(positions_from(*model_, start), scaled_by_effort(4000, options),
                    stage(options, 0, 0.2).execution)
          .where(passes(grid.coarse), stage(options, 0.2, 0.4).execution);
  Volume volume = coarse.where(passes(grid.between), stage(options, 0.4, 1).execution).volume();
  // What halving the grid's step took away is a bound on what a finer grid still would.
  if (volume.value < infinity) volume.error += coarse.volume().value - volume.value;
  return volume;
}

Boundary Workspace::boundary(const Pose& start, const SearchOptions& options) const {
  return outline_of(positions_from(*model_, start), scaled_by_effort(8000, options),
                    options.execution);
}

}  // namespace strutwork
