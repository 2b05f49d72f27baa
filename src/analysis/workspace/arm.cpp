#include <algorithm>
#include <strutwork/analysis/arm_workspace.hpp>

#include "analysis/products.hpp"
#include "analysis/workspace/effort.hpp"
#include "analysis/workspace/lattice.hpp"
#include "core/random.hpp"
#include "core/scalar.hpp"

namespace strutwork {
namespace {

constexpr Task position_only{.aim = Aim::none};

using JointScore = std::function<double(const JointVector&)>;

/// Random joint values within an arm's ranges, and searches that start from the best of them.
class JointSamples {
 public:
  JointSamples(const Arm& arm, const SearchOptions& options) {
    for (int i = 0; i < arm.joint_count(); ++i) {
      const Range& range = ranges_.emplace_back(arm.joint(i).range);
      const double width = range.upper - range.lower;
      if (width == infinity && !arm.is_rotary(i)) {
        throw Error("joint " + std::to_string(i + 1) +
                    " slides and has no range, so the workspace is unbounded");
      }
      const double first = max(range.lower, min(-pi, range.upper - 2 * pi));
      drawn_.push_back(width == infinity ? Range{first, first + 2 * pi} : range);
    }
    Random random(1);
    samples_.resize(scaled_by_effort(4000, options), JointVector(arm.joint_count()));
    for (JointVector& q : samples_) {
      for (int i = 0; i < q.size(); ++i) q[i] = random.uniform(drawn_[i].lower, drawn_[i].upper);
      tips_.push_back(arm.fk(q).pose.position);
    }
  }

  const std::vector<JointVector>& all() const { return samples_; }

  const std::vector<Vector3>& tips() const { return tips_; }

  /// Rows of joint values: from each of several groups, the sample whose tip is nearest `target`.
  std::vector<double> near(const Vector3& target) const {
    constexpr std::size_t groups = 16;
    const auto size = static_cast<std::ptrdiff_t>(tips_.size() / groups);
    std::vector<double> rows;
    for (auto first = tips_.begin(); tips_.end() - first >= size; first += size) {
      auto nearest = first;
      double least = infinity;
      for (auto tip = first; tip != first + size; ++tip) {
        if (const double gap = (*tip - target).squaredNorm(); gap < least) {
          least = gap;
          nearest = tip;
        }
      }
      const JointVector& q = samples_[nearest - tips_.begin()];
      rows.insert(rows.end(), q.begin(), q.end());
    }
    return rows;
  }

  /// Climbs from the best sample of each of several groups.
  ArmExtreme maximise(const JointScore& score) const {
    constexpr std::size_t groups = 8;
    ArmExtreme best{-infinity};
    for (std::size_t group = 0; group < groups; ++group) {
      ArmExtreme local{-infinity};
      for (std::size_t i = group; i < samples_.size(); i += groups)
        improve(local, samples_[i], score);
      climb(local, score);
      if (local.value > best.value) best = local;
    }
    return best;
  }

 private:
  static bool improve(ArmExtreme& best, const JointVector& q, const JointScore& score) {
    const double value = score(q);
    if (!(value > best.value)) return false;
    best = {value, q};
    return true;
  }

  /// A pattern search, one joint at a time.
  void climb(ArmExtreme& best, const JointScore& score) const {
    double step = 0.05;
    for (int round = 0; round < 200 && step > 1e-8; ++round) {
      bool improved = false;
      for (int i = 0; i < best.q.size(); ++i) {
        for (const double move : {-step, step}) {
          JointVector q = best.q;
          q[i] = std::clamp(q[i] + move * (drawn_[i].upper - drawn_[i].lower), ranges_[i].lower,
                            ranges_[i].upper);
          improved = improve(best, q, score) || improved;
        }
      }
      if (!improved) step /= 2;
    }
  }

