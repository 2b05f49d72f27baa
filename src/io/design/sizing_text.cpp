#include "io/design/terms.hpp"

namespace strutwork {
namespace {

std::string demand_table(const Sizing& sizing, const Units& units) {
  constexpr std::string_view form = "{:<12} {:>14} {:>16} {:>18} {:>14} {:>14} {:>12}\n";
  std::string text = fmt::format(form, "actuator", "stroke used", "peak speed", "peak acceleration",
                                 "peak force", "RMS force", "peak power");
  for (const DriveSizing& needs : sizing.drives) {
    const Dimension joint = joint_dimension(needs.drive), force = force_dimension(needs.drive);
    text += fmt::format(form, needs.drive.name, quantity_text(needs.stroke(), joint, units),
                        quantity_text(needs.speed.value, joint, units, 1),
                        quantity_text(needs.acceleration.value, joint, units, 2),
                        quantity_text(needs.peak_force().value, force, units),
                        quantity_text(needs.rms_force, force, units),
                        fmt::format("{:.5g} W", needs.power.value));
    const auto when = [](const Peak& peak) { return fmt::format("{:.6g} s", peak.time); };
    text += fmt::format(form, "  at t", "", when(needs.speed), when(needs.acceleration),
                        when(needs.peak_force()), "", when(needs.power));
  }
  return text;
}

std::string margin_table(const Sizing& sizing, const Units& units) {
  constexpr std::string_view form = "{:<12} {:<13} {:>15} {:>15} {:>15} {:>12}{}\n";
  std::string rows;
  for (const DriveSizing& needs : sizing.drives) {
    for (const Margin& margin : needs.margins()) {
      const auto amount = [&](double value) {
        return quantity_text(value, limit_dimension(needs.drive, margin.limit), units,
                             margin.limit == DriveLimit::speed ? 1 : 0);
      };
      rows += fmt::format(form, needs.drive.name, spaced(to_string(margin.limit)),
                          amount(margin.bound), amount(margin.worst.value), amount(margin.margin),
                          fmt::format("{:.6g} s", margin.worst.time),
                          margin.is_passed() ? "  EXCEEDED" : "");
    }
  }
  if (rows.empty()) return "The robot states no range, speed or force to check against.\n";
  return fmt::format(form, "actuator", "limit", "bound", "worst", "margin", "at t", "") + rows;
}

}  // namespace

std::string verdict_text(const Sizing& sizing) {
  if (sizing.unsolved > 0) {
    return fmt::format(
        "{} of {} samples have no solution and are left out; the first is {}, at t = {:.6g} s.\n",
        sizing.unsolved, sizing.samples, to_string(sizing.first_failure), sizing.failure_time);
  }
  return sizing.ok() ? fmt::format("No limit is exceeded in {} samples.\n", sizing.samples)
                     : "The motion exceeds a limit.\n";
}

std::string to_text(const Sizing& sizing, const TableLayout& layout) {
  if (sizing.unsolved == sizing.samples) return verdict_text(sizing);
  return fmt::format("{}\n{}\n{}", demand_table(sizing, layout.units),
                     margin_table(sizing, layout.units), verdict_text(sizing));
}

}  // namespace strutwork
