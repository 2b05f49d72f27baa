// The loop files of Gepetto's example-parallel-robots.
#include "io/robot/loop_yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <strutwork/io/files.hpp>
#include <strutwork/io/urdf.hpp>

#include "io/robot/kinds.hpp"
#include "io/text.hpp"

namespace strutwork {
namespace {

constexpr std::size_t max_loop_file_bytes = 64 << 10;

class LoopFile {
 public:
  LoopFile(std::string_view text, std::string source) : source_(std::move(source)) {
    if (text.size() > max_loop_file_bytes) {
      throw error_at(source_, 0,
                     fmt::format("a loop file may have at most {} bytes", max_loop_file_bytes));
    }
    const YAML::Node root = parse(text);
    if (!root.IsMap()) fail(root, "a loop file needs the keys closed_loop, type and name_mot");
    for (const auto& entry : root) add_list(entry.first, entry.second);
  }

  std::vector<Loop> loops(const Tree& tree) const {
    const YAML::Node &pairs = list("closed_loop"), &types = list("type");
    if (types.size() != pairs.size()) {
      fail(types, fmt::format("there are {} loops but {} types", pairs.size(), types.size()));
    }
    std::vector<Loop> loops;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const YAML::Node pair = pairs[i];
      if (!pair.IsSequence() || pair.size() != 2) fail(pair, "a loop is a list of two names");
      const std::string type = lower_case(word(types[i]));
      if (type != "3d" && type != "6d")
        fail(types[i], "a loop's type is 3d or 6d, not " + in_quotes(type));
      loops.push_back({.type = type == "3d" ? LoopType::point : LoopType::weld,
                       .first = frame(tree, pair[0]),
                       .second = frame(tree, pair[1])});
    }
    return loops;
  }

  std::vector<int> driven(const Tree& tree) const {
    std::vector<int> links;
    for (const YAML::Node& name : list("name_mot")) {
      if (links.emplace_back(find_joint(tree, word(name))) < 0) {
        fail(name, "the URDF has no joint " + in_quotes(word(name)));
      }
    }
    return links;
  }

 private:
  [[noreturn]] void fail(const YAML::Node& at, const std::string& message) const {
    throw error_at(source_, at.Mark().line + 1, message);
  }

  YAML::Node parse(std::string_view text) const {
    try {
      return YAML::Load(std::string(text));
    } catch (const YAML::Exception& error) {
      throw error_at(source_, error.mark.line + 1,
                     "this is not valid YAML: " + in_quotes(error.msg));
    }
  }

  void add_list(const YAML::Node& key, const YAML::Node& value) {
    const std::string name = word(key);
    const bool retypes_joints = name == "joint_name" || name == "joint_type";
    if (!retypes_joints && name != "closed_loop" && name != "type" && name != "name_mot") {
      fail(key, "unknown key " + in_quotes(name) + "; the keys are closed_loop, type and name_mot");
    }
    if (!value.IsSequence()) fail(key, name + " must be a list");
    if (retypes_joints && value.size() > 0) {
      fail(key, name + " is not supported; write those joints in the URDF as revolute ones");
    }
    if (!lists_.emplace(name, value).second) fail(key, name + " is given twice");
  }

  const YAML::Node& list(const std::string& key) const {
    const auto found = lists_.find(key);
    if (found == lists_.end()) throw error_at(source_, 0, "the key " + key + " is missing");
    return found->second;
  }

  std::string word(const YAML::Node& node) const {
    if (!node.IsScalar()) fail(node, "a name was expected here");
    return node.Scalar();
  }

  /// A joint's name stands for the link that it moves.
  LinkFrame frame(const Tree& tree, const YAML::Node& node) const {
    const std::string name = word(node);
    const int link = find_link(tree, name) >= 0 ? find_link(tree, name) : find_joint(tree, name);
    if (link < 0) fail(node, "the URDF has no link or joint " + in_quotes(name));
    return {link};
  }

  std::string source_;
  std::map<std::string, YAML::Node> lists_;
};

std::optional<LinkFrame> only_free_leaf(const MechanismSpec& spec) {
  const std::vector<Link>& links = spec.tree.links;
  std::vector<char> moves(links.size()), candidate(links.size());
  for (std::size_t i = 1; i < links.size(); ++i) {
    candidate[i] = moves[i] = moves[links[i].parent] || links[i].joint.type != JointType::fixed;
    candidate[links[i].parent] = false;
  }
  for (const Loop& loop : spec.loops)
    candidate[loop.first.link] = candidate[loop.second.link] = false;
  if (std::ranges::count(candidate, 1) != 1) return {};
  return LinkFrame{static_cast<int>(std::ranges::find(candidate, 1) - candidate.begin())};
}

}  // namespace

Tree load_tree(const std::filesystem::path& urdf) {
  return parse_urdf(read_text(urdf, max_robot_bytes), urdf.string());
}

Mechanism close_loops(const Tree& tree, std::string_view text, const std::filesystem::path& source,
                      const LoadOptions& options) {
  const LoopFile file(text, source.string());
  MechanismSpec spec{.name = source.stem().string(), .tree = tree};
  spec.loops = file.loops(spec.tree);
  spec.driven = file.driven(spec.tree);
  const std::string& tip = options.tip;
  spec.task = tip.empty() ? only_free_leaf(spec) : LinkFrame{find_link(spec.tree, tip)};
  try {
    if (!options.base.empty()) throw Error("a mechanism's base is the root of its URDF");
    if (spec.task && spec.task->link < 0) throw Error("the URDF has no link " + in_quotes(tip));
    return Mechanism(std::move(spec));
  } catch (const Error& error) {
    throw error_at(source.string(), 0, error.what());
  }
}

}  // namespace strutwork
