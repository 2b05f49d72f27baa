// Fitting a robot's geometry to measurements.
#include <strutwork/io/calibration.hpp>

#include "motion.hpp"

namespace strutwork::python {
namespace {

STRUTWORK_HINT(PlatformCalibration, "strutwork._types.Calibration[Platform]");
STRUTWORK_HINT(ArmCalibration, "strutwork._types.Calibration[Arm]");

template <class Model, class Record>
Record robot_calibrate(const RobotOf<Model>& self, const ArrayLike& joints, const PoseLike& pose,
                       const ArrayLike& position, bool fit_instrument, std::optional<int> threads,
                       const ProgressLike& progress) {
  const Run run("calibrating", threads, progress);
  const Samples q = self.read_joints("q", joints);
  const Target measured = read_target({pose, position, Py_None}, self.layout.rest, run);
  if (!measured.has_position) throw Error("the measurements need positions");
  common_extent({q, measured.poses});

  std::optional<Calibration<Model>> fitted;
  run([&](const Execution& execution) {
    fitted = calibrate(self.model(), q.as(), measured.poses.as<Pose>(),
                       {measured.aim == Aim::none, fit_instrument}, execution);
  });
  return record("Calibration")(to_python(self.with(fitted->robot)),
                               summary_of(self, fitted->report));
}

template <class Model>
Dict robot_suggest_poses(const RobotOf<Model>& self, int count, bool positions_only,
                         bool fit_instrument) {
  TableRows rows;
  Run()([&](const Execution&) {
    const MeasurementPlan plan =
        suggest_poses(self.model(), count, {positions_only, fit_instrument});
    rows = {.count = plan.poses.size(), .poses = plan.poses, .q = plan.q};
  });
  return to_dict(rows, self.joint_count());
}

template <class Record, class Model>
void bind_calibration_of(nb::class_<RobotOf<Model>, AnyRobot>& type) {
  type.def("calibrate", robot_calibrate<Model, Record>, "q"_a, optional("pose"), nb::kw_only(),
           optional("position"), "fit_instrument"_a = false, threads_argument(),
           progress_argument(),
           "Fits the geometry to the joint readings `q` and the measured poses, or positions "
           "alone. `fit_instrument` also fits the frame that they were measured in.")
      .def("suggest_poses", robot_suggest_poses<Model>, "count"_a, nb::kw_only(),
           "positions_only"_a = false, "fit_instrument"_a = false,
           "The 'q' and 'pose' of the measurements that reveal the most, best first.");
}

}  // namespace

void bind_calibration(RobotClasses& classes) {
  bind_calibration_of<PlatformCalibration>(classes.platform);
  bind_calibration_of<ArmCalibration>(classes.arm);
}

}  // namespace strutwork::python
