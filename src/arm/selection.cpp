// From a tree and two names to an arm's links and joints.
#include <algorithm>
#include <numeric>
#include <strutwork/core/error.hpp>

#include "arm/model.hpp"

namespace strutwork {
namespace {

std::string link_names(const Tree& tree, const std::vector<int>& links) {
  constexpr std::size_t most = 60;
  std::string names;
  for (std::size_t i = 0; i < std::min(links.size(), most); ++i) {
    names += (i > 0 ? ", " : "") + tree.links[links[i]].name;
  }
  if (links.size() > most) names += " and " + std::to_string(links.size() - most) + " more";
  return names;
}

int named_link(const Tree& tree, const std::string& name, const char* role) {
  if (const int link = find_link(tree, name); link >= 0) return link;
  std::vector<int> all(tree.links.size());
  std::iota(all.begin(), all.end(), 0);
  throw Error(std::string("the ") + role + " \"" + name + "\" is not a link; the links are " +
              link_names(tree, all));
}

int only_leaf(const Tree& tree, int base) {
  std::vector<bool> below(tree.links.size()), is_parent(tree.links.size());
  for (int i = 1; i < std::ssize(tree.links); ++i) {
    const int parent = tree.links[i].parent;
    below[i] = parent == base || below[parent];
    is_parent[parent] = true;
  }
  std::vector<int> leaves;
  for (int i = 1; i < std::ssize(tree.links); ++i) {
    if (below[i] && !is_parent[i]) leaves.push_back(i);
  }
  if (leaves.empty()) throw Error("no link hangs from \"" + tree.links[base].name + '"');
  if (leaves.size() > 1) {
    throw Error("the robot has several ends, so choose a tip (--tip), such as one of these: " +
                link_names(tree, leaves));
  }
  return leaves[0];
}

/// Roots the spec at its base, and returns its tip.
int settle_ends(ArmSpec& spec) {
  Tree& tree = spec.tree;
  const int base = spec.base.empty() ? 0 : named_link(tree, spec.base, "base");
  int tip = spec.tip.empty() ? only_leaf(tree, base) : named_link(tree, spec.tip, "tip");
  spec.base = tree.links[base].name;
  spec.tip = tree.links[tip].name;
  if (base == 0) return tip;
  const Pose base_pose = link_poses(tree, std::vector<double>(tree.links.size()))[base];
  spec.gravity = base_pose.orientation.conjugate() * spec.gravity;
  tree = rerooted(tree, base);
  return named_link(tree, spec.tip, "tip");
}

void hold_other_joints(ArmModel& model) {
  for (int i = 1; i < std::ssize(model.spec.tree.links); ++i) {
    const Mimic source = model.source(i);
    if (source.link < std::ssize(model.joint_links)) continue;
    Joint& joint = model.spec.tree.links[i].joint;
    joint = {.name = joint.name, .origin = joint_pose(joint, source.offset)};
  }
}

/// A mimic's limits bind the joint that it follows. Files often give a mimic its leader's limits
/// whatever the multiplier, so limits that would leave no motion are ignored.
void apply_mimic_limits(Tree& tree, int link) {
  const Joint& follower = tree.links[link].joint;
  if (!follower.mimic || follower.mimic->multiplier == 0) return;
  const Mimic& mimic = *follower.mimic;
  const double a = (follower.range.lower - mimic.offset) / mimic.multiplier;
  const double b = (follower.range.upper - mimic.offset) / mimic.multiplier;
  Range& range = tree.links[mimic.link].joint.range;
  const Range both{std::max(range.lower, std::min(a, b)), std::min(range.upper, std::max(a, b))};
  if (both.lower < both.upper) range = both;
}

}  // namespace

Mimic ArmModel::source(int link) const noexcept {
  Mimic mimic = spec.tree.links[link].joint.mimic.value_or(Mimic{link});
  mimic.link = static_cast<int>(std::find(joint_links.begin(), joint_links.end(), mimic.link) -
                                joint_links.begin());
  return mimic;
}

void select_chain(ArmModel& model, ArmSpec spec) {
  if (!spec.gravity.allFinite()) throw Error("gravity must be finite");
  spec.tree = validated(std::move(spec.tree));
  model.tip = settle_ends(spec);
  model.spec = std::move(spec);
  Tree& tree = model.spec.tree;

  for (int link = model.tip; link != 0; link = tree.links[link].parent) model.path.push_back(link);
  std::reverse(model.path.begin(), model.path.end());
  int moving = 0;
  for (const int link : model.path) {
    const Joint& joint = tree.links[link].joint;
    if (joint.type == JointType::fixed) continue;
    ++moving;
    apply_mimic_limits(tree, link);
    const int leader = joint.mimic ? joint.mimic->link : link;
    // A leader on the path keeps its own place in the order.
    const bool waits = leader != link && std::count(model.path.begin(), model.path.end(), leader);
    if (!waits && model.source(link).link == std::ssize(model.joint_links)) {
      model.joint_links.push_back(leader);
    }
  }
  const std::string ends = "between \"" + model.spec.base + "\" and \"" + model.spec.tip + '"';
  if (moving == 0) throw Error("no joint moves " + ends);
  if (moving > max_joints) {
    throw Error(std::to_string(moving) + " joints move " + ends + ", but an arm can have only " +
                std::to_string(max_joints));
  }
  hold_other_joints(model);
}

}  // namespace strutwork
