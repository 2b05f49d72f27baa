#include "io/solve/ik_rows.hpp"

#include <strutwork/arm/tracker.hpp>

#include "core/parallel.hpp"

namespace strutwork {
namespace {

IkRows arm_rows(const Arm& arm, const IkOptions& options, const JointVector& guess, bool motion,
                const Execution& execution) {
  if (!motion) {
    return [=](auto... rows) {
      arm.ik(rows..., options, execution, {guess.data(), guess.data() + guess.size()});
    };
  }
  return [=, tracker = ArmTracker(arm, options, guess)](auto poses, auto q, auto outcomes) mutable {
    const bool may_choose = tracker.q().size() == 0;
    tracker.update(poses, q, outcomes);
    const JointVector start =
        may_choose ? better_start(arm, poses, outcomes, options) : JointVector();
    if (start.size() == 0) return;
    tracker = ArmTracker(arm, options, start);
    tracker.update(poses, q, outcomes);
  };
}

}  // namespace

IkRows ik_rows(const Platform& platform, const JointVector& guess, bool motion,
               const Execution& execution) {
  const auto turns = [](const Leg& leg) { return std::holds_alternative<Crank>(leg.type); };
  if (std::ranges::none_of(platform.spec().legs, turns) || (!motion && guess.size() == 0)) {
    return [=](auto... rows) { platform.ik(rows..., execution); };
  }
  // Row by row, for the turns of the cranks nearest the guess or the last solved row.
  return [platform, motion, near = guess](auto poses, auto q, auto outcomes) mutable {
    for (std::size_t row = 0; row < poses.size(); ++row) {
      const JointResult result =
          near.size() > 0 ? platform.ik(poses[row], near) : platform.ik(poses[row]);
      outcomes[row] = result;
      std::ranges::copy(result.q, &q[row * platform.joint_count()]);
      if (motion && result.solved()) near = result.q;
    }
  };
}

IkRows ik_rows(const Arm& arm, IkOptions options, const JointVector& guess, bool motion,
               const Execution& execution, const Rounding& rounding) {
  const double miss = rounding.pose_error(arm.size()) * std::max(arm.size(), 1.0);
  if (miss <= options.tolerance || arm.freedoms(options.task) == options.task.coordinates()) {
    return arm_rows(arm, options, guess, motion, execution);
  }
  options.tolerance = std::min(miss, 0.01);
  return [=, solve = arm_rows(arm, options, guess, motion, execution)](auto poses, auto q,
                                                                       auto outcomes) {
    solve(poses, q, outcomes);
    for_each_row(poses.size(), execution, [&](std::size_t row) {
      Eigen::Map<Eigen::VectorXd> values(&q[row * arm.joint_count()], arm.joint_count());
      const JointResult polished = arm.polish(poses[row], {outcomes[row], values}, options);
      outcomes[row] = polished;
      values = polished.q;
    });
  };
}

}  // namespace strutwork
