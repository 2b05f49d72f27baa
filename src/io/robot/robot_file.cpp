#include <fmt/core.h>

#include <strutwork/io/files.hpp>
#include <strutwork/io/robot_file.hpp>
#include <strutwork/io/urdf.hpp>

#include "io/robot/kinds.hpp"
#include "io/robot/loop_yaml.hpp"

namespace strutwork {
namespace {

constexpr int robot_format = 1;

struct RobotKind {
  std::string_view name;
  Robot (*read)(Section& root);
};

/// In the order of Robot's alternatives.
constexpr std::array robot_kinds{
    RobotKind{"platform", read_platform},
    RobotKind{"arm", read_arm},
    RobotKind{"mechanism", read_mechanism},
};
static_assert(robot_kinds.size() == std::variant_size_v<Robot>);

/// No TOML file starts with a tag.
bool is_urdf(std::string_view text, const std::filesystem::path& source) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  return (start != text.npos && text[start] == '<') || source.extension() == ".urdf";
}

void describe_format(Section& root) {
  int format = robot_format;
  root.optional("format", format, Dimension::none, root.reading() ? robot_format : 0);
  if (format != robot_format) {
    root.fail("format",
              fmt::format("this version of strutwork reads format {}, not {}{}", robot_format,
                          format, format > robot_format ? "; the file needs a newer one" : ""));
  }
}

void describe_conventions(Section& root) {
  FileContext& file = root.file();
  const auto describe_units = [&](Section& units) {
    units.choice("length", file.units.length, {length_unit_names.begin(), length_unit_names.end()});
    units.choice("angle", file.units.angle, {angle_unit_names.begin(), angle_unit_names.end()});
  };
  root.table("units", describe_units, true);

  std::string euler = file.euler.name();
  root.optional("euler", euler, Dimension::none, EulerOrder().name());
  try {
    file.euler = EulerOrder(euler);
  } catch (const Error& error) {
    root.fail("euler", error.what());
  }
}

/// The keys that say how to read the others.
void describe_heading(Section& root, std::size_t& kind) {
  describe_format(root);
  Section::Names names;
  for (const RobotKind& known : robot_kinds) names.push_back(known.name);
  root.choice("kind", kind, names);
  describe_conventions(root);
}

}  // namespace

void describe_name_and_gravity(Section& root, std::string& name, Vector3& gravity) {
  root.optional("name", name);
  root.optional("gravity", gravity, Dimension::none, PlatformSpec().gravity);
}

RobotFile load_robot(const std::filesystem::path& path, const LoadOptions& options) {
  return parse_robot(read_text(path, max_robot_bytes), options, path);
}

RobotFile parse_robot(std::string_view text, const LoadOptions& options,
                      const std::filesystem::path& source) {
  if (source.extension() == ".yaml" || source.extension() == ".yml") {
    if (!options.loops.empty()) throw Error("--loops goes with a URDF, not with another loop file");
    const Tree tree = load_tree(std::filesystem::path(source).replace_extension(".urdf"));
    return {close_loops(tree, text, source, options)};
  }
  if (!options.loops.empty()) {
    if (!is_urdf(text, source))
      throw Error("--loops goes with a URDF; a TOML file has [[loop]] tables");
    const Tree tree = parse_urdf(text, source.string());
    return {close_loops(tree, read_text(options.loops, max_robot_bytes), options.loops, options)};
  }
  if (is_urdf(text, source)) return {parse_urdf_arm(text, options, source.string())};
  TomlValue document = parse_toml(text, source.string());
  FileContext file{.source = source};
  Section root(document, file);
  std::size_t kind = 0;
  describe_heading(root, kind);
  if (!options.base.empty() || !options.tip.empty()) {
    root.fail("kind", "a base or a tip can be chosen only in a URDF");
  }
  return {robot_kinds[kind].read(root), file.units, file.euler};
}

std::string to_toml(const RobotFile& file) {
  TomlValue document;
  FileContext context{.reading = false, .units = file.units, .euler = file.euler};
  Section root(document, context);
  std::size_t kind = file.robot.index();
  describe_heading(root, kind);
  std::visit([&](const auto& robot) { write_robot(root, robot); }, file.robot);
  return toml_document(document);
}

TableLayout table_layout(const RobotFile& file) {
  TableLayout layout{.units = file.units, .euler = file.euler};
  std::visit([&](const auto& robot) { fill_layout(layout, robot); }, file.robot);
  return layout;
}

}  // namespace strutwork
