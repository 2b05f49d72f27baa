#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <strutwork/arm/arm.hpp>
#include <strutwork/core/euler.hpp>
#include <strutwork/io/units.hpp>
#include <strutwork/mechanism/mechanism.hpp>
#include <strutwork/platform/platform.hpp>
#include <variant>
#include <vector>

namespace strutwork {

using Robot = std::variant<Platform, Arm, Mechanism>;

/// A robot, which is always in SI units, and how its file and tables write numbers.
struct RobotFile {
  Robot robot;
  Units units;
  EulerOrder euler;
};

/// Which chain of a URDF to load. By default it runs from the root to the only leaf.
struct LoadOptions {
  std::string base;
  std::string tip;
  /// A YAML file that closes the URDF's loops, which makes it a mechanism with `tip` as its task.
  std::string loops;
};

/// Throws Error, with the file, the line and the cause, for anything unusable.
RobotFile load_robot(const std::filesystem::path& path, const LoadOptions& options = {});

/// The same from a file's text. `source` names it in messages, and paths in it start from there.
RobotFile parse_robot(std::string_view text, const LoadOptions& options = {},
                      const std::filesystem::path& source = "robot");

/// The text of a robot file that reads back as the same robot.
std::string to_toml(const RobotFile& file);

/// The robots that are built into the library.
std::vector<std::string> example_names();
/// These throw Error, listing the names, for an unknown one.
std::string_view example_text(std::string_view name);
RobotFile load_example(std::string_view name);

}  // namespace strutwork