  std::vector<Range> ranges_, drawn_;
  std::vector<JointVector> samples_;
  std::vector<Vector3> tips_;
};

/// The product of the first `rank` singular values of the Jacobian, whose others are always 0. Its
/// square is then a symmetric function of the eigenvalues of J·Jᵀ, which Newton's identities give.
double manipulability(const Arm& arm, const JointVector& q, const Task& task, int rank) {
  const ArmJacobian jacobian = arm.jacobian(q);
  Matrix6 gram = Matrix6::Zero();
  for (int i = 0; i < q.size(); ++i) {
    Vector6 column;
    for (int k = 0; k < 3; ++k) {
      column[k] = jacobian(k, i) / (arm.is_rotary(i) ? arm.size() : 1);
      column[3 + k] = task.aim == Aim::none ? 0 : jacobian(3 + k, i);
    }
    add_outer(gram, column, 1);
  }
  Matrix6 term = Matrix6::Zero();
  double symmetric = 1;
  for (int k = 1; k <= rank; ++k) {
    for (int j = 0; j < 6; ++j) {
      term(j, j) -= symmetric;
      term.col(j) = times(gram, -Vector6(term.col(j)));
    }
    symmetric = term.trace() / k;
  }
  return sqrt(max(symmetric, 0.0));
}

/// Axes whose first two span the plane of the tip's positions, if these lie in one.
std::optional<Matrix3> plane_of(const Arm& arm, const JointSamples& samples, const Vector3& seed) {
  Matrix3 axes = Matrix3::Zero();
  for (int k = 0; k < 3; ++k) {
    Vector3 farthest = Vector3::Zero();
    for (const Vector3& tip : samples.tips()) {
      Vector3 outside = tip - seed;
      for (int j = 0; j < k; ++j) outside -= axes.col(j) * outside.dot(axes.col(j));
      if (outside.norm() > farthest.norm()) farthest = outside;
    }
    if (k == 2 && farthest.norm() > 1e-7 * arm.size()) return std::nullopt;
    axes.col(k) = farthest.normalized();
  }
  return axes;
}

/// The tip's positions, unless they form only a curve or a curved surface. The set refers to the
/// arguments.
std::optional<PositionSet> tip_positions(const Arm& arm, const JointSamples& samples) {
  PositionSet set{.seed = samples.tips().front(),
                  .more_seeds = {samples.tips().begin(), samples.tips().begin() + 64},
                  .dimensions = arm.freedoms(position_only),
                  .size = arm.size()};
  if (set.dimensions < 3) {
    const std::optional<Matrix3> plane = plane_of(arm, samples, set.seed);
    if (set.dimensions < 2 || !plane) return std::nullopt;
    set.axes = *plane;
  }
  // The joints' ranges are connected, so any position that they reach counts.
  set.move = [&arm, &samples](const Vector3& /*from*/, const Vector3& to) {
    const bool reaches = arm.refine({to}, samples.near(to), {position_only, 1e-6}).ok();
    return reaches ? Move::arrives : Move::outside;
  };
  return set;
}

}  // namespace

ArmWorkspace summarize_workspace(const Arm& arm, const SearchOptions& options) {
  const JointSamples samples(arm, options);
  const auto tip = [&](const JointVector& q) { return arm.fk(q).pose.position; };
  ArmWorkspace summary;
  summary.reach = samples.maximise([&](const JointVector& q) { return tip(q).norm(); });
  summary.radial_reach =
      samples.maximise([&](const JointVector& q) { return tip(q).head<2>().norm(); });
  for (int k = 0; k < 3; ++k) {
    summary.lower[k] = -samples.maximise([&](const JointVector& q) { return -tip(q)[k]; }).value;
    summary.upper[k] = samples.maximise([&](const JointVector& q) { return tip(q)[k]; }).value;
  }

  const Task task = arm.joint_count() <= 3 ? position_only : Task();
  const JointScore score = [&, rank = arm.freedoms(task)](const JointVector& q) {
    return manipulability(arm, q, task, rank);
  };
  summary.best_manipulability = samples.maximise(score);
  for (const JointVector& q : samples.all()) {
    summary.mean_manipulability += score(q) / static_cast<double>(samples.all().size());
  }

  if (const std::optional<PositionSet> set = tip_positions(arm, samples)) {
    summary.volume =
        LatticeSample(*set, scaled_by_effort(1500, options), options.execution).volume();
  }
  return summary;
}

Boundary workspace_boundary(const Arm& arm, const SearchOptions& options) {
  const JointSamples samples(arm, options);
  const std::optional<PositionSet> set = tip_positions(arm, samples);
  return set ? outline_of(*set, scaled_by_effort(3000, options), options.execution) : Boundary();
}

}  // namespace strutwork
