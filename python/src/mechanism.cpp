// A general mechanism's kinematics.
#include <strutwork/mechanism/solver.hpp>

#include "io/solve/mechanism_tables.hpp"
#include "robot.hpp"

namespace strutwork::python {
namespace {

/// A solver, and how it goes through a call's samples.
struct MechanismCall {
  const PyMechanism& robot;
  MechanismSolver& solver;
  bool track;
  bool passive;
  Run run;

  /// Calls step(solver, row) for each row, and adds the passive joints.
  template <class Step>
  void solve(Result& result, const Step& step) const {
    const PassiveJoints others(robot.model(), passive);
    const Samples extras = result.add_extras(others.columns());
    const auto solve_row = [&](MechanismSolver& own, std::size_t row) {
      step(own, row);
      others.put(own.configuration(), extras.row(row));
      result.blank_if_unsolved(row);
    };
    if (result.extent().single) return solve_row(solver, 0);
    run([&](const Execution& execution) {
      solver.for_each(result.extent().count, track, solve_row, execution);
    });
  }

  Result fk(nb::handle joints, nb::handle qd, nb::handle qdd) const {
    require_drives(robot.model());
    if (!passive || !qd.is_none()) require_task(robot.model(), {});
    const Samples q = robot.read_joints("q", joints);
    const RateSamples given = RateSamples::of_joints(qd, qdd, robot.joint_count());
    Result result(common_extent({q, given.speed, given.acceleration}));
    const Samples poses = robot.model().spec().task ? result.add_poses() : Samples();
    const RateSamples rates = given.add_pose_fields(result);
    solve(result, [&](MechanismSolver& own, std::size_t row) {
      const PoseResult solved = own.fk(q.vector(row));
      result.outcomes()[row] = solved;
      if (poses) poses.at<Pose>(row) = solved.pose;
      if (!solved.solved() || !rates.speed) return;
      rates.put(result, row,
                own.pose_rates(given.speed.vector(row), given.acceleration.vector(row)));
    });
    return result;
  }

