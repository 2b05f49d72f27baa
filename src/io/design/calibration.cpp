#include <fmt/core.h>

#include <algorithm>
#include <strutwork/core/error.hpp>
#include <strutwork/io/calibration.hpp>

#include "io/json.hpp"

namespace strutwork {
namespace {

/// Returns visit(the robot), which must be of a kind that can be calibrated.
template <class Visit>
auto with_platform_or_arm(const RobotFile& file, const Visit& visit) {
  if (const auto* platform = std::get_if<Platform>(&file.robot)) return visit(*platform);
  if (const auto* arm = std::get_if<Arm>(&file.robot)) return visit(*arm);
  throw Error("only a platform or an arm can be calibrated");
}

/// Selects the table's pose columns, and says whether only its positions are to be used.
bool select_measured(TableReader& table, bool positions_only) {
  const std::vector<int> wanted = table.layout().freedoms;
  const std::vector<int> present = table.keep_present_freedoms();
  const auto positions = [](const std::vector<int>& freedoms) {
    return std::ranges::count_if(freedoms, [](int freedom) { return freedom < 3; });
  };
  if (positions(present) < positions(wanted)) {
    throw Error("the measurements need a column for each coordinate of the position");
  }
  positions_only = positions_only || positions(present) == std::ssize(present);
  if (!positions_only && present != wanted) {
    throw Error(
        "the measurements have only some of the angles; add the others, or use --positions-only");
  }
  table.select(Quantity::pose);
  return positions_only;
}

Dimension dimension_of(const FittedParameter& parameter) {
  return parameter.angle ? Dimension::angle : Dimension::length;
}

std::string row_list_text(std::string_view label, const std::vector<int>& rows) {
  constexpr std::size_t most_shown = 20;
  std::string text = fmt::format("{}: {}", label, rows.empty() ? "none" : "row");
  for (std::size_t i = 0; i < std::min(rows.size(), most_shown); ++i) {
    text += fmt::format("{} {}", i > 0 ? "," : rows.size() > 1 ? "s" : "", rows[i] + 1);
  }
  if (rows.size() > most_shown) text += fmt::format(" and {} more", rows.size() - most_shown);
  return text + "\n";
}

std::string pose_errors_text(const CalibrationReport& report, const Units& units) {
  std::string text =
      fmt::format("{:<24}{:>12}{:>12}\n", "Error on held-out rows", "before", "after");
  const auto add = [&](std::string_view label, double PoseErrors::*error, Dimension dimension) {
    if (std::isnan(report.before.*error) && dimension == Dimension::angle) return;
    text += fmt::format("  {:<22}{:>12.4g}{:>12.4g} {}\n", label,
                        report.before.*error / units.scale(dimension),
                        report.after.*error / units.scale(dimension), units.name(dimension));
  };
  add("position, RMS", &PoseErrors::rms_position, Dimension::length);
  add("position, worst", &PoseErrors::max_position, Dimension::length);
  add("angle, RMS", &PoseErrors::rms_angle, Dimension::angle);
  add("angle, worst", &PoseErrors::max_angle, Dimension::angle);
  if (report.after.rms_position >= report.before.rms_position) {
    text += "The fit is no better than the nominal geometry on these rows.\n";
  }
  text += fmt::format("Noise in a measured coordinate: {:.2g} {}",
                      report.position_noise / units.scale(Dimension::length),
                      units.name(Dimension::length));
  if (!std::isnan(report.angle_noise)) {
    text += fmt::format(", {:.2g} {}", report.angle_noise / units.scale(Dimension::angle),
                        units.name(Dimension::angle));
  }
  return text + "\n";
}

std::string parameters_text(const std::vector<FittedParameter>& parameters, const Units& units) {
  std::size_t width = 12;
  for (const FittedParameter& parameter : parameters)
    width = std::max(width, parameter.name.size());
  std::string fitted = fmt::format("{:<{}}  {:>15}{:>15}{:>12}{:>13}\n", "Parameter", width,
                                   "nominal", "fitted", "change", "uncertainty");
  std::string kept;
  for (const FittedParameter& parameter : parameters) {
    if (!parameter.determined()) {
      kept += fmt::format("  {}\n", parameter.name);
      continue;
    }
    const double scale = units.scale(dimension_of(parameter));
    fitted += fmt::format("  {:<{}}{:>15.8g}{:>15.8g}{:>+12.3g}{:>13.2g} {}\n", parameter.name,
                          width, parameter.nominal / scale, parameter.value / scale,
                          (parameter.value - parameter.nominal) / scale,
                          parameter.uncertainty / scale, units.name(dimension_of(parameter)));
  }
  if (kept.empty()) return fitted;
  return fitted + "\nNot determined by these measurements, so left nominal:\n" + kept;
}

/// An instrument can stand anywhere, whatever the robot's freedoms.
TableLayout spatial_layout(const TableLayout& layout) {
  return {.units = layout.units, .euler = layout.euler, .quaternion = layout.quaternion};
}

}  // namespace

Calibration<RobotFile> calibrate(const RobotFile& file, TableReader& table,
                                 CalibrationOptions options, const Progress& progress) {
  return with_platform_or_arm(file, [&](const auto& robot) {
    table.select(Quantity::q);
    options.positions_only = select_measured(table, options.positions_only);
    const InputRows rows = table.read_usable(0.25);
    auto result =
        calibrate(robot, rows.q, rows.poses, options, {table.execution().threads, progress});
    return Calibration<RobotFile>{{result.robot, file.units, file.euler}, std::move(result.report)};
  });
}

std::string to_text(const CalibrationReport& report, const TableLayout& layout) {
  std::string text =
      fmt::format("Fitted {} of {} parameters to {} rows, with {} more held out.\n",
                  std::ranges::count_if(report.parameters, &FittedParameter::determined),
                  report.parameters.size(), report.fitted.size(), report.held_out.size());
  text += row_list_text("Outliers, left out", report.outliers);
  if (!report.unusable.empty()) {
    text += row_list_text("With a missing number or no pose, left out", report.unusable);
  }
  text += "\n" + pose_errors_text(report, layout.units);
  if (report.instrument) {
    text += "The robot's frame in the instrument's: " +
            pose_text(*report.instrument, spatial_layout(layout)) + "\n";
  }
  return text + "\n" + parameters_text(report.parameters, layout.units);
}

std::string to_json(const CalibrationReport& report, const TableLayout& layout) {
  const double length = layout.units.scale(Dimension::length),
               angle = layout.units.scale(Dimension::angle);
  const auto rows = [](std::vector<int> from_zero) {
    for (int& row : from_zero) ++row;
    return Json(from_zero);
  };
  const auto errors = [&](const PoseErrors& of) {
    return Json{{"rms_position", of.rms_position / length},
                {"max_position", of.max_position / length},
                {"rms_angle", of.rms_angle / angle},
                {"max_angle", of.max_angle / angle}};
  };
  Json parameters = Json::array();
  for (const FittedParameter& parameter : report.parameters) {
    const double scale = parameter.angle ? angle : length;
    parameters.push_back({{"name", parameter.name},
                          {"unit", layout.units.name(dimension_of(parameter))},
                          {"determined", parameter.determined()},
                          {"nominal", parameter.nominal / scale},
                          {"value", parameter.value / scale},
                          {"uncertainty", parameter.uncertainty / scale}});
  }
  return json_text(
      {{"units", units_json(layout.units)},
       {"before", errors(report.before)},
       {"after", errors(report.after)},
       {"position_noise", report.position_noise / length},
       {"angle_noise", report.angle_noise / angle},
       {"instrument",
        report.instrument ? pose_json(*report.instrument, spatial_layout(layout)) : Json()},
       {"parameters", parameters},
       {"outliers", rows(report.outliers)},
       {"unusable", rows(report.unusable)},
       {"held_out", rows(report.held_out)},
       {"fitted", rows(report.fitted)}});
}

std::string suggested_poses_csv(const RobotFile& file, int count, const CalibrationOptions& options,
                                bool quaternion) {
  const MeasurementPlan plan = with_platform_or_arm(
      file, [&](const auto& robot) { return suggest_poses(robot, count, options); });
  TableLayout layout = table_layout(file);
  layout.quaternion = quaternion;
  return to_csv({.count = plan.poses.size(), .poses = plan.poses, .q = plan.q}, layout,
                {Quantity::q, Quantity::pose});
}

}  // namespace strutwork
