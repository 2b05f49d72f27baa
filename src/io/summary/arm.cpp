// What check prints for an arm.
#include <fmt/core.h>

#include "io/summary/kinds.hpp"

namespace strutwork {
namespace {

std::string joint_table(const Arm& arm, const TableLayout& layout) {
  constexpr std::string_view form = "{:<{}} {:<10} {}\n";
  const Columns columns = layout.columns(Quantity::q);
  std::size_t width = 12;
  for (const Column& column : columns) width = std::max(width, column.name.size());
  std::string text = fmt::format(form, "joint", width, "type", "range");
  for (int j = 0; j < arm.joint_count(); ++j) {
    text += fmt::format(form, columns[j].name, width, arm.is_rotary(j) ? "revolute" : "prismatic",
                        range_text(arm.joint(j).range, columns[j].dimension, layout.units));
  }
  const std::vector<Link>& links = arm.spec().tree.links;
  for (const Link& link : links) {
    if (const std::optional<Mimic>& mimic = link.joint.mimic) {
      text += fmt::format(form, link.joint.name, width, "mimic",
                          fmt::format("{:.7g} × {} {:+.7g}", mimic->multiplier,
                                      links[mimic->link].joint.name, mimic->offset));
    }
  }
  return text;
}

}  // namespace

std::string summary(const Arm& arm, const TableLayout& layout) {
  const ArmSpec& spec = arm.spec();
  const int joints = arm.joint_count(), freedoms = arm.freedoms();
  std::string text = fmt::format(
      "{}: an arm with {} freedoms and {} joints{}\n", spec.name.empty() ? "robot" : spec.name,
      freedoms, joints, joints > freedoms ? fmt::format(" ({} spare)", joints - freedoms) : "");
  if (arm.dh()) {
    const bool standard = arm.dh()->convention == DhConvention::standard;
    text += fmt::format("chain         {} DH\n", standard ? "standard" : "modified");
  } else {
    text += fmt::format("chain         from {} to {}\n", spec.base, spec.tip);
  }
  text += layout_summary(layout);
  text +=
      fmt::format("size          {:.4g} {}\n", arm.size() / layout.units.scale(Dimension::length),
                  layout.units.name(Dimension::length));
  text += fmt::format("pose at zero  {}\n", pose_text(layout.rest, layout));
  for (const Link& link : spec.tree.links) {
    if (const char* fault = find_fault(link.body)) {
      text += fmt::format("warning       link {}: {}\n", link.name, fault);
    }
  }
  return text + '\n' + joint_table(arm, layout);
}

}  // namespace strutwork
