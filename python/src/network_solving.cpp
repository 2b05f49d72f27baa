// fk and ik with a network.
#include "io/network/network_options.hpp"
#include "network.hpp"

namespace strutwork::python {
namespace {

Result rbf_fk(const PyRbf& self, const ArrayLike& joints, const ArrayLike& qd, const ArrayLike& qdd,
              std::string_view method, std::optional<double> factor, std::optional<int> passes,
              bool raw, std::optional<double> tolerance, bool track, std::optional<int> threads,
              const ProgressLike& progress) {
  const Run run("fk", threads, progress);
  choice<int>("method", method, {"rbf", "newton", "matrix"});
  const FkRows solve = fk_rows(self.bound(), method, {raw, factor, tolerance, passes}, track);
  const RateSamples given = RateSamples::of_joints(qd, qdd, self.robot.joint_count());
  Samples q = self.robot.read_joints("q", joints);
  q = q.repeated(common_extent({q, given.speed, given.acceleration}));

  Result result(q.extent());
  const Samples poses = result.add_poses();
  run(q.extent(), [&](const Execution& execution) {
    solve(q.as(), poses.as<Pose>(), result.outcomes(), execution);
  });
  add_pose_rates(self.bound().platform(), q, given, result, run);
  return result;
}

Poses rbf_propose(const PyRbf& self, const ArrayLike& joints) {
  const Samples q = self.robot.read_joints("q", joints);
  const Samples poses("pose", q.extent(), shape_of<Pose>());
  Run().each(q.extent(),
             [&](std::size_t row) { poses.at<Pose>(row) = self.bound().propose(q.vector(row)); });
  return {poses};
}

/// Targets that tell the network all that it needs, and the options that they set.
struct NetworkTargets {
  NetworkTargets(const PyMlp& net, const TargetArguments& given, std::string_view axes = "xyz",
                 double tolerance = IkOptions().tolerance, const Run& run = {}) {
    const Target target = read_target(given, net.robot.layout.rest, run);
    poses = target.poses;
    options = ik_options(read_task(target, axes), tolerance);
    net.bound().require_task(options.task);
  }