  Result ik(const Samples& poses, nb::handle velocity, nb::handle acceleration) const {
    const RateSamples given = RateSamples::of_poses(velocity, acceleration);
    Result result(common_extent({poses, given.speed, given.acceleration}));
    const Samples q = result.add("q", robot.joint_count());
    const RateSamples rates = given.add_joint_fields(result, robot.joint_count());
    solve(result, [&](MechanismSolver& own, std::size_t row) {
      const JointResult solved = own.ik(poses.at<Pose>(row));
      result.outcomes()[row] = solved;
      if (!solved.solved()) return;
      q.vector(row) = solved.q;
      if (!rates.speed) return;
      rates.put(result, row,
                own.joint_rates(given.speed.vector6(row), given.acceleration.vector6(row)));
    });
    return result;
  }
};

/// The task's freedoms that a target sets.
std::vector<int> target_freedoms(const PyMechanism& robot, const Target& target) {
  TableLayout layout{.freedoms = robot.layout.freedoms};
  std::erase_if(layout.freedoms,
                [&](int k) { return k < 3 ? !target.has_position : target.aim == Aim::none; });
  require_task(robot.model(), layout);
  if (layout.freedoms.empty()) throw Error("this target sets none of the task's freedoms");
  return layout.freedoms;
}

Result mechanism_fk(const PyMechanism& self, const ArrayLike& q, const ArrayLike& qd,
                    const ArrayLike& qdd, bool passive, bool track, std::optional<int> threads,
                    const ProgressLike& progress) {
  MechanismSolver solver(self.model());
  return MechanismCall{self, solver, track, passive, {"fk", threads, progress}}.fk(q, qd, qdd);
}

Result mechanism_ik(const PyMechanism& self, const PoseLike& pose, const ArrayLike& position,
                    const RotationLike& rotation, const ArrayLike& velocity,
                    const ArrayLike& acceleration, bool passive, bool track,
                    std::optional<int> threads, const ProgressLike& progress) {
  const Run run("ik", threads, progress);
  const Target target = read_target({pose, position, rotation}, self.layout.rest, run);
  MechanismSolver solver(self.model(), target_freedoms(self, target));
  return MechanismCall{self, solver, track, passive, run}.ik(target.poses, velocity, acceleration);
}

PyMechanism mechanism_with_home(const PyMechanism& self, const PoseLike& pose, const ArrayLike& q) {
  if (pose.is_none() == q.is_none()) throw Error("give either a pose or q");
  q.is_none() ? require_task(self.model(), self.layout) : require_drives(self.model());
  MechanismSolver solver(self.model());
  require_solved_start(q.is_none() ? Outcome(solver.ik(read_pose("pose", pose)))
                                   : Outcome(solver.fk(self.read_one_joints("q", q))));
  return PyMechanism(self.with(self.model().with_home(solver.configuration())));
}

Dict mechanism_mobility(const PyMechanism& self) {
  const Mobility& counts = self.model().mobility();
  return nb::builtins()["dict"](
      "equations"_a = counts.equations, "redundant_equations"_a = counts.redundant_equations,
      "freedoms"_a = counts.freedoms, "idle"_a = counts.idle, "undriven"_a = counts.undriven,
      "redundant_drives"_a = counts.redundant_drives);
}

struct PyMechanismTracker {
  PyMechanism robot;
  Exclusive<MechanismSolver> solver;
};

void bind_mechanism_tracker(nb::module_& module) {
  using Self = PyMechanismTracker;
  const auto fk = [](Self& self, const ArrayLike& q, const ArrayLike& qd, const ArrayLike& qdd,
                     bool passive, const ProgressLike& progress) {
    const auto solver = self.solver.borrow();
    return MechanismCall{self.robot, *solver, true, passive, {"fk", 1, progress}}.fk(q, qd, qdd);
  };
  const auto ik = [](Self& self, const PoseLike& pose, const ArrayLike& velocity,
                     const ArrayLike& acceleration, bool passive, const ProgressLike& progress) {
    require_task(self.robot.model(), self.robot.layout);
    const auto solver = self.solver.borrow();
    return MechanismCall{self.robot, *solver, true, passive, {"ik", 1, progress}}.ik(
        read_poses("pose", pose), velocity, acceleration);
  };
  nb::class_<Self>(module, "MechanismTracker", "Follows a mechanism from sample to sample.")
      .def("fk", fk, "q"_a, nb::kw_only(), optional("qd"), optional("qdd"), "passive"_a = false,
           progress_argument(), "Mechanism.fk(), from the last solved sample.")
      .def("ik", ik, "pose"_a, nb::kw_only(), optional("velocity"), optional("acceleration"),
           "passive"_a = false, progress_argument(), "Mechanism.ik(), from the last solved sample.")
      .def(
          "reset", [](Self& self) { self.solver.borrow()->reset(); }, "Goes back to home.")
      .def("__repr__", [](const Self& self) {
        return "<MechanismTracker of '" + self.robot.model().spec().name + "'>";
      });
}

}  // namespace

void bind_mechanism(nb::module_& module, RobotClasses& classes) {
  bind_mechanism_tracker(module);
  const auto convert = [](const AnyRobot& self) {
    return PyMechanism(self.with(to_mechanism(self.file.robot)));
  };
  const auto home = [](const PyMechanism& self) {
    return self.model().spec().task ? std::optional(Poses::one(self.layout.rest)) : std::nullopt;
  };
  const auto tracker = [](const PyMechanism& self) {
    return PyMechanismTracker{self, Exclusive(MechanismSolver(self.model()))};
  };
  classes.any.def("to_mechanism", convert, "The same machine as a tree closed by loops.");
  classes.mechanism.def_prop_ro("home", home, "The pose of its task frame at home, if it has one.")
      .def_prop_ro("mobility", mechanism_mobility, "Counts of its equations, freedoms and drives.")
      .def("fk", mechanism_fk, "q"_a, nb::kw_only(), optional("qd"), optional("qdd"),
           "passive"_a = false, "track"_a = false, threads_argument(), progress_argument(),
           "The task frame's pose for driven joint values, and with `qd` its rates.\n\n"
           "Each row moves on from home, or with `track` from the last solved row, without "
           "changing assembly. `passive` puts the other joints in the result's `extras`.")
      .def("ik", mechanism_ik, optional("pose"), nb::kw_only(), optional("position"),
           optional("rotation"), optional("velocity"), optional("acceleration"),
           "passive"_a = false, "track"_a = false, threads_argument(), progress_argument(),
           "The inverse of fk(). The parts of the pose that are given are the task.")
      .def("with_home", mechanism_with_home, optional("pose"), nb::kw_only(), optional("q"),
           "The same machine, moved so that its solves start from this pose or these joint values.")
      .def("tracker", tracker, "A tracker that starts from home.");
}

}  // namespace strutwork::python
