// Loading, saving and describing robots.
#include "robot.hpp"

#include <fmt/core.h>

#include <strutwork/io/files.hpp>
#include <strutwork/io/summary.hpp>

namespace strutwork::python {
namespace {

/// In SI units no number is rounded.
std::string si_toml(const AnyRobot& self) {
  return to_toml({self.file.robot, Units(), self.file.euler});
}

nb::tuple robot_state(const AnyRobot& self) {
  const Units& units = self.file.units;
  return nb::make_tuple(si_toml(self), static_cast<int>(units.length),
                        static_cast<int>(units.angle));
}

template <class Model>
nb::class_<RobotOf<Model>, AnyRobot> robot_class(nb::module_& module, const char* name,
                                                 const char* doc) {
  const auto restore = [](RobotOf<Model>* self, const nb::tuple& state) {
    RobotFile file = parse_robot(nb::cast<std::string>(state[0]));
    file.units = {LengthUnit(nb::cast<int>(state[1])), AngleUnit(nb::cast<int>(state[2]))};
    new (self) RobotOf<Model>(std::move(file));
  };
  return nb::class_<RobotOf<Model>, AnyRobot>(module, name, doc)
      .def("__getstate__", robot_state)
      .def("__setstate__", restore);
}

std::string robot_name(const AnyRobot& self) {
  return std::visit([](const auto& model) { return model.spec().name; }, self.file.robot);
}

std::vector<std::string> joint_names(const AnyRobot& self) {
  std::vector<std::string> names;
  for (const Column& column : self.layout.columns(Quantity::q)) names.push_back(column.name);
  return names;
}

Range joint_range(const Platform& platform, int leg) { return platform.spec().legs[leg].range; }
Range joint_range(const auto& robot, int joint) { return robot.joint(joint).range; }

Array joint_ranges(const AnyRobot& self) {
  const Samples ranges("ranges", Extent::many(self.joint_count()), shape_of<Range>());
  for (int i = 0; i < self.joint_count(); ++i) {
    ranges.at<Range>(i) =
        std::visit([&](const auto& model) { return joint_range(model, i); }, self.file.robot);
  }
  return ranges.array();
}

std::string robot_repr(nb::handle_t<AnyRobot> self) {
  const auto& robot = nb::cast<const AnyRobot&>(self);
  return fmt::format("<{} '{}': {} joint{}>", nb::str(self.type().attr("__name__")).c_str(),
                     robot_name(robot), robot.joint_count(), robot.joint_count() == 1 ? "" : "s");
}

nb::class_<AnyRobot> base_class(nb::module_& module) {
  const auto size = [](const AnyRobot& self) {
    return std::visit([](const auto& model) { return model.size(); }, self.file.robot);
  };
  const auto to_dict = [](const AnyRobot& self) -> Dict {
    return nb::module_::import_("tomllib").attr("loads")(si_toml(self));
  };
  const auto save = [](const AnyRobot& self, const std::filesystem::path& path) {
    write_file(path, to_toml(self.file));
  };
  return nb::class_<AnyRobot>(module, "Robot",
                              "What every robot has. A robot never changes, so threads can share "
                              "it. All numbers are in SI units and radians.")
      .def_prop_ro("name", robot_name, "As in its file.")
      .def_prop_ro("joint_count", &AnyRobot::joint_count, "The number of driven joints, n.")
      .def_prop_ro("joint_names", joint_names, "As tables name them.")
      .def_prop_ro("ranges", joint_ranges, "(n, 2): each joint's lower and upper limit.")
      .def_prop_ro("size", size, "The length that tolerances are relative to.")
      .def(
          "check", [](const AnyRobot& self) { return summary(self.file); },
          "What `strutwork check` prints.")
      .def(
          "to_toml", [](const AnyRobot& self) { return to_toml(self.file); },
          "The text of its robot file, in the units that it was loaded with.")
      .def("to_dict", to_dict, "The keys of its robot file, in SI units, as build() takes them.")
      .def("save", save, "path"_a, "Writes to_toml(). A failure leaves the old file whole.")
      .def("__repr__", robot_repr);
}

void bind_loaders(nb::module_& module) {
  const auto load = [](const std::filesystem::path& path, const std::optional<std::string>& base,
                       const std::optional<std::string>& tip,
                       const std::optional<std::filesystem::path>& loops) {
    return to_python(
        load_robot(path, {base.value_or(""), tip.value_or(""), loops.value_or("").string()}));
  };
  const auto loads = [](std::string_view text, const std::optional<std::string>& base,
                        const std::optional<std::string>& tip) {
    return to_python(parse_robot(text, {base.value_or(""), tip.value_or("")}));
  };
  module.def("load", load, "path"_a, nb::kw_only(), optional("base"), optional("tip"),
             optional("loops"),
             "Reads a robot file or a URDF. A URDF's chain runs from the link `base` to the link "
             "`tip`: by default, from the root to the only leaf. A YAML file of `loops` closes it "
             "into a mechanism.");
  module.def("loads", loads, "text"_a, nb::kw_only(), optional("base"), optional("tip"),
             "As load(), from a file's text.");
  module.def(
      "example", [](std::string_view name) { return to_python(load_example(name)); }, "name"_a,
      "A robot that comes with the package.");
  module.def("example_names", example_names, "The names that example() takes.");
}

}  // namespace

TableLayout AnyRobot::si_layout() const {
  TableLayout in_si = layout;
  in_si.units = {};
  return in_si;
}

SomeRobot to_python(RobotFile file) {
  const auto wrap = [&]<class Model>(const Model&) { return nb::cast(RobotOf<Model>(file)); };
  return std::visit(wrap, file.robot);
}

RobotClasses bind_robots(nb::module_& module) {
  RobotClasses classes{
      base_class(module), robot_class<Platform>(module, "Platform", "A rigid body held by legs."),
      robot_class<Arm>(module, "Arm", "A serial chain."),
      robot_class<Mechanism>(module, "Mechanism", "A tree of links closed by loops.")};
  bind_loaders(module);
  return classes;
}

}  // namespace strutwork::python
