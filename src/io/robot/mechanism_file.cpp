// The keys of a mechanism's file.
#include <algorithm>
#include <set>
#include <strutwork/io/urdf.hpp>
#include <strutwork/mechanism/solver.hpp>

#include "io/robot/kinds.hpp"
#include "io/robot/loop_yaml.hpp"
#include "io/robot/tree_keys.hpp"
#include "io/text.hpp"

namespace strutwork {
namespace {

void describe_required_link(Section& keys, std::string_view key, const Tree& tree, int& link) {
  std::string name = keys.reading() ? "" : tree.links[link].name;
  keys.required(key, name);
  if (!keys.holds(key, TomlValue::Kind::text)) return;
  link = find_link(tree, name);
  if (link < 0) keys.fail(key, "there is no link " + in_quotes(name));
}

void describe_link_frame(Section& parent, std::string_view key, const Tree& tree,
                         LinkFrame& frame) {
  const auto describe = [&](Section& keys) {
    describe_required_link(keys, "link", tree, frame.link);
    keys.optional("origin", frame.pose);
  };
  parent.table(key, describe, true);
}

void describe_freedoms(Section& root, std::vector<int>& freedoms) {
  std::vector<std::string> all, names;
  for (const Column& column : TableLayout().columns(Quantity::pose)) all.push_back(column.name);
  for (const int freedom : freedoms) names.push_back(all[freedom]);
  root.optional("freedoms", names, Dimension::none, all);
  freedoms.clear();
  for (const std::string& name : names) {
    const auto found = std::ranges::find(all, name);
    if (found == all.end()) {
      root.fail("freedoms", in_quotes(name) + " is not a freedom; they are x, y, z, rx, ry and rz");
    }
    freedoms.push_back(static_cast<int>(found - all.begin()));
  }
  root.file().planar = std::ranges::all_of(freedoms, [](int k) { return k < 2 || k == 5; });
}

void describe_links(Section& root, Tree& tree) {
  std::string urdf;
  root.optional("urdf", urdf);
  if (!urdf.empty()) {
    tree = load_tree(root.file().source.parent_path() / urdf);
    return;
  }
  describe_tree(root, tree);
  if (tree.links.empty()) root.fail("link", "a mechanism needs [[link]] tables, or the key urdf");
  std::set<std::string_view> names;
  for (Link& link : std::span(tree.links).subspan(1)) {
    if (link.joint.name.empty()) link.joint.name = link.name;
    if (!names.insert(link.joint.name).second) {
      root.fail("link", "two joints are called " + in_quotes(link.joint.name));
    }
  }
}

void describe_driven(Section& root, MechanismSpec& spec) {
  std::vector<std::string> names;
  for (const int link : spec.driven) names.push_back(spec.tree.links[link].joint.name);
  root.required("driven", names);
  spec.driven.clear();
  for (const std::string& name : names) {
    if (spec.driven.emplace_back(find_joint(spec.tree, name)) < 0) {
      root.fail("driven", "there is no joint " + in_quotes(name));
    }
  }
}

void describe_home(Section& root, MechanismSpec& spec) {
  spec.home.resize(spec.tree.links.size());
  root.table("home", [&](Section& keys) {
    bool any_moves = false;
    for (std::size_t link = 0; link < spec.home.size(); ++link) {
      const Joint& joint = spec.tree.links[link].joint;
      if (joint.type == JointType::fixed) continue;
      keys.optional(joint.name, spec.home[link], joint_dimension(joint));
      any_moves = true;
    }
    if (!any_moves) root.fail("link", "the mechanism has no moving joint");
  });
}

void describe_mechanism(Section& root, MechanismSpec& spec) {
  describe_name_and_gravity(root, spec.name, spec.gravity);
  describe_freedoms(root, spec.freedoms);
  describe_links(root, spec.tree);
  describe_driven(root, spec);
  describe_home(root, spec);
  if (root.reading() && !root.holds("task", TomlValue::Kind::table)) {
    root.table("task", [](Section&) {});
  } else if (root.reading() || spec.task) {
    describe_link_frame(root, "task", spec.tree, root.reading() ? spec.task.emplace() : *spec.task);
  }
  root.tables("loop", spec.loops, [&](Section& keys, Loop& loop) {
    keys.optional("name", loop.name);
    keys.choice("type", loop.type, {"point", "hinge", "weld"});
    describe_link_frame(keys, "first", spec.tree, loop.first);
    describe_link_frame(keys, "second", spec.tree, loop.second);
    if (loop.type == LoopType::hinge)
      keys.optional("axis", loop.axis, Dimension::none, Loop().axis);
  });
  root.tables("damper", spec.dampers, [&](Section& keys, Damper& damper) {
    describe_required_link(keys, "first", spec.tree, damper.first);
    describe_required_link(keys, "second", spec.tree, damper.second);
    keys.required("damping", damper.damping);
    keys.optional("free_axis", damper.free_axis);
  });
}

/// A file refers to links and joints by name, so each needs one of its own.
void name_uniquely(Tree& tree) {
  std::set<std::string> links, joints;
  const auto settle = [](std::string& name, std::set<std::string>& taken,
                         const std::string& spare) {
    if (name.empty()) name = spare;
    while (!taken.insert(name).second) name += '_';
  };
  for (Link& link : tree.links) {
    settle(link.name, links, "link" + std::to_string(links.size()));
    if (link.parent >= 0) settle(link.joint.name, joints, link.name);
  }
}

}  // namespace

Robot read_mechanism(Section& root) {
  MechanismSpec spec;
  describe_mechanism(root, spec);
  return root.build("link", [&] { return Mechanism(std::move(spec)); });
}

void write_robot(Section& root, const Mechanism& mechanism) {
  MechanismSpec spec = mechanism.spec();
  name_uniquely(spec.tree);
  describe_mechanism(root, spec);
}

void fill_layout(TableLayout& layout, const Mechanism& mechanism) {
  for (int j = 0; j < mechanism.joint_count(); ++j) {
    layout.joints.push_back({mechanism.joint(j).name, mechanism.is_rotary(j)});
  }
  layout.freedoms = mechanism.spec().freedoms;
  layout.rest = MechanismSolver(mechanism).pose();
}

}  // namespace strutwork
