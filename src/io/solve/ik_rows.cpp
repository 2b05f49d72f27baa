#include "io/solve/ik_rows.hpp"

#include <strutwork/arm/tracker.hpp>

namespace strutwork {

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

IkRows ik_rows(const Arm& arm, const IkOptions& options, const JointVector& guess, bool motion,
               const Execution& execution) {
  if (motion) {
    return [tracker = ArmTracker(arm, options, guess)](auto... rows) mutable {
      tracker.update(rows...);
    };
  }
  return [=](auto... rows) {
    arm.ik(rows..., options, execution, {guess.data(), guess.data() + guess.size()});
  };
}

}  // namespace strutwork
