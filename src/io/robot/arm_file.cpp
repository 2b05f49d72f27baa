// The keys of an arm's file: DH rows, or links as in a URDF.
#include "io/robot/kinds.hpp"
#include "io/robot/tree_keys.hpp"

namespace strutwork {
namespace {

void describe_dh_row(Section& keys, DhRow& row) {
  keys.optional("name", row.joint.name);
  bool slides = row.joint.type == JointType::prismatic;
  keys.choice("type", slides, {"revolute", "prismatic"});
  row.joint.type = slides ? JointType::prismatic : JointType::revolute;
  const char* varying = slides ? "d" : "theta";
  if (keys.holds(varying, TomlValue::Kind::number)) {
    keys.fail(varying, std::string(varying) + " is this joint's value; write offset to add to it");
  }
  keys.optional("a", row.a, Dimension::length);
  keys.optional("alpha", row.alpha, Dimension::angle);
  keys.optional("beta", row.beta, Dimension::angle);
  keys.optional(slides ? "offset" : "d", row.d, Dimension::length);
  keys.optional(slides ? "theta" : "offset", row.theta, Dimension::angle);
  describe_drive(keys, row.joint);
  keys.optional("body", row.body);
}

void describe_arm(Section& root, DhSpec& dh) {
  describe_name_and_gravity(root, dh.name, dh.gravity);
  root.choice("dh", dh.convention, {"standard", "modified"});
  root.optional("base", dh.base);
  root.optional("tool", dh.tool);
  root.tables("joint", dh.rows, describe_dh_row);
}

void describe_arm(Section& root, ArmSpec& spec) {
  describe_name_and_gravity(root, spec.name, spec.gravity);
  root.optional("tip", spec.tip);
  describe_tree(root, spec.tree);
}

template <class Spec>
Robot read_arm_as(Section& root, std::string_view parts) {
  Spec spec;
  describe_arm(root, spec);
  return root.build(parts, [&] { return Arm(std::move(spec)); });
}

}  // namespace

Robot read_arm(Section& root) {
  return root.holds("link", TomlValue::Kind::array) ? read_arm_as<ArmSpec>(root, "link")
                                                    : read_arm_as<DhSpec>(root, "joint");
}

void write_robot(Section& root, const Arm& arm) {
  const auto write = [&](auto spec) { describe_arm(root, spec); };
  arm.dh() ? write(*arm.dh()) : write(arm.spec());
}

void fill_layout(TableLayout& layout, const Arm& arm) {
  for (int j = 0; j < arm.joint_count(); ++j) {
    layout.joints.push_back({arm.joint(j).name, arm.is_rotary(j)});
  }
  layout.rest = arm.fk(JointVector::Zero(arm.joint_count())).pose;
}

}  // namespace strutwork
