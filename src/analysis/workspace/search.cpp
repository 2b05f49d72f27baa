#include "analysis/workspace/search.hpp"

#include <algorithm>

#include "core/least_norm.hpp"
#include "core/parallel.hpp"
#include "core/plain.hpp"
#include "core/random.hpp"

namespace strutwork {
namespace {

/// The pose near `pose` whose legs are at least `slack` inside their strokes, as far as a few
/// Newton steps find it. Extremes lie where many legs are at their ends, and only sliding gets
/// there.
Pose into_stroke(const WorkspaceModel& model, Pose pose, double slack) {
  static constexpr std::array<Range, 6> no_limits{};
  const Vector6 scale = model.mask.cwiseQuotient(model.metric);
  std::array<bool, max_joints> held{};
  for (int iteration = 0; iteration < 4; ++iteration) {
    const JointVector q = model.platform.ik(pose).q;
    if (!q.allFinite()) break;
    const PlatformJacobian jacobian = model.platform.jacobian(pose);
    JointMatrix rows(6, q.size());
    JointVector shortfall(q.size()), move;
    int count = 0;
    for (int i = 0; i < q.size(); ++i) {
      const Range& range = model.geometry.legs[i].range;
      const double margin =
          min(slack * jacobian.row(i).head<3>().norm(), (range.upper - range.lower) / 8);
      const double target = max(range.lower + margin, min(q[i], range.upper - margin));
      held[i] = held[i] || target != q[i];
      if (!held[i]) continue;
      rows.col(count) = jacobian.row(i).transpose().cwiseProduct(scale);
      shortfall[count++] = target - q[i];
    }
    if (count == 0 || least_norm_forces(rows.leftCols(count), shortfall.head(count), no_limits,
                                        move) != Status::ok) {
      break;
    }
    pose = displaced(pose, move.cwiseProduct(scale));
  }
  return pose;
}

/// A motion that moves the platform's joints by about 1.
Vector6 random_motion(const WorkspaceModel& model, Random& random) {
  const Vector6 draw = Vector6::NullaryExpr([&] { return random.normal(); });
  return draw.cwiseProduct(model.mask).normalized().cwiseQuotient(model.metric);
}

/// A random search whose steps shrink when they fail and grow when they succeed.
Descent slide_down(const WorkspaceModel& model, const Pose& from, const PoseCost& cost, double step,
                   Random& random) {
  constexpr int proposals = 300;
  const double size = model.geometry.size;
  Descent best{from, cost(from)};
  for (int tried = 0; tried < proposals && step > 1e-7 * size && !best.singular; ++tried) {
    // The slack keeps the straight path from cutting the corner of a curved limit.
    const double slack = square(step) / model.geometry.radius;
    const Pose proposal =
        into_stroke(model, displaced(best.pose, random_motion(model, random) * step), slack);
    step *= 0.9;
    if (!(cost(proposal) < best.cost)) continue;
    const Travel travel = travel_to(model, best.pose, proposal);
    const Descent reached{travel.pose, cost(travel.pose),
                          travel.obstacle.limit == Limit::singularity};
    if (!(reached.cost < best.cost)) continue;
    best = reached;
    if (travel.distance > 0.5) step = min(step * 1.5, size / 2);
  }
  return best;
}

/// Falls towards one corner of the legs' strokes. Each 2ⁿ numbers in a row name every corner.
PoseCost corner_cost(const Platform& platform, std::size_t corner) {
  const std::uint64_t bits = corner * 0x9e3779b97f4a7c15;
  JointVector weights(platform.joint_count());
  for (int i = 0; i < weights.size(); ++i) {
    const Range& range = platform.spec().legs[i].range;
    weights[i] = ((bits >> i & 1) != 0 ? 1 : -1) / (range.upper - range.lower);
  }
  return [&platform, weights](const Pose& pose) { return weights.dot(platform.ik(pose).q); };
}

/// Every other descent begins at a corner of the strokes, where a cost can fall too suddenly for a
/// search from inside to notice.
Descent descend_once(const WorkspaceModel& model, Pose pose, const PoseCost& cost,
                     std::size_t index) {
  constexpr int hops = 3;
  Random random(index);
  double step = 1e-3 * model.geometry.size;
  for (int hop = 0; hop < hops; ++hop) {
    const Vector6 motion = random_motion(model, random);
    const double distance = travel_from(model, pose, motion, model.geometry.size).distance;
    pose = displaced(pose, motion * distance * random.uniform(0.3, 0.9));
    step = max(step, distance / 2);
  }
  if (index % 2 == 1) {
    const Descent corner =
        slide_down(model, pose, corner_cost(model.platform, index / 2), step, random);
    if (corner.singular) return {corner.pose, cost(corner.pose), true};
    pose = corner.pose;
  }
  return slide_down(model, pose, cost, step, random);
}

}  // namespace

std::vector<Descent> descend(const WorkspaceModel& model, const Pose& start, const PoseCost& cost,
                             std::size_t count, const Execution& execution) {
  std::vector<Descent> descents(count);
  for_each_chunk(count, 1, execution, [&](std::size_t index, std::size_t /*one*/) {
    descents[index] = descend_once(model, start, cost, index);
  });
  std::stable_sort(descents.begin(), descents.end(),
                   [](const Descent& a, const Descent& b) { return a.cost < b.cost; });
  return descents;
}

double pose_distance(const WorkspaceModel& model, const Pose& a, const Pose& b) {
  return difference(a, b).cwiseProduct(model.metric).norm();
}

CentredWorkspace::CentredWorkspace(const Platform& platform)
    : original_pivot(platform.spec().pivot),
      model(platform.with_pivot(to_eigen(platform.model().geometry.centroid))) {}

Pose CentredWorkspace::centred(const Pose& pose) const {
  return change_pivot(pose, original_pivot, model.platform.spec().pivot);
}

Pose CentredWorkspace::restored(const Pose& pose) const {
  return change_pivot(pose, model.platform.spec().pivot, original_pivot);
}

}  // namespace strutwork
