// Help with whole tables of targets: rounded ones, and the choice of a motion's branch.
#include <algorithm>
#include <strutwork/arm/tracker.hpp>

#include "arm/goal.hpp"
#include "core/random.hpp"

namespace strutwork {
namespace {

bool has_no_solution(const Outcome& outcome) {
  return outcome.status == Status::unreachable || outcome.status == Status::bad_input ||
         outcome.status == Status::no_convergence;
}

}  // namespace

JointResult Arm::polish(const Pose& target, const JointResult& solution,
                        const IkOptions& options) const noexcept {
  constexpr int most_iterations = 12;
  const ArmGeometry& arm = model_->geometry;
  const std::optional<Goal> goal = make_goal(arm, target, {options.task});
  if (!goal || !solution.solved() || solution.residual <= goal->tolerance) return solution;
  const Attempt nearest(*model_, *goal,
                        {solution.ok() ? &arm.limits : &arm.no_limits, most_iterations},
                        solution.q.data());
  if (!(nearest.residual <= options.tolerance * goal->lever)) return solution;
  return solved_result(arm, nearest, solution.iterations + nearest.iterations);
}

JointVector better_start(const Arm& arm, std::span<const Pose> targets,
                         std::span<const Outcome> outcomes, const IkOptions& options) {
  constexpr int tries = 100;
  const auto fails = [](const Outcome& at) { return !at.ok() && !has_no_solution(at); };
  const std::size_t first = std::ranges::find_if(outcomes, &Outcome::ok) - outcomes.begin();
  std::size_t farthest =
      std::find_if(outcomes.begin() + first, outcomes.end(), fails) - outcomes.begin();

  const ArmGeometry& geometry = arm.model().geometry;
  Random random(1);
  JointVector best, start(arm.joint_count());
  for (int attempt = 0; attempt < tries && farthest < targets.size(); ++attempt) {
    for (int j = 0; j < start.size(); ++j) {
      const double reach = arm.is_rotary(j) ? 2 * pi : arm.size();
      start[j] = random.uniform(max(geometry.limits.lower[j], geometry.middle[j] - reach),
                                min(geometry.limits.upper[j], geometry.middle[j] + reach));
    }
    JointResult found =
        arm.refine(targets[first], {start.data(), start.data() + start.size()}, options);
    if (!found.ok()) continue;
    choose_turns(geometry, start.data(), found.q);
    ArmTracker tracker(arm, options, found.q);
    std::size_t row = first;
    while (row < targets.size() &&
           (has_no_solution(outcomes[row]) || tracker.update(targets[row]).ok())) {
      ++row;
    }
    if (row > farthest) farthest = row, best = found.q;
  }
  return best;
}

}  // namespace strutwork