  Samples poses;
  IkOptions options;
};

Result mlp_ik(const PyMlp& self, const PoseLike& pose, const ArrayLike& position,
              const RotationLike& rotation, const ArrayLike& direction, std::string_view axes,
              const ArrayLike& velocity, const ArrayLike& acceleration, double tolerance, bool raw,
              bool track, std::optional<int> threads, const ProgressLike& progress) {
  if (raw && track) throw Error("raw may jump between branches, so it cannot go with track");
  const MlpNetwork& network = self.bound();
  const Run run("ik", threads, progress);
  const NetworkTargets targets(self, {pose, position, rotation, direction}, axes, tolerance, run);
  const RateSamples given = RateSamples::of_poses(velocity, acceleration);
  const Samples poses =
      targets.poses.repeated(common_extent({targets.poses, given.speed, given.acceleration}));

  Result result(poses.extent());
  const Samples q = result.add("q", self.robot.joint_count());
  const Samples nearest = track ? Samples() : result.add("nearest_q", self.robot.joint_count());
  run(poses.extent(), [&](const Execution& execution) {
    const std::span<const Pose> rows = poses.as<Pose>();
    if (track) {
      motion_ik_rows(network, targets.options, execution.progress)(rows, q.as(), result.outcomes());
    } else if (raw) {
      network.raw_ik(rows, q.as(), result.outcomes(), targets.options, execution, nearest.as());
    } else {
      network.ik(rows, q.as(), result.outcomes(), targets.options, execution, nearest.as());
    }
  });
  add_joint_rates(network.arm(), targets.options.task, given, result, run);
  return result;
}

Result mlp_ik_all(const PyMlp& self, const PoseLike& pose, const ArrayLike& position,
                  const RotationLike& rotation, const ArrayLike& direction, std::string_view axes,
                  double tolerance, std::optional<int> threads, const ProgressLike& progress) {
  const Run run("ik", threads, progress);
  const NetworkTargets targets(self, {pose, position, rotation, direction}, axes, tolerance, run);
  Branches found;
  run(targets.poses.extent(), [&](const Execution& execution) {
    found = self.bound().ik_all(targets.poses.as<Pose>(), targets.options, execution);
  });
  Result result(Extent::many(found.targets.size()));
  std::ranges::copy(found.outcomes, result.outcomes().begin());
  result.add(Samples::copy("q", found.q, result.extent(), self.robot.joint_count()));
  std::ranges::copy(found.targets, result.add("row", {}).as().begin());
  return result;
}

Array mlp_propose(const PyMlp& self, const PoseLike& pose, const ArrayLike& position,
                  const RotationLike& rotation, const ArrayLike& direction) {
  const Samples poses = NetworkTargets(self, {pose, position, rotation, direction}).poses;
  const Samples q("q", poses.extent(), Shape(self.bound().heads(), self.robot.joint_count()));
  Run().each(poses.extent(), [&](std::size_t row) {
    self.bound().propose(poses.at<Pose>(row), {q.row(row), q.shape().size()});
  });
  return q.array();
}

Any mlp_features(const PyMlp& self, const PoseLike& pose, const ArrayLike& position,
                 const RotationLike& rotation, const ArrayLike& direction) {
  const Samples poses = NetworkTargets(self, {pose, position, rotation, direction}).poses;
  const Samples values("features", poses.extent(), self.bound().spec().layers.front().inputs);
  Run().each(poses.extent(), [&](std::size_t row) {
    values.vector(row) = self.bound().features(poses.at<Pose>(row));
  });
  return values.array().attr("astype")("float32");
}

}  // namespace

void bind_solving(nb::class_<PyRbf, PyNetwork>& type) {
  type.def("fk", rbf_fk, "q"_a, nb::kw_only(), optional("qd"), optional("qdd"), "method"_a = "rbf",
           optional("factor"), optional("passes"), "raw"_a = false, optional("tolerance"),
           "track"_a = false, threads_argument(), progress_argument(),
           "Platform.fk() by the correcting loop, whose passes `iterations` counts.\n\n"
           "Each pass applies `factor` (1) of its correction, for at most `passes` (50); `raw` is "
           "one pass. An answer must meet each leg within `tolerance`, by default 1e-8 of the "
           "robot's size. With method='newton' or 'matrix', the network gives the first guess.")
      .def("propose", rbf_propose, "q"_a, "The pose from one pass. Nothing has checked it.");
}

void bind_solving(nb::class_<PyMlp, PyNetwork>& type) {
  const auto def = [&](const char* name, auto call, auto... rest) {
    type.def(name, call, optional("pose"), nb::kw_only(), optional("position"),
             optional("rotation"), optional("direction"), rest...);
  };
  def("ik", mlp_ik, "axes"_a = "xyz", optional("velocity"), optional("acceleration"),
      tolerance_argument(), "raw"_a = false, "track"_a = false, threads_argument(),
      progress_argument(),
      "Arm.ik() by refining the network's proposals.\n\n"
      "`raw` takes the best proposal as it is: an answer only within `tolerance`, and otherwise "
      "`nearest_q`. With `track`, the network picks the first row's branch.");
  def("ik_all", mlp_ik_all, "axes"_a = "xyz", tolerance_argument(), threads_argument(),
      progress_argument(),
      "A row for each distinct solution that the proposals lead to, or one that says why a target "
      "has none. The result's `row` is the index of each one's target.");
  def("propose", mlp_propose,
      "(heads, n) for each target: the joint values from one pass. Nothing has checked them.");
  def("features", mlp_features,
      "The network's inputs for each target, as float32, which is how its ONNX model takes them.");
  type.def_prop_ro(
      "heads", [](const PyMlp& self) { return self.bound().heads(); },
      "How many sets of joint values it proposes.");
}

}  // namespace strutwork::python
