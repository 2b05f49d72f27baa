// Travel along a straight path. Long steps are taken only where a cell proves them clear, so a thin
// obstacle cannot be stepped over.
#include "analysis/workspace/cell.hpp"
#include "analysis/workspace/march.hpp"
#include "core/plain.hpp"

namespace strutwork {
namespace {

Obstacle any_obstacle(const WorkspaceModel& model, const Pose& pose) {
  if (!is_usable(plain(pose)) || !keeps_to_freedoms(model.geometry, plain(pose))) {
    return {Limit::reach};
  }
  const Cell point{pose};
  const CellBounds bounds(model, point);
  if (bounds.obstacle()) return bounds.obstacle();
  return {bounds.is_regular() ? Limit::none : Limit::singularity};
}

Status status_of(const Obstacle& obstacle) {
  if (obstacle.limit == Limit::reach) return Status::unreachable;
  return obstacle.limit == Limit::singularity ? Status::singular : Status::out_of_range;
}

class StraightPath {
 public:
  StraightPath(const WorkspaceModel& model, const Pose& start, const Vector6& direction)
      : model_(model), start_(start), direction_(direction) {
    const PlatformGeometry& geometry = model.geometry;
    const double reach = geometry.radius + sqrt(squared_norm(geometry.centroid - geometry.pivot));
    speed_ = direction.head<3>().norm() + direction.tail<3>().norm() * reach;
  }

  /// Beyond this the path only repeats itself, or is past the horizon.
  double length() const {
    const double slide = direction_.head<3>().norm(), turn = direction_.tail<3>().norm();
    return slide > 0 ? model_.horizon / slide : 2 * pi / turn;
  }

  Pose pose(double distance) const { return displaced(start_, direction_ * distance); }

  /// As far as the legs' limits allow. `obstacle` is set to the one that stops it.
  March within_limits(double length, Obstacle& obstacle) const {
    return along(length, model_.geometry.size / 8, [&](double from, double to) {
      const bool is_fine = (to - from) * speed_ <= model_.fine_step;
      if (!is_fine && CellBounds(model_, cell(from, to)).is_clear()) return Step::passes;
      const Obstacle at_end = CellBounds(model_, Cell{pose(to)}).obstacle();
      if (!at_end) return is_fine ? Step::passes : Step::unsure;
      obstacle = at_end;
      return Step::fails;
    });
  }

  /// As far as the first singularity.
  March while_regular(double length) const {
    return along(length, model_.geometry.size / 4, [&](double from, double to) {
      const Cell between = cell(from, to);
      const CellBounds bounds(model_, between);
      return bounds.obstacle() || bounds.is_regular() ? Step::passes : Step::unsure;
    });
  }

 private:
  Cell cell(double from, double to) const { return path_cell(start_, direction_, from, to); }

  template <class Test>
  March along(double length, double first_step, const Test& test) const {
    return march(length, first_step / speed_, 1e-12 * model_.geometry.size / speed_, test);
  }

  const WorkspaceModel& model_;
  Pose start_;
  Vector6 direction_;
  double speed_;  ///< About that of the platform's joints.
};

}  // namespace

Travel travel_from(const WorkspaceModel& model, const Pose& pose, const Vector6& direction,
                   double most) noexcept {
  if (!is_usable(plain(pose)) || !direction.allFinite() || !(most >= 0) ||
      direction != direction.cwiseProduct(model.mask)) {
    return {.status = Status::bad_input, .pose = Pose::invalid()};
  }
  if (const Obstacle obstacle = any_obstacle(model, pose)) {
    return {status_of(obstacle), 0, obstacle, pose};
  }
  if (direction.isZero(0)) return {Status::ok, most, {}, pose};

  const StraightPath path(model, pose, direction);
  Obstacle obstacle;
  const March limited = path.within_limits(min(most, path.length()), obstacle);
  const March regular = path.while_regular(limited.distance);
  const Pose end = path.pose(regular.distance);
  if (regular.stopped) return {Status::ok, regular.distance, {Limit::singularity}, end};
  if (limited.gave_up || regular.gave_up)
    return {Status::no_convergence, regular.distance, {}, end};
  if (limited.stopped) return {Status::ok, limited.distance, obstacle, end};
  return {Status::ok, most, {}, most < infinity ? path.pose(most) : Pose::invalid()};
}

Obstacle Workspace::obstacle_at(const Pose& pose) const noexcept {
  return any_obstacle(*model_, pose);
}

Travel Workspace::travel(const Pose& pose, const Vector6& direction, double most) const noexcept {
  return travel_from(*model_, pose, direction, most);
}

TravelTable Workspace::travel(const Pose& pose) const noexcept {
  TravelTable table;
  for (int k = 0; k < 6; ++k) {
    table[k] = {travel(pose, -Vector6::Unit(k)), travel(pose, Vector6::Unit(k))};
  }
  return table;
}

}  // namespace strutwork
