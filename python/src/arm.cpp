// An arm's kinematics.
#include <strutwork/arm/tracker.hpp>

#include "robot.hpp"

namespace strutwork::python {
namespace {

struct PyArmTracker {
  Exclusive<ArmTracker> tracker;
  int joint_count;
  Task task;
};

Result arm_fk(const PyArm& self, const ArrayLike& joints, const ArrayLike& qd, const ArrayLike& qdd,
              std::optional<int> threads, const ProgressLike& progress) {
  const Arm& arm = self.model();
  const Run run("fk", threads, progress);
  const RateSamples given = RateSamples::of_joints(qd, qdd, self.joint_count());
  Samples q = self.read_joints("q", joints);
  q = q.repeated(common_extent({q, given.speed, given.acceleration}));

  Result result = q.extent().single ? Result::one(arm.fk(q.vector(0))) : Result(q.extent());
  if (!q.extent().single) {
    run([&, poses = result.add_poses()](const Execution& execution) {
      arm.fk(q.as(), poses.as<Pose>(), result.outcomes(), execution);
    });
  }
  given.add_pose_fields(result).fill(result, run, [&](std::size_t row) {
    return arm.pose_rates(q.vector(row), given.speed.vector(row), given.acceleration.vector(row));
  });
  return result;
}

Result solve_joints(const Arm& arm, const Samples& targets, const Samples& guess,
                    const IkOptions& options, const Run& run) {
  if (targets.extent().single)
    return Result::one(arm.ik(targets.at<Pose>(0), guess.vector(0), options));
  Result result(targets.extent());
  const Samples q = result.add("q", arm.joint_count());
  const Samples nearest = result.add("nearest_q", arm.joint_count());
  run([&](const Execution& execution) {
    arm.ik(targets.as<Pose>(), q.as(), result.outcomes(), options, execution, guess.as(),
           nearest.as());
  });
  return result;
}

Result track_joints(ArmTracker& tracker, int joints, const Samples& targets, const Run& run) {
  if (targets.extent().single) return Result::one(tracker.update(targets.at<Pose>(0)));
  Result result(targets.extent());
  const Samples q = result.add("q", joints);
  run([&](const Execution& execution) {
    tracker.update(targets.as<Pose>(), q.as(), result.outcomes(), execution.progress);
  });
  return result;
}

Result arm_ik(const PyArm& self, const PoseLike& pose, const ArrayLike& position,
              const RotationLike& rotation, const ArrayLike& direction, std::string_view axes,
              const ArrayLike& velocity, const ArrayLike& acceleration, const ArrayLike& start,
              double tolerance, bool track, std::optional<int> threads,
              const ProgressLike& progress) {
  const Arm& arm = self.model();
  const Run run("ik", threads, progress);
  const Target target = read_target({pose, position, rotation, direction}, self.layout.rest, run);
  const IkOptions options = ik_options(read_task(target, axes), tolerance);
  const RateSamples given = RateSamples::of_poses(velocity, acceleration);
  const Samples guess = self.read_joints("guess", start);
  const Samples targets =
      target.poses.repeated(common_extent({target.poses, guess, given.speed, given.acceleration}));

  const auto follow = [&] {
    ArmTracker tracker(arm, options, guess.only_one().vector(0));
    return track_joints(tracker, arm.joint_count(), targets, run);
  };
  Result result = track ? follow() : solve_joints(arm, targets, guess, options, run);
  add_joint_rates(arm, options.task, given, result, run);
  return result;
}

Array arm_jacobian(const PyArm& self, const ArrayLike& joints) {
  const Samples q = self.read_joints("q", joints);
  const Samples values("jacobian", q.extent(), Shape(6, self.joint_count()));
  Run().each(q.extent(), [&](std::size_t row) {
    values.put_matrix(row, self.model().jacobian(q.vector(row)));
  });
  return values.array();
}

nb::typed<nb::dict, nb::str, Poses> arm_link_poses(const PyArm& self, const ArrayLike& q) {
  const std::vector<Pose> poses = self.model().link_poses(self.read_one_joints("q", q));
  nb::dict by_name;
  for (std::size_t link = 0; link < poses.size(); ++link) {
    const std::string& name = self.model().spec().tree.links[link].name;
    if (!name.empty()) by_name[name.c_str()] = Poses::one(poses[link]);
  }
  return by_name;
}

void bind_arm_tracker(nb::module_& module) {
  using Self = PyArmTracker;
  const auto update = [](Self& self, const PoseLike& pose, const ArrayLike& position,
                         const RotationLike& rotation, const ArrayLike& direction,
                         const ProgressLike& progress) {
    const Target target = read_target({pose, position, rotation, direction}, Pose());
    const bool needs_position = self.task.position != std::array<bool, 3>{};
    if (target.aim < self.task.aim || (needs_position && !target.has_position)) {
      throw Error("this target has less than the tracker's `aim` and `axes` ask for");
    }
    return track_joints(*self.tracker.borrow(), self.joint_count, target.poses,
                        {"ik", 1, progress});
  };
  const auto reset = [](Self& self, const ArrayLike& q) {
    require_reset(
        self.tracker.borrow()->reset(Samples::read("q", q, self.joint_count).only_one().vector(0)));
  };
  const auto joints = [](Self& self) -> Array {
    const JointVector q = self.tracker.borrow()->q();
    return Samples::copy("q", q, {}, q.size()).array();
  };
  nb::class_<Self>(module, "ArmTracker", "Follows a tool's motion on one branch.")
      .def("update", update, optional("pose"), nb::kw_only(), optional("position"),
           optional("rotation"), optional("direction"), progress_argument(),
           "The joint values that continue from the last solved ones, for a target or each of many "
           "in turn. The status is 'singular' if only a jump reaches it.")
      .def("reset", reset, "q"_a, "Continues from an arm at rest at `q`.")
      .def_prop_ro("q", joints, "The last solved joint values; before there are any, the guess.")
      .def("__repr__", [](nb::handle_t<Self> self) {
        return nb::str("<ArmTracker at {}>").format(self.attr("q"));
      });
}

}  // namespace

void add_joint_rates(const Arm& arm, const Task& task, const RateSamples& given, Result& result,
                     const Run& run) {
  const RateSamples rates = given.add_joint_fields(result, arm.joint_count());
  rates.fill(result, run, [&, &q = result.field("q")](std::size_t row) {
    return arm.joint_rates(q.vector(row), given.speed.vector6(row), given.acceleration.vector6(row),
                           task);
  });
}

Task read_task(Aim aim, std::string_view axes) {
  if (axes.find_first_not_of("xyz") != axes.npos) throw Error("axes must be some of 'xyz'");
  const auto has = [&](char axis) { return axes.find(axis) != axes.npos; };
  return {aim, {has('x'), has('y'), has('z')}};
}

Task read_task(const Target& target, std::string_view axes) {
  return read_task(target.aim, target.has_position ? axes : "");
}

Aim read_aim(std::string_view name) {
  return choice<Aim>("aim", name, {"none", "direction", "orientation"});
}

IkOptions ik_options(const Task& task, double tolerance) {
  if (!(tolerance > 0 && tolerance < 1)) throw Error("tolerance must be between 0 and 1");
  return {task, tolerance};
}

void bind_arm(nb::module_& module, RobotClasses& classes) {
  bind_arm_tracker(module);
  const auto tracker = [](const PyArm& self, const ArrayLike& guess, std::string_view aim,
                          std::string_view axes, double tolerance) {
    const IkOptions options = ik_options(read_task(read_aim(aim), axes), tolerance);
    return PyArmTracker{
        Exclusive(ArmTracker(self.model(), options, self.read_one_joints("guess", guess))),
        self.joint_count(), options.task};
  };
  classes.arm
      .def("fk", arm_fk, "q"_a, nb::kw_only(), optional("qd"), optional("qdd"), threads_argument(),
           progress_argument(),
           "The tool's pose for joint values of shape (n,) or (N, n), and with `qd` its rates.")
      .def("ik", arm_ik, optional("pose"), nb::kw_only(), optional("position"),
           optional("rotation"), optional("direction"), "axes"_a = "xyz", optional("velocity"),
           optional("acceleration"), optional("guess"), tolerance_argument(), "track"_a = false,
           threads_argument(), progress_argument(),
           "Joint values within limits for a target or many, and with `velocity` their rates.\n\n"
           "The parts that are given are the task: a `position` alone leaves the orientation free, "
           "and a `direction` sets only the tool's z axis. `axes` are the coordinates of the "
           "position that count. The answer is on the branch of `guess`, one row or a row for each "
           "target; with `track`, on that of the last solved row.")
      .def("tracker", tracker, optional("guess"), nb::kw_only(), "aim"_a = "orientation",
           "axes"_a = "xyz", tolerance_argument(),
           "A tracker that starts near `guess`. `aim` is 'orientation', 'direction' or 'none'.")
      .def("jacobian", arm_jacobian, "q"_a,
           "(6, n) for each row of joint values: the tool's velocity from joint speeds.")
      .def("link_poses", arm_link_poses, "q"_a, "Each link's frame, by its name.");
}

}  // namespace strutwork::python
