// Forward dynamics over time.
#include <strutwork/mechanism/simulator.hpp>

#include "io/solve/mechanism_tables.hpp"
#include "motion.hpp"

namespace strutwork::python {
namespace {

bool has_pose(const AnyRobot& robot) {
  const auto* mechanism = std::get_if<Mechanism>(&robot.file.robot);
  return !mechanism || mechanism->spec().task;
}

void require_pose(const AnyRobot& robot) {
  if (!has_pose(robot)) require_task(std::get<Mechanism>(robot.file.robot), robot.layout);
}

/// One state: a pose and its velocity, or joint values and their speeds, or nothing for home.
MotionInput read_state(const AnyRobot& robot, const MotionArguments& given) {
  MotionInput state(robot, given);
  if (!state.extent.single) throw Error("the starting state must be one sample");
  if (state.poses || state.q || state.velocity || state.qd) state.complete_rates(robot);
  if (state.poses) require_pose(robot);
  return state;
}

Result robot_simulate(const AnyRobot& self, const ArrayLike& t, const ArrayLike& tau,
                      const PoseLike& pose, const ArrayLike& velocity, const ArrayLike& q,
                      const ArrayLike& qd, const ArrayLike& wrench, const ProgressLike& progress) {
  const MotionInput start =
      read_state(self, {.pose = pose, .velocity = velocity, .q = q, .qd = qd});
  const MotionInput load(self, {.t = t, .tau = tau, .wrench = wrench});
  if (load.wrench) require_pose(self);
  MotionRows rows{start.table_rows(), load.wrench.to_vector<Vector6>()};
  rows.count = load.extent.count;
  rows.t = load.t.to_vector();
  rows.tau = load.tau.to_vector();

  ResultRows motion;
  Run("simulate", 1, progress)([&](const Execution& execution) {
    motion = simulate(self.file.robot, rows, execution.progress);
  });
  motion.t.clear();
  if (!has_pose(self)) {
    motion.poses.clear();
    motion.velocity.clear();
    motion.acceleration.clear();
  }
  Result result(load.extent);
  std::ranges::copy(motion.outcomes, result.outcomes().begin());
  for (const Samples& field : to_samples(motion, self.joint_count())) result.add(field);
  return result;
}

struct PySimulator {
  Simulator simulator;
  AnyRobot robot;
};

PySimulator robot_simulator(const AnyRobot& self, const PoseLike& pose, const ArrayLike& velocity,
                            const ArrayLike& q, const ArrayLike& qd) {
  const MotionInput state =
      read_state(self, {.pose = pose, .velocity = velocity, .q = q, .qd = qd});
  Simulator simulator(to_mechanism(self.file.robot));
  if (state.poses)
    require_solved_start(simulator.start(state.poses.at<Pose>(0), state.velocity.vector6(0)));
  if (state.q) require_solved_start(simulator.start(state.q.vector(0), state.qd.vector(0)));
  return {std::move(simulator), self};
}

Result simulator_advance(PySimulator& self, double seconds, const ArrayLike& tau,
                         const ArrayLike& wrench) {
  if (!wrench.is_none()) require_pose(self.robot);
  const Load load{self.robot.read_one_joints("tau", tau),
                  Samples::read("wrench", wrench, 6).only_one().vector6(0)};
  if (!std::isfinite(seconds) || seconds < 0) throw Error("seconds must be 0 or more");
  const MotionState state = self.simulator.advance(seconds, load, load);

  Result result(Extent{});
  result.outcomes()[0] = state;
  const auto add = [&](const char* name, const auto& values) {
    result.add(name, values.size()).vector(0) = values;
  };
  if (has_pose(self.robot)) {
    result.add_poses().at<Pose>(0) = state.pose;
    add("velocity", state.velocity);
    add("acceleration", state.acceleration);
  }
  add("q", state.q);
  add("qd", state.qd);
  add("qdd", state.qdd);
  return result;
}

}  // namespace

void bind_simulation(nb::module_& module, RobotClasses& classes) {
  nb::class_<PySimulator>(module, "Simulator", "Simulates step by step, as under a controller.")
      .def("advance", simulator_advance, "seconds"_a, "tau"_a, nb::kw_only(), optional("wrench"),
           "The state after `seconds` of a constant load. A step that fails changes nothing.")
      .def_prop_ro(
          "energy", [](PySimulator& self) { return self.simulator.energy(); },
          "Kinetic plus potential, in joules.")
      .def("__repr__", [](const PySimulator& self) {
        return "<Simulator of " + std::to_string(self.robot.joint_count()) + " joints>";
      });
  classes.any
      .def("simulate", robot_simulate, "t"_a, "tau"_a, nb::kw_only(), optional("pose"),
           optional("velocity"), optional("q"), optional("qd"), optional("wrench"),
           progress_argument(),
           "The motion at the times `t` under the drive forces `tau`, which change evenly between "
           "them.\n\nIt starts at one `pose` and `velocity`, or one `q` and `qd`; by default at "
           "home, at rest. After a row that fails, all do.")
      .def("simulator", robot_simulator, nb::kw_only(), optional("pose"), optional("velocity"),
           optional("q"), optional("qd"), "A simulator that starts as simulate() does.");
}

}  // namespace strutwork::python
