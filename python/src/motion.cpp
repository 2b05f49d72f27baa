#include "motion.hpp"

namespace strutwork::python {

Quantity read_quantity(std::string_view name) {
  return choice<Quantity>("a quantity", name,
                          {"t", "pose", "velocity", "acceleration", "q", "qd", "qdd", "tau"});
}

MotionArguments MotionArguments::from_keywords(const nb::kwargs& keywords) {
  MotionArguments given;
  const std::array places{&given.t, &given.pose, &given.velocity, &given.acceleration,
                          &given.q, &given.qd,   &given.qdd,      &given.tau};
  for (const auto [name, value] : keywords) {
    *places[static_cast<int>(read_quantity(nb::cast<std::string_view>(name)))] = value;
  }
  return given;
}

MotionInput::MotionInput(const AnyRobot& robot, const MotionArguments& given, const Run& run)
    : t(Samples::read("t", given.t, {})),
      poses(read_poses("pose", given.pose, run)),
      velocity(Samples::read("velocity", given.velocity, 6)),
      acceleration(Samples::read("acceleration", given.acceleration, 6)),
      q(robot.read_joints("q", given.q)),
      qd(robot.read_joints("qd", given.qd)),
      qdd(robot.read_joints("qdd", given.qdd)),
      tau(robot.read_joints("tau", given.tau)),
      wrench(Samples::read("wrench", given.wrench, 6)),
      extent(common_extent({t, poses, velocity, acceleration, q, qd, qdd, tau, wrench})) {
  if (t && t.extent().single) throw Error("t must have shape (N,): a time for each sample");
  for (Samples* samples : {&poses, &velocity, &acceleration, &q, &qd, &qdd, &tau, &wrench}) {
    *samples = samples->repeated(extent);
  }
}

void MotionInput::complete_rates(const AnyRobot& robot) {
  if (poses ? q || qd || qdd : !q || velocity || acceleration) {
    throw Error("give a motion either as pose, velocity and acceleration, or as q, qd and qdd");
  }
  Samples &speed = poses ? velocity : qd, &change = poses ? acceleration : qdd;
  if (!t || (speed && change)) return;
  if (extent.count < 3) throw Error("finding rates from t takes at least three samples");
  const Shape shape = poses ? Shape(6) : q.shape();
  const Samples first("speed", extent, shape), second("acceleration", extent, shape);
  std::vector<bool> rotary;
  for (const TableJoint& joint : robot.layout.joints) rotary.push_back(joint.rotary);
  Run()([&](const Execution&) {
    poses
        ? Differentiator().next(t.as(), poses.as<Pose>(), first.as<Vector6>(), second.as<Vector6>())
        : Differentiator().next(t.as(), q.as(), rotary, first.as(), second.as());
  });
  if (!speed) speed = first;
  if (!change) change = second;
}

MotionSamples MotionInput::samples() const {
  return {poses.as<Pose>(), velocity.as<Vector6>(), acceleration.as<Vector6>(),
          wrench.as<Vector6>()};
}

TableRows MotionInput::table_rows() const {
  return {extent.count,
          t.to_vector(),
          poses.to_vector<Pose>(),
          velocity.to_vector<Vector6>(),
          acceleration.to_vector<Vector6>(),
          q.to_vector(),
          qd.to_vector(),
          qdd.to_vector(),
          tau.to_vector()};
}

MotionRows MotionInput::motion_rows() const {
  MotionRows rows{table_rows(), wrench.to_vector<Vector6>()};
  rows.wrenches.resize(rows.count, Vector6::Zero());
  rows.velocity.resize(rows.poses.size(), Vector6::Zero());
  rows.acceleration.resize(rows.poses.size(), Vector6::Zero());
  rows.qd.resize(rows.q.size());
  rows.qdd.resize(rows.q.size());
  return rows;
}

std::vector<Samples> to_samples(const TableRows& rows, int joints) {
  std::vector<Samples> all;
  const auto add = [&](const char* name, const auto& values, Shape shape) {
    if (!values.empty())
      all.push_back(Samples::copy(name, values, Extent::many(rows.count), shape));
  };
  add("t", rows.t, {});
  add("pose", rows.poses, shape_of<Pose>());
  add("velocity", rows.velocity, 6);
  add("acceleration", rows.acceleration, 6);
  add("q", rows.q, joints);
  add("qd", rows.qd, joints);
  add("qdd", rows.qdd, joints);
  add("tau", rows.tau, joints);
  return all;
}

Dict to_dict(const TableRows& rows, int joints) {
  nb::dict by_name;
  for (const Samples& samples : to_samples(rows, joints)) {
    const bool is_pose = samples.name() == std::string_view("pose");
    by_name[samples.name()] = is_pose ? nb::cast(Poses{samples}) : samples.array();
  }
  return by_name;
}

}  // namespace strutwork::python
