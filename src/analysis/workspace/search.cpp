#include "analysis/workspace/search.hpp"

#include <algorithm>

#include "analysis/products.hpp"
#include "analysis/workspace/cell.hpp"
#include "analysis/workspace/march.hpp"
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
    const PlatformJacobian jacobian = model.platform.jacobian(pose);
    JointMatrix rows(6, q.size());
    JointVector shortfall(q.size()), move;
    int count = 0;
    for (int i = 0; i < q.size(); ++i) {
      if (std::isnan(q[i])) return pose;
      const Range& range = model.strokes[i];
      const Vector6 row(&jacobian(i, 0));
      const double margin = min(slack * row.head<3>().norm(), (range.upper - range.lower) / 8);
      const double target = max(range.lower + margin, min(q[i], range.upper - margin));
      held[i] = held[i] || target != q[i];
      if (!held[i]) continue;
      rows.col(count) = row.cwiseProduct(scale);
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

/// A unit vector within the freedoms.
Vector6 random_direction(const WorkspaceModel& model, Random& random) {
  Vector6 draw = model.mask;
  for (int k = 0; k < 6; ++k) draw[k] *= random.normal();
  return draw / draw.norm();
}

/// A random search whose steps shrink when they fail, and when they succeed grow, most of all in
/// their own direction. So it can follow a narrow valley.
Descent slide_down(const WorkspaceModel& model, Descent best, const PoseCost& cost, double step,
                   int proposals, Random& random) {
  const double size = model.geometry.size;
  Matrix6 shape = Matrix6::Identity();
  for (int tried = 0; tried < proposals && step > 1e-8 * size && !best.singular; ++tried) {
    const Vector6 direction = random_direction(model, random);
    const Vector6 motion = times(shape, direction);
    // The slack keeps the straight path from cutting the corner of a curved limit.
    const double slack = square(step) / model.geometry.radius;
    const Pose proposal =
        into_stroke(model, displaced(best.pose, motion.cwiseQuotient(model.metric) * step), slack);
    step *= 0.93;
    if (!(cost(proposal) < best.cost) || CellBounds(model, Cell{proposal}).obstacle()) continue;
    const Travel travel = travel_to(model, best.pose, proposal);
    const Descent reached{travel.pose, cost(travel.pose),
                          travel.obstacle.limit == Limit::singularity};
    if (!(reached.cost < best.cost)) continue;
    best = reached;
    if (travel.distance < 0.5) continue;
    step = min(step * 1.5, size / 2);
    for (int k = 0; k < 6; ++k) shape.col(k) += motion * (0.3 * direction[k]);
    shape *= sqrt(6.0) / shape.norm();
  }
  return best;
}

Pose wander(const WorkspaceModel& model, Pose pose, Random& random) {
  for (int hop = 0; hop < 3; ++hop) {
    const Vector6 motion = random_direction(model, random).cwiseQuotient(model.metric);
    const double distance = travel_from(model, pose, motion, model.geometry.size).distance;
    pose = displaced(pose, motion * distance * random.uniform(0.3, 0.9));
  }
  return pose;
}

/// Joint values with a leg for each freedom at the end of its stroke that a bit of `corner` names.
/// The spare legs, which are picked at random, are NaN.
JointVector corner_joints(const WorkspaceModel& model, const JointVector& start,
                          std::size_t corner) {
  Random random(corner);
  JointVector q = JointVector::Constant(start.size(), not_a_number);
  std::size_t wanted = model.platform.freedoms().size();
  for (int i = 0; i < q.size(); ++i) {
    if (random.uniform(0, static_cast<double>(q.size() - i)) >= static_cast<double>(wanted))
      continue;
    const double far = model.geometry.size / model.geometry.legs[i].lever;
    q[i] = (corner >> --wanted & 1) != 0 ? min(model.strokes[i].upper, start[i] + far)
                                         : max(model.strokes[i].lower, start[i] - far);
  }
  return q;
}

/// Where the platform gets to as its joints move straight towards a corner of their strokes.
Pose drive_to_corner(const WorkspaceModel& model, Pose pose, std::size_t corner) {
  const JointVector from = model.platform.ik(pose).q, to = corner_joints(model, from, corner);
  march(1 - 1e-8, 0.5, 1e-3, [&](double /*at*/, double next) {
    const JointVector q = from + next * (to - from);
    const PoseResult ahead = model.platform.fk(q, {.guess = pose});
    if (!ahead.solved() || CellBounds(model, Cell{ahead.pose}).obstacle()) return Step::fails;
    if (travel_to(model, pose, ahead.pose).distance < 1) return Step::unsure;
    pose = ahead.pose;
    return Step::passes;
  });
  return pose;
}

void put_best_first(std::vector<Descent>& descents) {
  std::sort(descents.begin(), descents.end(),
            [](const Descent& a, const Descent& b) { return a.cost < b.cost; });
}

}  // namespace

Search::Search(const WorkspaceModel& model, const Pose& start, int threads)
    : model_(model), start_(start) {
  const std::size_t freedoms = model.platform.freedoms().size();
  const bool redundant = model.platform.spec().legs.size() > freedoms;
  corners_.resize((redundant ? 4 : 1) << freedoms);
  for_each_chunk(corners_.size(), 1, {threads}, [&](std::size_t corner, std::size_t /*one*/) {
    corners_[corner] = drive_to_corner(model, start, corner);
  });
}

std::vector<Descent> Search::descend(const PoseCost& cost, std::size_t count,
                                     const Execution& execution) const {
  std::vector<Descent> corners, descents(count);
  for (const Pose& corner : corners_) corners.push_back({corner, cost(corner)});
  put_best_first(corners);
  for_each_chunk(count, 1, execution, [&](std::size_t index, std::size_t /*one*/) {
    Random random(index);
    const bool at_corner = index % 2 == 0 && index / 2 < corners.size();
    const Pose from = at_corner ? corners[index / 2].pose : wander(model_, start_, random);
    const double step = max(pose_distance(model_, from, start_) / 2, 1e-3 * model_.geometry.size);
    descents[index] = slide_down(model_, {from, cost(from)}, cost, step, 300, random);
  });
  put_best_first(descents);
  return descents;
}

Descent Search::refine(Descent best, const PoseCost& cost) const {
  Random random(1);
  for (int round = 0; round < 10; ++round) {
    const double before = best.cost;
    best = slide_down(model_, best, cost, 0.01 * model_.geometry.size, 2000, random);
    if (best.cost > 0.999 * before) break;
  }
  return best;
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
