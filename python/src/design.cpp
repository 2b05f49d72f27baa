// Workspaces and the sizing of drives.
#include <fmt/format.h>

#include <strutwork/io/design.hpp>

#include "motion.hpp"

namespace strutwork::python {
namespace {

STRUTWORK_HINT(TravelRecord, "strutwork._types.Travel");
STRUTWORK_HINT(BoundaryRecord, "strutwork._types.Boundary");
STRUTWORK_HINT(Sine, "tuple[str, float, float] | tuple[str, float, float, float]");

/// Numbers by name, as the program's options give them: "z=1:2" or "z=1@2".
std::string option_text(nb::handle name, nb::handle numbers, const char* separator) {
  const Doubles values = to_doubles(numbers, nb::str(name).c_str());
  return fmt::format("{}={}", nb::str(name).c_str(),
                     fmt::join(std::span(values.data(), values.size()), separator));
}

Pose start_pose(const AnyRobot& robot, const PoseLike& start) {
  if (!start.is_none()) return read_pose("start", start);
  const auto* platform = std::get_if<Platform>(&robot.file.robot);
  if (!platform || !platform->spec().home) throw Error("the robot has no home, so give a start");
  return *platform->spec().home;
}

SummaryRecord platform_workspace(const PyPlatform& self, const PoseLike& from,
                                 const BoxLike& orientations, const BoxLike& require, double effort,
                                 std::optional<int> threads, const ProgressLike& progress) {
  const Pose start = start_pose(self, from);
  WorkspaceOptions options{{effort},
                           start,
                           read_box(self, orientations, start),
                           read_box(self, require, start),
                           self.file.euler};
  WorkspaceSummary summary;
  Run("workspace", threads, progress)([&](const Execution& execution) {
    options.execution = execution;
    summary = summarize_workspace(self.model(), options);
  });
  return summary_of(self, summary);
}

SummaryRecord arm_workspace(const PyArm& self, double effort, std::optional<int> threads,
                            const ProgressLike& progress) {
  ArmWorkspace summary;
  Run("workspace", threads, progress)([&](const Execution& execution) {
    summary = summarize_workspace(self.model(), {effort, execution});
  });
  return summary_of(self, summary);
}

template <std::size_t Corners>
nb::object corner_indices(const std::vector<std::array<int, Corners>>& cells) {
  const auto* first = reinterpret_cast<const int*>(cells.data());
  return numpy("array")(std::vector(first, first + cells.size() * Corners), "intp")
      .attr("reshape")(-1, Corners);
}

template <class Find>
BoundaryRecord boundary_record(const Run& run, double effort, const Find& find) {
  Boundary found;
  run([&](const Execution& execution) { found = find(SearchOptions{effort, execution}); });
  const Extent vertices = Extent::many(found.vertices.size());
  return record("Boundary")(Samples::copy("vertices", found.vertices, vertices, 3).array(),
                            corner_indices(found.triangles), corner_indices(found.edges));
}

BoundaryRecord platform_boundary(const PyPlatform& self, const PoseLike& from, double effort,
                                 std::optional<int> threads, const ProgressLike& progress) {
  const Pose start = start_pose(self, from);
  return boundary_record(
      {"workspace", threads, progress}, effort,
      [&](const SearchOptions& search) { return Workspace(self.model()).boundary(start, search); });
}

BoundaryRecord arm_boundary(const PyArm& self, double effort, std::optional<int> threads,
                            const ProgressLike& progress) {
  return boundary_record(
      {"workspace", threads, progress}, effort,
      [&](const SearchOptions& search) { return workspace_boundary(self.model(), search); });
}

TravelRecord platform_travel(const PyPlatform& self, const ArrayLike& direction,
                             const PoseLike& from) {
  const Travel travel = Workspace(self.model())
                            .travel(start_pose(self, from),
                                    Samples::read("direction", direction, 6).only_one().vector6(0));
  const auto obstacle =
      travel.obstacle ? std::optional(obstacle_text(travel.obstacle, self.layout)) : std::nullopt;
  return record("Travel")(to_string(travel.status), travel.distance, obstacle,
                          Poses::one(travel.pose));
}

Dict robot_oscillate(const AnyRobot& self, const std::vector<Sine>& sines, const PoseLike& from,
                     bool in_turn) {
  std::vector<Oscillation> waves;
  waves.reserve(sines.size());
  for (const Sine& sine : sines) {
    const nb::object numbers = sine[nb::slice(nb::int_(1), nb::none(), nb::none())];
    waves.push_back(parse_oscillation(option_text(sine[0], numbers, "@"), self.si_layout()));
  }
  const auto sample = in_turn ? oscillate_in_turn : oscillate;
  const SampledMotion motion = sample(start_pose(self, from), waves, coordinate_order(self.layout));
  return to_dict({motion.t.size(), motion.t, motion.poses, motion.velocities, motion.accelerations},
                 self.joint_count());
}

SummaryRecord robot_size_drives(const AnyRobot& self, const ArrayLike& t, const PoseLike& pose,
                                const ArrayLike& velocity, const ArrayLike& acceleration,
                                const ArrayLike& q, const ArrayLike& qd, const ArrayLike& qdd,
                                const ArrayLike& wrench, std::optional<int> threads,
                                const ProgressLike& progress) {
  const Run run("size", threads, progress);
  MotionInput motion(self, {t, pose, velocity, acceleration, q, qd, qdd, Py_None, wrench}, run);
  motion.complete_rates(self);
  Sizing sizing;
  run([&](const Execution& execution) {
    sizing = size_drives(self.file, motion.motion_rows(), execution);
  });
  return summary_of(self, sizing);
}

}  // namespace

std::optional<PoseBox> read_box(const AnyRobot& robot, const BoxLike& bounds, const Pose& centre) {
  if (bounds.is_none()) return std::nullopt;
  if (!nb::hasattr(bounds, "items"))
    throw Error("a box is a dict, such as {'x': 0.1, 'z': (1, 2)}");
  std::vector<std::string> items;
  for (const nb::handle item : bounds.attr("items")())
    items.push_back(option_text(item[0], item[1], ":"));
  if (items.empty()) return std::nullopt;
  return parse_box(fmt::format("{}", fmt::join(items, ",")), centre, robot.si_layout());
}

void bind_design(RobotClasses& classes) {
  classes.platform
      .def("workspace", platform_workspace, nb::kw_only(), optional("start"),
           optional("orientations"), optional("require"), "effort"_a = 1.0, threads_argument(),
           progress_argument(),
           "Travel, volume, conditioning and singularities, from `start`, by default home.\n\n"
           "`orientations` is the range for the second volume, and `require` a box of poses that "
           "must fit. Each maps coordinates such as 'x' or 'rz' to (lower, upper), or to one "
           "number for ± that. `effort` scales the sampling and the work on proofs.")
      .def("boundary", platform_boundary, nb::kw_only(), optional("start"), "effort"_a = 1.0,
           threads_argument(), progress_argument(),
           "The boundary of the positions that it reaches at the orientation of `start`.")
      .def(
          "travel", platform_travel, "direction"_a, nb::kw_only(), optional("start"),
          "How far it can move along a direction of six numbers: a shift, then a rotation vector.");
  classes.arm
      .def("workspace", arm_workspace, nb::kw_only(), "effort"_a = 1.0, threads_argument(),
           progress_argument(), "Reach, volume and manipulability.")
      .def("boundary", arm_boundary, nb::kw_only(), "effort"_a = 1.0, threads_argument(),
           progress_argument(), "The boundary of the positions that the tool reaches.");
  classes.any
      .def("oscillate", robot_oscillate, "sines"_a, nb::kw_only(), optional("start"),
           "in_turn"_a = false,
           "A motion about `start`, as the keywords of dynamics() and size_drives().\n\n"
           "Each sine is (coordinate, amplitude, hertz), and may end with a phase. They run all at "
           "once, or with `in_turn` for a cycle each.")
      .def("size_drives", robot_size_drives, "t"_a, optional("pose"), optional("velocity"),
           optional("acceleration"), nb::kw_only(), optional("q"), optional("qd"), optional("qdd"),
           optional("wrench"), threads_argument(), progress_argument(),
           "What a motion, given as for dynamics(), asks of each actuator.");
}

}  // namespace strutwork::python
