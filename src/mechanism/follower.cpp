#include "mechanism/follower.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "core/plain.hpp"
#include "mechanism/drives.hpp"

namespace strutwork {
namespace {

// Steps are measured in radians, or as a share of the size.
constexpr double converged_step = 1e-11;
constexpr double rounding_step = 1e-8;  ///< What rounding error may come to near a singularity.
constexpr double longest_stride = 0.5;
constexpr double shortest_stride = 1e-6;
/// A longer stride keeps its pivots' signs, or it could leap a hole in the workspace and land on
/// another assembly. A shorter one may pass where two ways cross, as in a flat parallelogram.
constexpr double crossing_stride = 0.02;
constexpr double contraction = 0.35;  ///< The most that a step may be of the one before.
constexpr int max_corrections = 30;
constexpr int max_strides = 250;
constexpr int max_detours = 24;

}  // namespace

Follower::Follower(const MechanismModel& model, std::span<const int> freedoms)
    : chart_(model, freedoms.empty() ? model.spec.freedoms
                                     : std::vector(freedoms.begin(), freedoms.end())),
      now_{model.home, chart_.work().qd, chart_.work().qdd},
      before_(now_),
      foothold_(model.home),
      waypoint_(model.home) {}

void Follower::reset() noexcept {
  chart_.forget_plans();
  chart_.edit_q() = chart_.model().home;
  keep();
}

void Follower::keep() noexcept {
  std::swap(before_, now_);
  now_.q = chart_.work().q;
  std::fill(now_.qd.begin(), now_.qd.end(), 0.0);
  std::fill(now_.qdd.begin(), now_.qdd.end(), 0.0);
  before_moves_ = std::exchange(now_moves_, false);
  interval_ = std::exchange(elapsed_, 0);
  at_kept_ = true;
}

void Follower::keep_rates() noexcept {
  now_.qd = chart_.work().qd;
  now_.qdd = chart_.work().qdd;
  now_moves_ = true;
}

void Follower::go_back() noexcept {
  if (!at_kept_) chart_.edit_q() = now_.q;
  at_kept_ = true;
}

void Follower::recall() noexcept {
  go_back();
  chart_.place();
  chart_.work().qd = now_.qd;
  chart_.work().qdd = now_.qdd;
  chart_.model().kernels->move(chart_.linkage(), chart_.work());
}

bool Follower::recall(Given given) noexcept {
  recall();
  chart_.choose(given);
  return chart_.linearize(chart_.here());
}

bool Follower::within_ranges() noexcept {
  const Linkage& linkage = chart_.linkage();
  bool within = true;
  for (int j = 0; j < linkage.joints; ++j) {
    const Range& range = chart_.model().ranges[j];
    const double q = chart_.work().q[j];
    within &= max(range.lower - q, q - range.upper) * linkage.joint_weights[j] < 1e-9;
  }
  return within;
}

bool Follower::correct(const ChartGoal& goal, double limit, bool keep_coordinates) noexcept {
  at_kept_ = false;
  limit = std::max(limit, rounding_step);
  for (int i = 0; i < max_corrections && chart_.linearize(goal, keep_coordinates); ++i) {
    ++iterations_;
    const double length = chart_.step_length();
    if (length < (length < limit ? converged_step : rounding_step)) {
      chart_.polish();
      return true;
    }
    if (!(length < limit)) return false;
    chart_.take_step(1);
    limit = contraction * length;
  }
  return false;
}

/// Adds whole turns to the drives, which moves nothing, so that each is nearest its goal.
void Follower::take_short_way(const ChartGoal& goal) noexcept {
  const MechanismModel& model = chart_.model();
  for (int i = 0; i < goal.q.size(); ++i) {
    double& q = chart_.work().q[model.drives[i]];
    if (model.periodic[model.drives[i]] && std::abs(q - goal.q[i]) > pi) {
      q = nearest_turn(q, goal.q[i]);
    }
  }
}

/// Integrates the cubic that matches the last two samples' speeds and accelerations. On a smooth
/// motion that lands so near the goal that one pass over the tree is enough.
bool Follower::extrapolate(const ChartGoal& goal) noexcept {
  const double h = elapsed_, back = interval_;
  const bool has_past = before_moves_ && back > 0.25 * h;
  const double r = has_past ? h / back : 0;
  const double speed_gain = h * r * r * (1 + r / 2), change_gain = h * h * r * (1.0 / 3 + r / 4);
  // An idle freedom's speed follows a rule of its own, not its acceleration.
  const bool trust_qdd = chart_.plan().free == 0;

  std::vector<double>& q = chart_.edit_q();
  at_kept_ = false;
  double length = 0;
  for (int j = 0; j < chart_.linkage().joints; ++j) {
    const double qd = now_.qd[j], qdd = now_.qdd[j];
    const double change = trust_qdd ? h * (qd + h / 2 * qdd) +
                                          speed_gain * (before_.qd[j] - qd + back * qdd) +
                                          change_gain * (before_.qdd[j] - qdd)
                                    : h * (qd + r / 2 * (qd - before_.qd[j]));
    q[j] = now_.q[j] + change;
    length = max(length, std::abs(change) * chart_.linkage().joint_weights[j]);
  }
  take_short_way(goal);
  // A pivot that changed sign could mean a jump past a dead point, so the plan must hold.
  return length < longest_stride && correct(goal, contraction * length, true) &&
         verify() == Status::ok;
}

bool Follower::predict(const ChartGoal& goal) noexcept {
  if (!now_moves_ || !(elapsed_ > 0)) return false;
  if (extrapolate(goal)) return true;
  // The plan may only have worn out, and walking would leave the idle freedoms behind.
  chart_.drop_plan();
  return recall(chart_.given()) && extrapolate(goal);
}

/// Moves a chart that is linearized for `goal` up to `reach` towards it, or not at all.
bool Follower::stride_to(const ChartGoal& goal, double reach) noexcept {
  const double remaining = chart_.step_length();
  const double fraction = remaining <= reach ? 1 : reach / remaining;
  const ChartGoal next = remaining <= reach ? goal : chart_.part_way(fraction);
  foothold_ = chart_.work().q;
  chart_.take_step(fraction);
  const double length = fraction * remaining;
  if (correct(next, contraction * length, length > crossing_stride)) return true;
  if (!chart_.factored()) chart_.drop_plan();
  chart_.edit_q() = foothold_;
  return false;
}

/// Follows the straight way to the goal, in strides that shorten where it bends.
Status Follower::walk(const ChartGoal& goal, double shortest) noexcept {
  const bool open_tree = chart_.linkage().closures.size() == 1 && chart_.given() == Given::drives;
  double reach = open_tree ? infinity : longest_stride;
  for (int stride = 0; stride < max_strides; ++stride) {
    if (!chart_.linearize(goal)) return Status::singular;
    if (reach < shortest) {
      return chart_.given_gap() < shortest_stride ? Status::singular : Status::unreachable;
    }
    const double remaining = chart_.step_length();
    if (!stride_to(goal, reach)) {
      reach = std::min(reach, remaining) / 3;
    } else if (remaining <= reach) {
      return verify();
    } else {
      reach = std::min(1.5 * reach, longest_stride);
    }
  }
  return Status::no_convergence;
}

/// The straight way may cross a hole in the workspace. This feels its way round, by turns towards a
/// point off to one side and towards the goal. It keeps well clear of singularities.
bool Follower::find_detour(const ChartGoal& goal) noexcept {
  const Linkage& linkage = chart_.linkage();
  std::minstd_rand random(1);
  const auto offset = [&](int row) {
    return std::uniform_real_distribution(-1.5, 1.5)(random) / linkage.row_weights[row];
  };
  for (int attempt = 0; attempt < max_detours; ++attempt) {
    chart_.edit_q() = attempt % 6 == 0 ? now_.q : waypoint_;
    if (attempt > 0) take_short_way(goal);
    ChartGoal side = attempt % 3 == 2 ? chart_.here() : goal;
    Vector6 shift;
    for (int k = 0; k < 6; ++k) shift[k] = offset(linkage.task_row + k);
    side.pose = displaced(side.pose, shift);
    for (int i = 0; i < side.q.size(); ++i) {
      side.q[i] += offset(linkage.joint_row + chart_.model().drives[i]);
    }
    walk(side, 0.1);
    waypoint_ = chart_.work().q;
    if (walk(goal, 0.003) == Status::ok) return true;
  }
  return false;
}

/// Newton's method met only the independent rows. The others must hold too.
Status Follower::verify() const noexcept {
  if (!(chart_.closing_gap() < closure_tolerance)) return Status::no_convergence;
  return chart_.given_gap() < closure_tolerance + allowance_ ? Status::ok : chart_.disagreement();
}

Outcome Follower::reach(Given given, const ChartGoal& goal) noexcept {
  const auto gap = [&] {
    return max(chart_.closing_gap(), chart_.given_gap()) * chart_.model().size;
  };
  iterations_ = 0;
  chart_.choose(given);
  Outcome outcome{Status::ok};
  if (!predict(goal)) {
    go_back();
    at_kept_ = false;
    take_short_way(goal);
    outcome.status = walk(goal, shortest_stride);
  }
  outcome.residual = gap();
  if (!outcome.ok() && find_detour(goal)) outcome = {.status = Status::ok, .residual = gap()};
  outcome.iterations = iterations_;
  if (outcome.ok() && !within_ranges()) outcome.status = Status::out_of_range;
  return outcome;
}

Outcome Follower::reach(const Pose& pose) noexcept {
  if (!chart_.model().spec.task || !is_usable(plain(pose))) return {Status::bad_input};
  return reach(Given::task, {{pose.position, pose.orientation.normalized()}});
}

Outcome Follower::reach(const Joints& q) noexcept {
  if (!places_drives(chart_.model(), q)) return {Status::bad_input};
  return reach(Given::drives, {{}, q});
}

}  // namespace strutwork
