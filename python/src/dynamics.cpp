// Inverse dynamics and mass matrices.
#include "motion.hpp"

namespace strutwork::python {
namespace {

RowDynamics dynamics_of(const AnyRobot& robot, const DynamicsSettings& settings) {
  return std::visit([&](const auto& model) { return row_dynamics(model, settings); },
                    robot.file.robot);
}

ForceRows add_force_fields(Result& result, int joints) {
  const auto add = [&](const char* name) { return result.add(name, joints).as(); };
  return {result.outcomes(), add("tau"), add("q"), add("qd"), add("qdd")};
}

/// A platform's own calls read the arrays where they are.
void solve_platform_forces(const PlatformDynamics& dynamics, const MotionInput& motion,
                           const ForceRows& rows, const Run& run) {
  if (motion.extent.single) return dynamics.inverse(motion.samples(), rows);
  run([&](const Execution& execution) { dynamics.inverse(motion.samples(), rows, execution); });
}

Result solve_forces(AnyRobot& robot, const MotionInput& motion, bool track,
                    const DynamicsExtras& extras, const Run& run) {
  Result result(motion.extent);
  const ForceRows rows = add_force_fields(result, robot.joint_count());
  const bool plain = !track && !extras.passive && !extras.mass_matrix && !extras.reactions;
  if (plain && motion.poses && std::holds_alternative<Platform>(robot.file.robot)) {
    solve_platform_forces(robot.platform_dynamics(), motion, rows, run);
  } else if (plain && motion.extent.single) {
    robot.single_dynamics().solve(motion.motion_rows(), rows, {});
  } else {
    run([&](const Execution& execution) {
      const RowDynamics dynamics =
          dynamics_of(robot, {robot.layout, track, execution, extras, static_cast<bool>(motion.q)});
      dynamics.solve(motion.motion_rows(), rows, result.add_extras(dynamics.extra).as());
    });
  }
  if (!plain) {
    for (std::size_t row = 0; row < motion.extent.count; ++row) result.blank_if_unsolved(row);
  }
  return result;
}

Result robot_dynamics(AnyRobot& self, const PoseLike& pose, const ArrayLike& velocity,
                      const ArrayLike& acceleration, const ArrayLike& q, const ArrayLike& qd,
                      const ArrayLike& qdd, const ArrayLike& wrench, const ArrayLike& t,
                      std::optional<bool> track, bool passive, bool reactions,
                      std::optional<int> threads, const ProgressLike& progress) {
  const Run run("dynamics", threads, progress);
  MotionInput motion(self, {t, pose, velocity, acceleration, q, qd, qdd, Py_None, wrench}, run);
  motion.complete_rates(self);
  return solve_forces(self, motion, track.value_or(!t.is_none()),
                      {.passive = passive, .reactions = reactions}, run);
}

Array robot_mass_matrix(AnyRobot& self, const PoseLike& pose, const ArrayLike& q) {
  MotionInput motion(self, {.pose = pose, .q = q});
  motion.complete_rates(self);
  const Samples entries =
      solve_forces(self, motion, false, {.mass_matrix = true}, {}).field("extras");
  const auto side = static_cast<std::size_t>(std::lround(std::sqrt(entries.shape().size())));
  return Samples::copy("mass", entries.as(), motion.extent, {side, side}).array();
}

Result platform_forward(PyPlatform& self, const PoseLike& pose, const ArrayLike& velocity,
                        const ArrayLike& tau, const ArrayLike& wrench) {
  const MotionInput in(self, {.pose = pose, .velocity = velocity, .tau = tau, .wrench = wrench});
  const PlatformDynamics& dynamics = self.platform_dynamics();
  Result result(in.extent);
  const Samples acceleration = result.add("acceleration", 6);
  Run().each(in.extent, [&](std::size_t row) {
    const PoseRates rates = dynamics.forward(in.poses.at<Pose>(row), in.velocity.vector6(row),
                                             in.tau.vector(row), in.wrench.vector6(row));
    result.outcomes()[row] = {rates.status};
    acceleration.at<Vector6>(row) = rates.acceleration;
    result.blank_if_unsolved(row);
  });
  return result;
}

}  // namespace

const PlatformDynamics& AnyRobot::platform_dynamics() {
  return platform_dynamics_ ? *platform_dynamics_
                            : platform_dynamics_.emplace(std::get<Platform>(file.robot));
}

const RowDynamics& AnyRobot::single_dynamics() {
  return single_dynamics_ ? *single_dynamics_
                          : single_dynamics_.emplace(dynamics_of(*this, {layout, false, {1}}));
}

void bind_dynamics(RobotClasses& classes) {
  classes.any
      .def("dynamics", robot_dynamics, optional("pose"), optional("velocity"),
           optional("acceleration"), nb::kw_only(), optional("q"), optional("qd"), optional("qdd"),
           optional("wrench"), optional("t"), optional("track"), "passive"_a = false,
           "reactions"_a = false, threads_argument(), progress_argument(),
           "The drive forces `tau` of a motion, with `q`, `qd` and `qdd`.\n\n"
           "Give it as poses or as joint values. Rates that are left out are found from the times "
           "`t`, or else are 0. `wrench` is what the surroundings apply, in base axes. With "
           "`track`, the default if there is a `t`, each row continues from the last. `passive` "
           "and `reactions` fill the result's `extras`.")
      .def("mass_matrix", robot_mass_matrix, optional("pose"), nb::kw_only(), optional("q"),
           "The mass matrix of each sample: in a platform's freedoms, in an arm's joints, and for "
           "a mechanism in the coordinates that are given. It is NaN where dynamics() fails.");
  classes.platform.def("forward_dynamics", platform_forward, "pose"_a, "velocity"_a, "tau"_a,
                       nb::kw_only(), optional("wrench"),
                       "The `acceleration` that the drive forces `tau` give.");
}

}  // namespace strutwork::python
