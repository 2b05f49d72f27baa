// Joint values from a search, from given starts, and in batches.
#include <algorithm>

#include "arm/goal.hpp"
#include "core/parallel.hpp"
#include "core/plain.hpp"

namespace strutwork {
namespace {

// Iterations of a search, summed over its lanes.
constexpr int full_budget = 16000;
constexpr int brief_budget = 1600;

/// The first solution that a search meets, or else its nearest miss.
Attempt search_for_one(const ArmModel& model, const Goal& goal, const JointBounds& bounds,
                       int budget, int& iterations) {
  std::optional<Attempt> found;
  Finisher finisher(model, goal, bounds, [&](const Attempt& attempt) {
    found = attempt;
    return true;
  });
  double nearest[max_joints];
  iterations += model.kernels->search(
      model.geometry, goal, {bearing_of(model.geometry, goal.frame), &bounds, budget, nearest},
      finisher);
  iterations += finisher.spent();
  if (found) return *found;
  const Attempt last(model, goal, {&bounds, descent_iterations}, nearest);
  iterations += last.iterations;
  const std::optional<Attempt>& miss = finisher.nearest_miss();
  return !last.converged && miss && miss->cost < last.cost ? *miss : last;
}

bool usable_starts(const ArmModel& model, std::span<const double> starts) {
  return !starts.empty() && starts.size() % model.joint_count() == 0 &&
         std::all_of(starts.begin(), starts.end(),
                     [](double value) { return abs(value) < largest_joint_value; });
}

/// Calls accept(result) on each solution that the starts lead to, until it returns true.
template <class Accept>
int follow_starts(const ArmModel& model, const Goal& goal, std::span<const double> starts,
                  const Accept& accept) {
  const ArmGeometry& arm = model.geometry;
  Finisher finisher(model, goal, arm.search_limits, [&](Attempt& attempt) {
    choose_turns(arm, arm.middle, attempt.q);
    const IkResult result = solved_result(arm, attempt, attempt.iterations);
    return result.ok() && accept(result);
  });
  const std::size_t rows = starts.size() / model.joint_count();
  const int iterations = model.kernels->search_from(arm, goal, starts.data(), rows, finisher);
  return iterations + finisher.spent();
}

}  // namespace

IkResult solve_anywhere(const ArmModel& model, const Goal& goal, const double* reference) noexcept {
  const ArmGeometry& arm = model.geometry;
  const bool too_far =
      !arm.has_slides && squared_norm(goal.frame.position) > square(arm.size + 2 * goal.tolerance);
  int iterations = 0;
  Attempt best = search_for_one(model, goal, arm.search_limits,
                                too_far ? brief_budget : full_budget, iterations);
  if (!best.converged && !too_far) {
    Attempt unlimited = search_for_one(model, goal, arm.no_limits, brief_budget, iterations);
    if (unlimited.converged) {
      choose_turns(arm, reference, unlimited.q);
      const Attempt pulled_in(model, goal, {&arm.search_limits, descent_iterations},
                              unlimited.q.data());
      iterations += pulled_in.iterations;
      best = pulled_in.converged ? pulled_in : unlimited;
    }
  }
  choose_turns(arm, reference, best.q);
  if (best.converged) return solved_result(arm, best, iterations);

  IkResult result = unsolved_result(
      model, too_far || best.settled ? Status::unreachable : Status::no_convergence);
  result.iterations = iterations;
  result.residual = best.residual;
  result.nearest_q = best.q;
  model.kernels->fk(arm, best.q.data(), pose_rows(&result.nearest_pose));
  return result;
}

IkResult Arm::ik(const Pose& target, const IkOptions& options) const noexcept {
  const std::optional<Goal> goal = make_goal(model_->geometry, target, options);
  if (!goal) return unsolved_result(*model_, Status::bad_input);
  return solve_anywhere(*model_, *goal, model_->geometry.middle);
}

JointResult Arm::refine(const Pose& target, std::span<const double> starts,
                        const IkOptions& options) const noexcept {
  const std::optional<Goal> goal = make_goal(model_->geometry, target, options);
  if (!goal || !usable_starts(*model_, starts)) return unsolved_result(*model_, Status::bad_input);
  JointResult result = unsolved_result(*model_, Status::no_convergence);
  const int iterations = follow_starts(*model_, *goal, starts, [&](const JointResult& solution) {
    result = solution;
    return true;
  });
  if (!result.ok()) result.iterations = iterations;
  return result;
}

int Arm::refine_all(const Pose& target, std::span<const double> starts,
                    std::span<JointResult> solutions, const IkOptions& options) const noexcept {
  const std::optional<Goal> goal = make_goal(model_->geometry, target, options);
  if (!goal || !usable_starts(*model_, starts) || solutions.empty()) return 0;
  // At a singularity, joint values are fixed only to about the root of the tolerance.
  const double same = 10 * sqrt(options.tolerance);
  int count = 0;
  follow_starts(*model_, *goal, starts, [&](const JointResult& solution) {
    const auto is_same = [&](const JointResult& other) {
      return joint_gap(model_->geometry, *goal, solution.q, other.q).norm() < same;
    };
    if (std::none_of(solutions.begin(), solutions.begin() + count, is_same)) {
      solutions[count++] = solution;
    }
    return count == std::ssize(solutions);
  });
  return count;
}

void Arm::ik(std::span<const Pose> targets, std::span<double> q, std::span<Outcome> outcomes,
             const IkOptions& options, const Execution& execution, std::span<const double> guesses,
             std::span<double> nearest_q) const {
  const std::size_t joints = joint_count(), rows = targets.size();
  require_size("q", q.size(), rows * joints);
  require_size("outcomes", outcomes.size(), rows);
  if (guesses.size() != joints && !guesses.empty())
    require_size("guesses", guesses.size(), q.size());
  if (!nearest_q.empty()) require_size("nearest_q", nearest_q.size(), q.size());
  const std::size_t guess_stride = guesses.size() > joints ? joints : 0;

  for_each_chunk(rows, default_chunk / 8, execution, [&](std::size_t first, std::size_t count) {
    for (std::size_t row = first; row < first + count; ++row) {
      const Eigen::Map<const Eigen::VectorXd> guess(guesses.data() + row * guess_stride,
                                                    guesses.empty() ? 0 : joint_count());
      const IkResult result = ik(targets[row], guess, options);
      outcomes[row] = static_cast<const Outcome&>(result);
      std::copy_n(result.q.data(), joints, &q[row * joints]);
      if (nearest_q.empty()) continue;
      const JointVector& nearest = result.nearest_q.size() > 0 ? result.nearest_q : result.q;
      std::copy_n(nearest.data(), joints, &nearest_q[row * joints]);
    }
  });
}

}  // namespace strutwork
