// Training networks, judging them, and their files.
#include "network.hpp"

#include <fmt/core.h>

#include <strutwork/io/files.hpp>

#include "io/network/network_options.hpp"

namespace strutwork::python {
namespace {

STRUTWORK_HINT(EvaluationRecord, "strutwork._types.Evaluation");
STRUTWORK_HINT(OptionalEvaluation, "strutwork._types.Evaluation | None");

EvaluationRecord evaluation_record(const Evaluation& all) {
  const auto values = [](const Errors& errors) {
    return Samples::copy("errors", errors.values, Extent::many(errors.values.size()), {}).array();
  };
  return record("Evaluation")(to_text(all), all.samples, all.solved, values(all.raw_position),
                              values(all.raw_angle), values(all.refined_position),
                              values(all.refined_angle), values(all.iterations));
}

/// Measured pairs, and the part of a pose that they give. There are none if all is None.
struct Measured {
  Measured(const AnyRobot& robot, const ArrayLike& joints, const TargetArguments& given,
           const Run& run) {
    const bool has_poses = !given.pose.is_none() || !given.position.is_none() ||
                           !given.rotation.is_none() || !given.direction.is_none();
    if (joints.is_none() == has_poses) throw Error("measured pairs need both q and their poses");
    if (!has_poses) return;
    const Samples q = robot.read_joints("q", joints);
    target = read_target(given, robot.layout.rest, run);
    const Extent extent = common_extent({q, target.poses});
    if (extent.count == 0) throw Error("there are no measured pairs");
    pairs = {q.repeated(extent).to_vector(), target.poses.repeated(extent).to_vector<Pose>()};
  }

