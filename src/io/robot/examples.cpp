#include <fmt/format.h>

#include <strutwork/io/robot_file.hpp>

#include "io/text.hpp"

namespace strutwork {
namespace {

struct Example {
  std::string_view name, text;
};

constexpr Example bundled_examples[] = {
#include "examples.inc"  // Made from examples/robots by cmake/Examples.cmake.
};

}  // namespace

std::vector<std::string> example_names() {
  std::vector<std::string> names;
  for (const Example& example : bundled_examples) names.emplace_back(example.name);
  return names;
}

std::string_view example_text(std::string_view name) {
  for (const Example& example : bundled_examples) {
    if (example.name == name) return example.text;
  }
  throw Error(fmt::format("there is no example {}; there are {}", in_quotes(name),
                          fmt::join(example_names(), ", ")));
}

RobotFile load_example(std::string_view name) { return parse_robot(example_text(name), {}, name); }

}  // namespace strutwork
