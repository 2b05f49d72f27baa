#include "io/robot/tree_keys.hpp"

#include "io/text.hpp"

namespace strutwork {
namespace {

std::string link_name(const Tree& tree, int link) { return link < 0 ? "" : tree.links[link].name; }

/// `leader` is the name of the link that a mimic follows.
void describe_tree_joint(Section& keys, Joint& joint, std::string& leader) {
  keys.optional("name", joint.name);
  keys.choice("type", joint.type, {"fixed", "revolute", "prismatic"}, false);
  keys.optional("origin", joint.origin);
  if (joint.type == JointType::fixed) return;
  keys.optional("axis", joint.axis, Dimension::none, Joint().axis);
  describe_drive(keys, joint);
  if (!joint.mimic && !keys.holds("mimic", TomlValue::Kind::table)) return;
  if (keys.reading()) joint.mimic.emplace();
  keys.table("mimic", [&](Section& mimic) {
    mimic.required("link", leader);
    mimic.optional("multiplier", joint.mimic->multiplier, Dimension::none, 1);
    mimic.optional("offset", joint.mimic->offset, joint_dimension(joint));
  });
}

}  // namespace

Dimension joint_dimension(const Joint& joint) {
  return joint.type == JointType::prismatic ? Dimension::length : Dimension::angle;
}

void describe_drive(Section& keys, Joint& joint) {
  keys.optional("range", joint.range, joint_dimension(joint));
  keys.optional("speed", joint.speed, joint_dimension(joint), infinity);
  keys.limits("force", joint.force);
  keys.optional("damping", joint.damping);
  keys.optional("friction", joint.friction);
  keys.optional("rotor_inertia", joint.rotor_inertia);
}

void describe_tree(Section& root, Tree& tree) {
  std::vector<std::string> leaders;
  root.tables("link", tree.links, [&](Section& keys, Link& link) {
    const int index = static_cast<int>(leaders.size());
    keys.required("name", link.name);
    if (!link.name.empty() && find_link(tree, link.name) != index) {
      keys.fail("name", "two links are called " + in_quotes(link.name));
    }
    keys.optional("body", link.body);
    leaders.push_back(link_name(tree, link.joint.mimic.value_or(Mimic()).link));
    if (index == 0) return;
    std::string parent = link_name(tree, link.parent);
    keys.required("parent", parent);
    link.parent = find_link(tree, parent);
    if (link.parent < 0 && !parent.empty())
      keys.fail("parent", "no earlier link is called " + in_quotes(parent));
    keys.table("joint",
               [&](Section& joint) { describe_tree_joint(joint, link.joint, leaders.back()); });
  });
  for (std::size_t i = 0; i < leaders.size(); ++i) {
    std::optional<Mimic>& mimic = tree.links[i].joint.mimic;
    if (mimic) mimic->link = find_link(tree, leaders[i]);
  }
}

}  // namespace strutwork
