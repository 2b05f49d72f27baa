// A platform's kinematics.
#include <strutwork/platform/all_poses.hpp>
#include <strutwork/platform/tracker.hpp>

#include "robot.hpp"

namespace strutwork::python {
namespace {

struct PyPlatformTracker {
  Exclusive<PlatformTracker> tracker;
  int joint_count;
};

FkOptions fk_options(std::string_view method, nb::handle guess) {
  return {choice<FkMethod>("method", method, {"newton", "matrix"}),
          read_optional_pose("guess", guess)};
}

Result solve_poses(const Platform& platform, const Samples& q, const FkOptions& options,
                   const Run& run) {
  if (q.extent().single) {
    const PoseResult solved = platform.fk(q.vector(0), options);
    if (!solved.solved()) platform.fk({}, {}, {}, options);  // Throws if the start is to blame.
    return Result::one(solved);
  }
  Result result(q.extent());
  const Samples poses = result.add_poses();
  run([&](const Execution& execution) {
    platform.fk(q.as(), poses.as<Pose>(), result.outcomes(), options, execution);
  });
  return result;
}

Result track_poses(PlatformTracker& tracker, const Samples& q, const Run& run) {
  if (q.extent().single) return Result::one(tracker.update(q.vector(0)));
  Result result(q.extent());
  const Samples poses = result.add_poses();
  run([&](const Execution& execution) {
    tracker.update(q.as(), poses.as<Pose>(), result.outcomes(), execution.progress);
  });
  return result;
}

Result platform_fk(const PyPlatform& self, const ArrayLike& joints, const ArrayLike& qd,
                   const ArrayLike& qdd, const PoseLike& guess, std::string_view method, bool track,
                   std::optional<int> threads, const ProgressLike& progress) {
  const Platform& platform = self.model();
  const Run run("fk", threads, progress);
  const FkOptions options = fk_options(method, guess);
  const RateSamples given = RateSamples::of_joints(qd, qdd, self.joint_count());
  Samples q = self.read_joints("q", joints);
  q = q.repeated(common_extent({q, given.speed, given.acceleration}));

  std::optional<PlatformTracker> tracker;
  Result result = track ? track_poses(tracker.emplace(platform, options), q, run)
                        : solve_poses(platform, q, options, run);
  add_pose_rates(platform, q, given, result, run);
  return result;
}

/// `near` chooses each crank's turn, unless it is empty. To `track` is to keep it up to date.
Result solve_legs(const Platform& platform, const Samples& poses, JointVector near, bool track,
                  const Run& run) {
  Result result(poses.extent());
  const Samples q = result.add("q", platform.joint_count());
  if (!poses.extent().single && !track && near.size() == 0) {
    run([&](const Execution& execution) {
      platform.ik(poses.as<Pose>(), q.as(), result.outcomes(), execution);
    });
    return result;
  }
  (track ? run.in_order() : run).each(poses.extent(), [&](std::size_t row) {
    const Pose& pose = poses.at<Pose>(row);
    const JointResult solved = near.size() > 0 ? platform.ik(pose, near) : platform.ik(pose);
    result.outcomes()[row] = solved;
    q.vector(row) = solved.q;
    if (track && solved.solved()) near = solved.q;
  });
  return result;
}

Result platform_ik(const PyPlatform& self, const PoseLike& pose, const ArrayLike& position,
                   const RotationLike& rotation, const ArrayLike& velocity,
                   const ArrayLike& acceleration, const ArrayLike& guess, bool track,
                   std::optional<int> threads, const ProgressLike& progress) {
  const Run run("ik", threads, progress);
  const RateSamples given = RateSamples::of_poses(velocity, acceleration);
  Samples poses = read_target({pose, position, rotation}, self.layout.rest, run).poses;
  poses = poses.repeated(common_extent({poses, given.speed, given.acceleration}));

  Result result = solve_legs(self.model(), poses, self.read_one_joints("guess", guess), track, run);
  given.add_joint_fields(result, self.joint_count()).fill(result, run, [&](std::size_t row) {
    return self.model().joint_rates(poses.at<Pose>(row), given.speed.vector6(row),
                                    given.acceleration.vector6(row));
  });
  return result;
}

nb::object all_poses_record(const AllPoses& found) {
  Result result(Extent::many(found.poses.size()));
  const Samples poses = result.add_poses(), conditioning = result.add("conditioning", {}),
                connected = result.add("connected", {});
  for (std::size_t row = 0; row < found.poses.size(); ++row) {
    const AssemblyMode& mode = found.poses[row];
    result.outcomes()[row] = mode;
    poses.at<Pose>(row) = mode.pose;
    *conditioning.row(row) = mode.conditioning;
    *connected.row(row) = mode.connected ? 1 : 0;
  }
  return record("AllPoses")(to_string(found.status), std::move(result));
}

Any platform_all_poses(const PyPlatform& self, const ArrayLike& joints, std::optional<int> threads,
                       const ProgressLike& progress) {
  const Samples q = self.read_joints("q", joints);
  std::vector<AllPoses> found;
  Run("all poses", threads, progress)([&](const Execution& execution) {
    found = all_poses_batch(self.model(), q.as(), execution);
  });
  if (q.extent().single) return all_poses_record(found[0]);
  nb::list records;
  for (const AllPoses& one : found) records.append(all_poses_record(one));
  return records;
}

/// An array of put(pose, values, row) for each pose.
template <class Put>
Array at_each_pose(const PoseLike& pose, Shape shape, const Put& put) {
  const Samples poses = read_poses("pose", pose), values("values", poses.extent(), shape);
  Run().each(poses.extent(), [&](std::size_t row) { put(poses.at<Pose>(row), values, row); });
  return values.array();
}

Array platform_jacobian(const PyPlatform& self, const PoseLike& poses) {
  return at_each_pose(poses, Shape(self.joint_count(), 6), [&](auto& pose, auto& out, auto row) {
    out.put_matrix(row, self.model().jacobian(pose));
  });
}

Array platform_covariance(const PyPlatform& self, const PoseLike& poses) {
  return at_each_pose(poses, {6, 6}, [&](auto& pose, auto& out, auto row) {
    out.put_matrix(row, self.model().covariance(pose));
  });
}

Any platform_conditioning(const PyPlatform& self, const PoseLike& poses) {
  return at_each_pose(poses, {}, [&](auto& pose, auto& out, auto row) {
    *out.row(row) = self.model().conditioning(pose);
  });
}

Array platform_leg_points(const PyPlatform& self, const PoseLike& poses) {
  const std::size_t legs = self.joint_count();
  const Array flat = at_each_pose(poses, {legs, 9}, [&](const Pose& pose, auto& out, auto row) {
    const JointVector q = self.model().ik(pose).q;
    for (int leg = 0; leg < q.size(); ++leg) {
      (&out.template at<LegPoints>(row))[leg] = self.model().leg_points(pose, leg, q[leg]);
    }
  });
  return numpy("stack")(numpy("split")(flat, 3, -1), -2);
}

Vector3 read_pivot(const ArrayLike& point) {
  Vector3 pivot = Samples::read("pivot", point, 3).only_one().at<Vector3>(0);
  if (!pivot.allFinite()) throw Error("the pivot must be finite");
  return pivot;
}

void bind_platform_tracker(nb::module_& module) {
  using Self = PyPlatformTracker;
  const auto update = [](Self& self, const ArrayLike& q, const ProgressLike& progress) {
    return track_poses(*self.tracker.borrow(), Samples::read("q", q, self.joint_count),
                       {"fk", 1, progress});
  };
  const auto reset = [](Self& self, const PoseLike& pose) {
    require_reset(self.tracker.borrow()->reset(read_pose("pose", pose)));
  };
  const auto set_pivot = [](Self& self, const ArrayLike& pivot) {
    self.tracker.borrow()->set_pivot(read_pivot(pivot));
  };
  nb::class_<Self>(module, "PlatformTracker", "Follows a platform from sample to sample.")
      .def("update", update, "q"_a, nb::kw_only(), progress_argument(),
           "The pose connected to the last solved one, for a sample or each of many in turn. A bad "
           "sample gets a status and changes nothing.")
      .def("reset", reset, "pose"_a, "Continues from `pose`. It raises Error for an unusable one.")
      .def("set_pivot", set_pivot, "pivot"_a, "Takes and gives later poses about another pivot.")
      .def_prop_ro(
          "pose", [](Self& self) { return Poses::one(self.tracker.borrow()->pose()); },
          "The last solved pose.")
      .def_prop_ro(
          "lost", [](Self& self) { return self.tracker.borrow()->lost(); },
          "Whether it has run into a singularity. Every sample is then 'singular' until reset().")
      .def_prop_ro(
          "singularity_distance",
          [](Self& self) { return self.tracker.borrow()->singularity_distance(); },
          "A lower bound on how far the legs can move before a singularity, in metres.")
      .def("__repr__", [](nb::handle_t<Self> self) {
        return nb::str("<PlatformTracker at {!r}>").format(self.attr("pose"));
      });
}

}  // namespace

void add_pose_rates(const Platform& platform, const Samples& q, const RateSamples& given,
                    Result& result, const Run& run) {
  const RateSamples rates = given.add_pose_fields(result);
  rates.fill(result, run, [&, &poses = result.field("pose")](std::size_t row) {
    JointVector trusted = q.vector(row);
    if (const int suspect = result.outcomes()[row].suspect; suspect >= 0) {
      trusted[suspect] = not_a_number;
    }
    return platform.pose_rates(poses.at<Pose>(row), trusted, given.speed.vector(row),
                               given.acceleration.vector(row));
  });
}

void bind_platform(nb::module_& module, RobotClasses& classes) {
  bind_platform_tracker(module);
  const auto home = [](const PyPlatform& self) {
    const std::optional<Pose>& pose = self.model().spec().home;
    return pose ? std::optional(Poses::one(*pose)) : std::nullopt;
  };
  const auto tracker = [](const PyPlatform& self, const PoseLike& guess, std::string_view method) {
    return PyPlatformTracker{Exclusive(PlatformTracker(self.model(), fk_options(method, guess))),
                             self.joint_count()};
  };
  const auto with_pivot = [](const PyPlatform& self, const ArrayLike& pivot) {
    return PyPlatform(self.with(self.model().with_pivot(read_pivot(pivot))));
  };
  classes.platform.def_prop_ro("home", home, "Its home pose, if it has one.")
      .def("fk", platform_fk, "q"_a, nb::kw_only(), optional("qd"), optional("qdd"),
           optional("guess"), "method"_a = "newton", "track"_a = false, threads_argument(),
           progress_argument(),
           "The pose for joint values of shape (n,) or (N, n), and with `qd` its rates.\n\n"
           "It is the one connected to `guess`, by default home; with `track`, to the last solved "
           "row. `method` is 'newton' or 'matrix'. Redundant legs are fitted and checked against "
           "each other, and NaN readings among them are left out. A network has its own fk(): see "
           "train().")
      .def("ik", platform_ik, optional("pose"), nb::kw_only(), optional("position"),
           optional("rotation"), optional("velocity"), optional("acceleration"), optional("guess"),
           "track"_a = false, threads_argument(), progress_argument(),
           "The joint values of a pose or of many, and with `velocity` their rates.\n\n"
           "A `position` or a `rotation` alone is completed from home. Each crank takes the turn "
           "nearest `guess`, by default home's; with `track`, nearest the last solved row.")
      .def("all_poses", platform_all_poses, "q"_a, nb::kw_only(), threads_argument(),
           progress_argument(),
           "Every real pose for the joint values: an AllPoses for (n,), a list of them for (N, n).")
      .def("tracker", tracker, optional("guess"), nb::kw_only(), "method"_a = "newton",
           "A tracker that starts from `guess`, by default home.")
      .def("jacobian", platform_jacobian, "pose"_a,
           "(n, 6) for each pose: joint speeds from the platform's velocity.")
      .def("conditioning", platform_conditioning, "pose"_a,
           "How firmly the legs hold each pose: 1 at best, 0 at a singularity.")
      .def("covariance", platform_covariance, "pose"_a,
           "(6, 6) for each pose, from the legs' noise: of the position, then the rotation vector.")
      .def("leg_points", platform_leg_points, "pose"_a,
           "(n, 3, 3) for each pose: each leg's base, its crank's tip or carriage, and its joint "
           "on the platform.")
      .def("with_pivot", with_pivot, "pivot"_a,
           "The same machine, with poses about another point.");
}

}  // namespace strutwork::python
