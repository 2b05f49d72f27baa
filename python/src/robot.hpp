#pragma once

#include <strutwork/analysis/region.hpp>
#include <strutwork/io/table.hpp>
#include <strutwork/platform/dynamics.hpp>

#include "io/solve/dynamics_rows.hpp"
#include "poses.hpp"
#include "result.hpp"

namespace strutwork::python {

/// Python's Robot.
struct AnyRobot {
  explicit AnyRobot(RobotFile loaded) : file(std::move(loaded)), layout(table_layout(file)) {}

  int joint_count() const { return static_cast<int>(layout.joints.size()); }
  Samples read_joints(const char* name, nb::handle values) const {
    return Samples::read(name, values, joint_count());
  }
  /// Empty for None.
  JointVector read_one_joints(const char* name, nb::handle values) const {
    return read_joints(name, values).only_one().vector(0);
  }

  TableLayout si_layout() const;
  /// Another robot, with this one's units and Euler order.
  RobotFile with(Robot robot) const { return {std::move(robot), file.units, file.euler}; }

  /// They are made on first use, and only with the GIL held.
  const PlatformDynamics& platform_dynamics();
  const RowDynamics& single_dynamics();

  RobotFile file;
  TableLayout layout;

 private:
  std::optional<PlatformDynamics> platform_dynamics_;
  std::optional<RowDynamics> single_dynamics_;
};

/// Python's Platform, Arm and Mechanism.
template <class Model>
struct RobotOf : AnyRobot {
  using AnyRobot::AnyRobot;
  const Model& model() const { return std::get<Model>(file.robot); }
};

using PyPlatform = RobotOf<Platform>;
using PyArm = RobotOf<Arm>;
using PyMechanism = RobotOf<Mechanism>;

STRUTWORK_HINT(SomeRobot, "Platform | Arm | Mechanism");
SomeRobot to_python(RobotFile file);

/// The classes that several files add methods to.
struct RobotClasses {
  nb::class_<AnyRobot> any;
  nb::class_<PyPlatform, AnyRobot> platform;
  nb::class_<PyArm, AnyRobot> arm;
  nb::class_<PyMechanism, AnyRobot> mechanism;
};

RobotClasses bind_robots(nb::module_& module);
void bind_platform(nb::module_& module, RobotClasses& classes);
void bind_arm(nb::module_& module, RobotClasses& classes);
void bind_mechanism(nb::module_& module, RobotClasses& classes);
void bind_dynamics(RobotClasses& classes);
void bind_simulation(nb::module_& module, RobotClasses& classes);
void bind_tables(RobotClasses& classes);
void bind_design(RobotClasses& classes);
void bind_calibration(RobotClasses& classes);
void bind_networks(nb::module_& module, RobotClasses& classes);
void bind_report(nb::module_& module, RobotClasses& classes);

/// Each adds to a solve's result the rates that answer those given, if any are.
void add_pose_rates(const Platform& platform, const Samples& q, const RateSamples& given,
                    Result& result, const Run& run);
void add_joint_rates(const Arm& arm, const Task& task, const RateSamples& given, Result& result,
                     const Run& run);

// Arguments that several files take.

/// The task that the given parts of a target set, for the coordinates named in `axes`.
Task read_task(const Target& target, std::string_view axes);
Task read_task(Aim aim, std::string_view axes);
Aim read_aim(std::string_view name);
IkOptions ik_options(const Task& task, double tolerance);
inline auto tolerance_argument() { return "tolerance"_a = IkOptions().tolerance; }

STRUTWORK_HINT(BoxLike, "collections.abc.Mapping[str, float | tuple[float, float]]");
/// Bounds in SI units by coordinate, or nothing for None. One number means ± that about `centre`.
std::optional<PoseBox> read_box(const AnyRobot& robot, const BoxLike& bounds, const Pose& centre);

/// A Summary record, whose text is in the file's units and whose data are in SI.
template <class Analysis>
SummaryRecord summary_of(const AnyRobot& robot, const Analysis& analysis) {
  return record("Summary")(to_text(analysis, robot.layout), to_json(analysis, robot.si_layout()));
}

}  // namespace strutwork::python
