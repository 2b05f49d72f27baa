// What check prints for a platform.
#include <fmt/core.h>

#include "io/summary/kinds.hpp"

namespace strutwork {
namespace {

std::string leg_table(const Platform& platform, const TableLayout& layout) {
  constexpr std::array<const char*, 3> types{"strut", "crank", "slider"};
  constexpr std::string_view form = "{:<12} {:<7} {:<18} {}\n";
  const std::optional<Pose>& home = platform.spec().home;
  const JointResult at_home = home ? platform.ik(*home) : JointResult();
  const Columns columns = layout.columns(Quantity::q);

  std::string text = fmt::format(form, "joint", "type", "at home", "range");
  for (int i = 0; i < platform.joint_count(); ++i) {
    const Leg& leg = platform.spec().legs[i];
    const double scale = layout.units.scale(columns[i].dimension);
    const std::string_view unit = layout.units.name(columns[i].dimension);
    const double value = home && std::abs(at_home.q[i]) > 1e-13 ? at_home.q[i] : 0;
    std::string range = range_text(leg.range, columns[i].dimension, layout.units);
    if (home && (value < leg.range.lower || value > leg.range.upper)) range += " (home is outside)";
    text += fmt::format(form, columns[i].name, types[leg.type.index()],
                        home ? fmt::format("{:.7g} {}", value / scale, unit) : "", range);
  }
  return text;
}

}  // namespace

std::string summary(const Platform& platform, const TableLayout& layout) {
  constexpr std::array<const char*, 3> motions{"spatial", "planar", "translating"};
  const PlatformSpec& spec = platform.spec();
  const double length = layout.units.scale(Dimension::length);
  const auto spare = platform.joint_count() - std::ssize(platform.freedoms());

  std::string text = fmt::format(
      "{}: a {} platform with {} freedoms and {} legs{}\n", spec.name.empty() ? "robot" : spec.name,
      motions[static_cast<int>(spec.motion)], platform.freedoms().size(), platform.joint_count(),
      spare > 0 ? fmt::format(" ({} spare)", spare) : "");
  text += layout_summary(layout);
  text += fmt::format("size          {:.4g} {}\n", platform.size() / length,
                      layout.units.name(Dimension::length));
  text += fmt::format("pivot         {:.7g}, {:.7g}, {:.7g}\n", spec.pivot.x() / length,
                      spec.pivot.y() / length, spec.pivot.z() / length);
  if (spec.home) {
    text += fmt::format("home          {}\n", pose_text(*spec.home, layout));
    text += fmt::format("conditioning  {:.3g} at home (1 is best, 0 is singular)\n",
                        platform.conditioning(*spec.home));
  } else {
    text += "home          none, so fk needs --guess or --all\n";
  }
  return text + '\n' + leg_table(platform, layout);
}

}  // namespace strutwork
