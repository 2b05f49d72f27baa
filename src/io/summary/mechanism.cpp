// What check prints for a mechanism.
#include <fmt/core.h>

#include "io/robot/tree_keys.hpp"
#include "io/summary/kinds.hpp"
#include "io/text.hpp"

namespace strutwork {
namespace {

std::string actuation(const Mobility& mobility) {
  std::string text;
  if (mobility.undriven > 0) {
    text = fmt::format("under-actuated: {} left free with the drives held",
                       counted(mobility.undriven, "freedom"));
  }
  if (mobility.redundant_drives > 0) {
    text += fmt::format("{}over-actuated: {}", text.empty() ? "" : "; ",
                        counted(mobility.redundant_drives, "spare drive"));
  }
  return text.empty() ? "fully actuated" : text;
}

std::string moving_joint_table(const Mechanism& mechanism, const Units& units) {
  const MechanismSpec& spec = mechanism.spec();
  std::size_t width = 12;
  for (const int link : mechanism.moving_links()) {
    width = std::max(width, spec.tree.links[link].joint.name.size());
  }
  constexpr std::string_view form = "{:<{}} {:<10} {:<8} {}\n";
  std::string text = fmt::format(form, "joint", width, "type", "drive", "at home");
  for (const int link : mechanism.moving_links()) {
    const Joint& joint = spec.tree.links[link].joint;
    const Dimension dimension = joint_dimension(joint);
    const auto drive = std::ranges::find(spec.driven, link);
    const double home = std::abs(spec.home[link]) > 1e-13 ? spec.home[link] : 0;
    const bool outside = home < joint.range.lower || home > joint.range.upper;
    text += fmt::format(
        form, joint.name, width, dimension == Dimension::angle ? "revolute" : "prismatic",
        drive == spec.driven.end() ? "" : fmt::format("q{}", drive - spec.driven.begin() + 1),
        fmt::format("{:.7g} {}{}", home / units.scale(dimension), units.name(dimension),
                    outside ? " (outside its range)" : ""));
  }
  return text;
}

}  // namespace

std::string summary(const Mechanism& mechanism, const TableLayout& layout) {
  const MechanismSpec& spec = mechanism.spec();
  const Mobility& mobility = mechanism.mobility();
  const std::string_view length = layout.units.name(Dimension::length);
  std::string text = fmt::format(
      "{}: a mechanism with {}, {} and {}\n", spec.name.empty() ? "robot" : spec.name,
      counted(std::ssize(mechanism.moving_links()), "moving joint"),
      counted(std::ssize(spec.loops), "loop"), counted(mechanism.joint_count(), "drive"));
  text += layout_summary(layout);
  text += fmt::format("size          {:.4g} {}\n",
                      mechanism.size() / layout.units.scale(Dimension::length), length);
  text += fmt::format("equations     {} ({} redundant)\n", mobility.equations,
                      mobility.redundant_equations);
  text += fmt::format("mobility      {} ({} idle)\n", mobility.freedoms, mobility.idle);
  text += fmt::format("actuation     {}\n", actuation(mobility));
  if (spec.task) {
    text += fmt::format("task frame    on {}\n", spec.tree.links[spec.task->link].name);
    text += fmt::format("home          {}\n", pose_text(layout.rest, layout));
  } else {
    text += "task frame    none, so tables hold joint values only\n";
  }
  return text + '\n' + moving_joint_table(mechanism, layout.units);
}

}  // namespace strutwork