  Target target;
  Pairs pairs;
};

template <class Options, class Train>
auto trained_network(const AnyRobot& robot, Options options, const Run& run, const Train& train) {
  std::optional<decltype(train(options))> done;
  run([&](const Execution& execution) {
    options.execution = execution;
    done = train(options);
  });
  return NetworkOf<decltype(done->network)>{
      {robot, done->network, evaluation_record(done->unseen), done->left_out}};
}

PyRbf platform_train(const PyPlatform& self, const ArrayLike& q, const PoseLike& pose,
                     const BoxLike& box, std::uint64_t seed, std::optional<int> centres,
                     const std::string& rule, std::optional<double> eta,
                     std::optional<double> e_max, std::optional<int> epochs,
                     std::optional<int> threads, const ProgressLike& progress) {
  const Run run("training", threads, progress);
  choice<int>("rule", rule, {"least-squares", "sample"});
  Measured measured(self, q, {pose, Py_None, Py_None}, run);
  if (!measured.target.has_position) throw Error("the measurements need positions");
  const Pose start = self.model().spec().home.value_or(Pose());
  const RbfChoices choices{centres, rule, eta, e_max, epochs};
  return trained_network(
      self, choices.options({seed, read_box(self, box, start), std::move(measured.pairs)}), run,
      [&](const RbfOptions& options) { return train_rbf(self.model(), options); });
}

PyMlp arm_train(const PyArm& self, const ArrayLike& q, const PoseLike& pose,
                const ArrayLike& position, const RotationLike& rotation, const ArrayLike& direction,
                const std::optional<std::string>& task, std::string_view axes, const BoxLike& box,
                std::uint64_t seed, const std::string& preset, std::optional<int> steps,
                std::optional<int> threads, const ProgressLike& progress) {
  const Run run("training", threads, progress);
  if (task) choice<int>("task", *task, {"pose", "direction", "position"});
  choice<int>("preset", preset, {"branches", "article"});
  Measured measured(self, q, {pose, position, rotation, direction}, run);
  const MlpChoices choices{task.value_or(""), preset, steps};
  return trained_network(
      self,
      choices.options({seed, read_box(self, box, Pose()), std::move(measured.pairs)},
                      read_task(measured.target, axes)),
      run, [&](const MlpOptions& options) { return train_mlp(self.model(), options); });
}

EvaluationRecord network_evaluate(const PyNetwork& self, const ArrayLike& q, const PoseLike& pose,
                                  std::size_t samples, std::optional<int> threads,
                                  const ProgressLike& progress) {
  const Run run("evaluating", threads, progress);
  const Pairs pairs = Measured(self.robot, q, {pose, Py_None, Py_None}, run).pairs;
  Evaluation found;
  run([&](const Execution& execution) {
    const auto judge = [&](const auto& bound) {
      return pairs.poses.empty() ? evaluate(bound, samples, execution)
                                 : evaluate(bound, pairs, execution);
    };
    found = std::visit(judge, self.network);
  });
  return evaluation_record(found);
}

Array training_curve(const PyNetwork& self) {
  const auto curve =
      std::visit([](const auto& bound) { return bound.spec().record.curve; }, self.network);
  return Samples::copy("curve", curve, Extent::many(curve.size()), shape_of<CurvePoint>()).array();
}

nb::object matrix_array(const Matrix& matrix) {
  const Samples values("values", {}, Shape(matrix.rows(), matrix.cols()));
  values.put_matrix(0, matrix);
  return values.array();
}

nb::object vector_array(const Vector& vector) {
  return Samples::copy("values", vector, {}, vector.size()).array();
}

/// What _onnx.py builds its graph from.
Dict parameters(const RbfNetwork& network) {
  const RbfSpec& spec = network.spec();
  if ((spec.pivot - network.platform().spec().pivot).norm() > 1e-12 * network.platform().size()) {
    throw Error(
        "the network was trained about another pivot; export it from a robot with that one");
  }
  nb::list rotary;
  for (int i = 0; i < spec.input_offset.size(); ++i) rotary.append(network.platform().is_rotary(i));
  nb::dict all;
  all["kind"] = "rbf";
  all["rotary"] = rotary;
  all["input_offset"] = vector_array(spec.input_offset);
  all["input_map"] = matrix_array(spec.input_map);
  all["centres"] = matrix_array(spec.centres);
  all["weights"] = matrix_array(spec.weights);
  all["linear"] = matrix_array(spec.linear);
  all["bias"] = vector_array(spec.bias);
  all["origin"] = Poses::one(spec.origin);
  return all;
}

Dict parameters(const MlpNetwork& network) {
  nb::list layers;
  for (const Layer& layer : network.spec().layers) {
    layers.append(
        nb::make_tuple(numpy("float32")(layer.weights).attr("reshape")(layer.inputs, layer.outputs),
                       numpy("float32")(layer.bias)));
  }
  nb::dict all;
  all["kind"] = "mlp";
  all["layers"] = layers;
  all["activation"] = network.spec().activation == Activation::relu ? "relu" : "silu";
  all["heads"] = network.heads();
  return all;
}

Any network_to_onnx(const PyNetwork& self, const std::optional<std::filesystem::path>& path) {
  const Dict all = std::visit([](const auto& bound) { return parameters(bound); }, self.network);
  const nb::object model = nb::module_::import_("strutwork._onnx").attr("to_onnx")(all);
  if (path) {
    const auto bytes = nb::cast<nb::bytes>(model.attr("SerializeToString")());
    write_file(*path, {bytes.c_str(), bytes.size()});
  }
  return model;
}

nb::class_<PyNetwork> network_class(nb::module_& module) {
  const auto save = [](const PyNetwork& self, const std::filesystem::path& path) {
    write_file(path, to_bytes(self.network));
  };
  const auto state = [](const PyNetwork& self) {
    const std::string bytes = to_bytes(self.network);
    return nb::make_tuple(to_python(self.robot.file), nb::bytes(bytes.data(), bytes.size()),
                          self.unseen, self.left_out);
  };
  const auto repr = [](nb::handle_t<PyNetwork> self) {
    std::string design = description(nb::cast<const PyNetwork&>(self).network);
    design[0] = 'a';
    return nb::str("<{} for {!r}: {}>")
        .format(self.type().attr("__name__"), self.attr("robot").attr("name"), design);
  };
  return nb::class_<PyNetwork>(module, "Network",
                               "What every trained network has. It belongs to one robot and never "
                               "changes, so threads can share it.")
      .def_prop_ro(
          "robot", [](const PyNetwork& self) { return to_python(self.robot.file); },
          "The robot whose model checks its answers.")
      .def_prop_ro(
          "unseen", [](const PyNetwork& self) -> OptionalEvaluation { return self.unseen; },
          "Its errors on the samples that training held back; None if it came from a file.")
      .def_ro("left_out", &PyNetwork::left_out,
              "The measured pairs that training left out, as repeats or in another assembly mode.")
      .def_prop_ro("curve", training_curve,
                   "(N, 2): steps of training, and the mean raw position error after each.")
      .def("evaluate", network_evaluate, optional("q"), optional("pose"), nb::kw_only(),
           "samples"_a = 10000, threads_argument(), progress_argument(),
           "Its errors on the given pairs, or else on fresh samples of what it was trained on.")
      .def("save", save, "path"_a,
           "Writes the file that load_network() and the program read. A failure leaves the old "
           "file whole.")
      .def("to_onnx", network_to_onnx, optional("path"),
           "propose() as an ONNX model, which is also written if there is a `path`. It needs the "
           "`onnx` package.\n\n"
           "An RBF maps float64 'q' to 'position' and 'quaternion'. An MLP maps float32 "
           "'features', as features() gives them, to 'q'. Each has a leading axis of samples.")
      .def("__getstate__", state)
      .def("__repr__", repr);
}

template <class Bound, class Model>
void bind_network_of(nb::module_& module, nb::class_<RobotOf<Model>, AnyRobot>& robots,
                     const char* name, const char* doc) {
  const auto restore = [](NetworkOf<Bound>* self, const nb::tuple& state) {
    const auto& robot = nb::cast<const RobotOf<Model>&>(state[0]);
    const auto bytes = nb::cast<nb::bytes>(state[1]);
    new (self)
        NetworkOf<Bound>{{robot, parse_network({bytes.c_str(), bytes.size()}, robot.file.robot),
                          state[2], nb::cast<std::size_t>(state[3])}};
  };
  const auto load = [](const RobotOf<Model>& self, const std::filesystem::path& path) {
    return NetworkOf<Bound>{{self, load_network(path, self.file.robot)}};
  };
  nb::class_<NetworkOf<Bound>, PyNetwork> type(module, name, doc);
  type.def("__setstate__", restore);
  bind_solving(type);
  robots.def("load_network", load, "path"_a,
             "Reads a network file. It raises Error for one that is damaged, or was trained for "
             "another geometry.");
}

}  // namespace

void bind_networks(nb::module_& module, RobotClasses& classes) {
  network_class(module);
  bind_network_of<RbfNetwork>(module, classes.platform, "RbfNetwork",
                              "A platform's forward kinematics, learned by Gaussians.");
  bind_network_of<MlpNetwork>(module, classes.arm, "MlpNetwork",
                              "An arm's inverse kinematics, learned with a head for each branch.");
  const auto seed = "seed"_a = TrainOptions().seed;
  classes.platform.def(
      "train", platform_train, optional("q"), optional("pose"), nb::kw_only(), optional("box"),
      seed, optional("centres"), "rule"_a = "least-squares", optional("eta"), optional("e_max"),
      optional("epochs"), threads_argument(), progress_argument(),
      "An RBF for fk, trained on the workspace, on a `box` of poses, or on measured pairs.\n\n"
      "A box maps coordinates such as 'x' or 'rz' to (lower, upper), or to one number for ± that "
      "about home. rule='sample' is the paper's training, with its learning rate `eta`, the error "
      "`e_max` to stop at, and a limit of `epochs`.");
  classes.arm.def(
      "train", arm_train, optional("q"), optional("pose"), nb::kw_only(), optional("position"),
      optional("rotation"), optional("direction"), optional("task"), "axes"_a = "xyz",
      optional("box"), seed, "preset"_a = "branches", optional("steps"), threads_argument(),
      progress_argument(),
      "An MLP for ik, trained on the workspace, on a `box` of poses, or on measured pairs.\n\n"
      "`task` is what targets will give: 'pose', 'direction' or 'position'; by default, all that "
      "was measured. `axes` are the coordinates of their position. A box maps coordinates such as "
      "'x' or 'rz' to (lower, upper), and leaves the rest free. preset='article' is the article's "
      "recipe. More `steps` are more accurate.");
}

}  // namespace strutwork::python
