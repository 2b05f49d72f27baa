#include "support/arms.hpp"

#include "core/scalar.hpp"

namespace strutwork::test {
namespace {

DhRow revolute_row(double a, double alpha, double d, Range range) {
  return {.a = a, .alpha = alpha, .d = d, .joint = {.type = JointType::revolute, .range = range}};
}

}  // namespace

Arm three_link() {
  return Arm(DhSpec{.rows = {revolute_row(0, pi / 2, 0.2, {-pi / 2, pi / 2}),
                             revolute_row(0.4, 0, 0, {-pi / 9, pi / 2}),
                             revolute_row(0.4, 0, 0, {-pi / 2, pi / 2})}});
}

Arm ur5() {
  const Range turns{-2 * pi, 2 * pi};
  return Arm(DhSpec{
      .rows = {revolute_row(0, pi / 2, 0.089159, turns), revolute_row(-0.425, 0, 0, turns),
               revolute_row(-0.39225, 0, 0, turns), revolute_row(0, pi / 2, 0.10915, turns),
               revolute_row(0, -pi / 2, 0.09465, turns), revolute_row(0, 0, 0.0823, turns)}});
}

Arm panda() {
  const Range usual{-2.8973, 2.8973};
  return Arm(DhSpec{
      .convention = DhConvention::modified,
      .rows = {revolute_row(0, 0, 0.333, usual), revolute_row(0, -pi / 2, 0, {-1.7628, 1.7628}),
               revolute_row(0, pi / 2, 0.316, usual),
               revolute_row(0.0825, pi / 2, 0, {-3.0718, -0.0698}),
               revolute_row(-0.0825, -pi / 2, 0.384, usual),
               revolute_row(0, pi / 2, 0, {-0.0175, 3.7525}),
               revolute_row(0.088, pi / 2, 0.107, usual)}});
}

Arm random_arm(Random& random, int joints, bool slides, double link_length) {
  ArmSpec spec{.tree = {{Link{"base"}}}};
  const auto add = [&](Joint joint) {
    const int parent = static_cast<int>(spec.tree.links.size()) - 1;
    joint.origin = {random.in_cube(link_length / 2), random.rotation()};
    spec.tree.links.push_back({"link" + std::to_string(parent), parent, joint});
  };
  for (int j = 0; j < joints; ++j) {
    const bool sliding = slides && j % 3 == 1;
    const double unit = sliding ? link_length / 3 : 1;
    const double middle = random.uniform(-2, 2), reach = random.uniform(1, 3.5);
    add({.type = sliding ? JointType::prismatic : JointType::revolute,
         .axis = random.in_cube(3),
         .range = {unit * (middle - reach), unit * (middle + reach)}});
    if (j % 2 == 0 || j + 1 == joints) add({});
  }
  return Arm(spec);
}

Range sampled_range(const Arm& arm, int joint) {
  const Range& range = arm.joint(joint).range;
  return range.upper - range.lower < infinity ? range : Range{-pi, pi};
}

JointVector random_joints(const Arm& arm, Random& random, Sampling sampling) {
  JointVector q(arm.joint_count());
  for (int j = 0; j < q.size(); ++j) {
    const Range range = sampled_range(arm, j);
    q[j] = random.uniform(range.lower, range.upper);
    const double luck = random.uniform(0, 1), right_angle = pi / 2 * nearbyint(q[j] / (pi / 2));
    if (sampling == Sampling::at_limits && luck < 0.4)
      q[j] = luck < 0.2 ? range.lower : range.upper;
    if (sampling == Sampling::at_right_angles && luck < 0.7 && right_angle >= range.lower &&
        right_angle <= range.upper) {
      q[j] = right_angle;
    }
  }
  return q;
}

bool within_limits(const Arm& arm, const Joints& q) {
  for (int j = 0; j < q.size(); ++j) {
    if (!(q[j] >= arm.joint(j).range.lower && q[j] <= arm.joint(j).range.upper)) return false;
  }
  return true;
}

double miss(const Arm& arm, const Joints& q, const Pose& target, const Task& task) {
  if (!q.allFinite()) return infinity;
  const Pose pose = arm.link_poses(q)[arm.tip_link()];
  Vector3 offset = pose.position - target.position;
  for (int i = 0; i < 3; ++i) offset[i] = task.position[i] ? offset[i] : 0;
  const Quaternion turn = pose.orientation.conjugate() * target.orientation;
  const double angle = task.aim == Aim::orientation ? rotation_vector(turn).norm()
                       : task.aim == Aim::direction
                           ? (turn * Vector3::UnitZ() - Vector3::UnitZ()).norm()
                           : 0;
  return std::max(offset.norm(), angle);
}

}  // namespace strutwork::test
