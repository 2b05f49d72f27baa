#include <algorithm>
#include <strutwork/core/error.hpp>
#include <strutwork/mechanism/tree.hpp>

#include "core/plain.hpp"

namespace strutwork {
namespace {

const char* find_joint_fault(const Joint& joint) {
  if (!is_usable(plain(joint.origin))) return "its origin is not a finite pose";
  if (joint.type == JointType::fixed) return nullptr;
  if (!std::isnormal(joint.axis.squaredNorm())) return "its axis has no direction";
  const Range& range = joint.range;
  if (!(range.lower <= range.upper && range.lower < infinity && range.upper > -infinity)) {
    return "its lower limit is above its upper limit";
  }
  if (!(joint.speed > 0)) return "its speed limit must be positive";
  if (!(joint.force.lower <= joint.force.upper)) return "its force limits are in the wrong order";
  for (const double value : {joint.damping, joint.friction, joint.rotor_inertia}) {
    if (!(value >= 0 && value < infinity)) {
      return "its damping, friction and rotor inertia must be finite and not negative";
    }
  }
  return nullptr;
}

[[noreturn]] void reject_joint(const Tree& tree, int link, const std::string& fault) {
  const std::string& name = tree.links[link].joint.name;
  throw PartError(
      link, "joint " + (name.empty() ? std::to_string(link) : '"' + name + '"') + ": " + fault);
}

/// The mimic of `link` in terms of the joint at the head of its line of mimics.
Mimic resolved_mimic(const Tree& tree, int link) {
  const int count = static_cast<int>(tree.links.size());
  Mimic total{link, 1, 0};
  for (int hops = 0; const auto& next = tree.links[total.link].joint.mimic; ++hops) {
    if (hops == count) reject_joint(tree, link, "it mimics itself, directly or through others");
    if (next->link <= 0 || next->link >= count ||
        tree.links[next->link].joint.type == JointType::fixed) {
      reject_joint(tree, link, "the joint that it mimics does not exist or does not move");
    }
    total = {next->link, total.multiplier * next->multiplier,
             total.multiplier * next->offset + total.offset};
  }
  if (!std::isfinite(total.multiplier + total.offset)) {
    reject_joint(tree, link, "its mimic's multiplier and offset must be finite");
  }
  return total;
}

}  // namespace

Tree validated(Tree tree) {
  if (tree.links.empty()) throw Error("the robot has no links");
  tree.links[0].joint = {};
  for (int i = 0; i < std::ssize(tree.links); ++i) {
    Link& link = tree.links[i];
    const auto reject = [&](const char* fault) {
      throw PartError(i, "link \"" + link.name + "\": " + fault);
    };
    if (i == 0 ? link.parent != -1 : link.parent < 0 || link.parent >= i) {
      reject("the root must come first, and every other link after its parent");
    }
    // Real URDFs have impossible inertias, mostly on small parts, and must load all the same.
    const Body& body = link.body;
    if (const char* fault = find_fault({body.mass, body.com, 0 * body.inertia})) reject(fault);
    if (const char* fault = find_joint_fault(link.joint)) reject_joint(tree, i, fault);
    link.joint.origin.orientation.normalize();
    if (link.joint.type == JointType::fixed) {
      link.joint.mimic.reset();
    } else {
      link.joint.axis.normalize();
    }
  }
  for (int i = 0; i < std::ssize(tree.links); ++i) {
    if (tree.links[i].joint.mimic) tree.links[i].joint.mimic = resolved_mimic(tree, i);
  }
  return tree;
}

int find_link(const Tree& tree, std::string_view name) noexcept {
  const auto found = std::find_if(tree.links.begin(), tree.links.end(),
                                  [&](const Link& link) { return link.name == name; });
  return found == tree.links.end() ? -1 : static_cast<int>(found - tree.links.begin());
}

int find_joint(const Tree& tree, std::string_view name) noexcept {
  for (int link = 1; link < std::ssize(tree.links); ++link) {
    if (tree.links[link].joint.name == name) return link;
  }
  return -1;
}

Tree rerooted(const Tree& tree, int root) {
  Tree result;
  const auto add = [&](Link link) {
    result.links.push_back(std::move(link));
    return static_cast<int>(result.links.size()) - 1;
  };
  std::vector<int> new_link(tree.links.size(), -1), new_joint(tree.links.size(), -1);
  new_link[root] = add({tree.links[root].name, -1, {}, tree.links[root].body});

  // Going up, undo the joint's motion and then its origin.
  for (int child = root; child != 0; child = tree.links[child].parent) {
    const Link& link = tree.links[child];
    const Link& parent = tree.links[link.parent];
    Joint back{.origin = link.joint.origin.inverse()};
    int from = new_link[child];
    if (link.joint.type == JointType::fixed) {
      back.name = link.joint.name;
    } else {
      Joint reversed = link.joint;
      reversed.origin = {};
      reversed.axis = -reversed.axis;
      from = new_joint[child] = add({link.name + "/reversed", from, reversed});
    }
    new_link[link.parent] = add({parent.name, from, back, parent.body});
  }

  for (std::size_t i = 0; i < tree.links.size(); ++i) {
    if (new_link[i] >= 0) continue;
    const Link& link = tree.links[i];
    new_link[i] = new_joint[i] = add({link.name, new_link[link.parent], link.joint, link.body});
  }
  for (Link& link : result.links) {
    if (link.joint.mimic) link.joint.mimic->link = new_joint[link.joint.mimic->link];
  }
  return result;
}

Pose joint_pose(const Joint& joint, double value) noexcept {
  Pose motion;
  if (joint.type == JointType::revolute) motion.orientation = Eigen::AngleAxisd(value, joint.axis);
  if (joint.type == JointType::prismatic) motion.position = value * joint.axis;
  return joint.origin * motion;
}

std::vector<Pose> link_poses(const Tree& tree, std::span<const double> values) {
  std::vector<Pose> poses(tree.links.size());
  for (std::size_t i = 1; i < poses.size(); ++i) {
    const Link& link = tree.links[i];
    const Mimic source = link.joint.mimic.value_or(Mimic{static_cast<int>(i)});
    const double value = source.multiplier * values[source.link] + source.offset;
    poses[i] = poses[link.parent] * joint_pose(link.joint, value);
  }
  return poses;
}

Body transformed(const Body& body, const Pose& pose) noexcept {
  const Matrix3 rotation = pose.orientation.toRotationMatrix();
  return {body.mass, pose * body.com, rotation * body.inertia * rotation.transpose()};
}

}  // namespace strutwork
