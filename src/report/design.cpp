// The sections on the workspace and on sizing.
#include <strutwork/io/design.hpp>

#include "io/design/terms.hpp"
#include "report/content.hpp"

namespace strutwork::report {
namespace {

Table travel_table(const TravelTable& travel, const Pose& start, const TableLayout& layout) {
  Table table{"Travel",
              "along or about each base axis, from " + pose_text(start, layout),
              {"axis", "negative", "stopped by", "positive", "stopped by"}};
  for (const int axis : layout.freedoms) {
    table.rows.push_back({travel_cells(travel[axis], axis, layout)});
  }
  return table;
}

void describe(Section& section, const Platform& platform, const Log& log, const TableLayout& layout,
              const ReportOptions& options) {
  const std::optional<Pose> start = start_pose(platform, log, options);
  if (!start) throw Error("the robot has no home, and no row is ok");
  const Workspace workspace(platform);
  const SearchOptions search{.execution = options.execution};
  section.caption = volume_text(workspace.volume(*start, search), layout.units,
                                "at the starting orientation, whatever the load");
  section.region = workspace.boundary(*start, {.effort = 3, .execution = options.execution});
  section.region_origin = platform.spec().pivot;
  section.tables = {travel_table(workspace.travel(*start), *start, layout)};
}

void describe(Section& section, const Arm& arm, const TableLayout& layout,
              const Execution& execution) {
  section.caption = "Positions of the tip, at any orientation";
  section.region = workspace_boundary(arm, {.execution = execution});
  Table table{"Travel", "of each joint", {"joint", "from", "to"}};
  for (const Drive& drive : drives_of(arm, layout)) {
    const auto end = [&](double value) {
      return std::isinf(value) ? "unlimited"
                               : quantity_text(value, joint_dimension(drive), layout.units);
    };
    table.rows.push_back({{drive.name, end(drive.range.lower), end(drive.range.upper)}});
  }
  section.tables = {table};
}

Table demand_table(const Sizing& sizing, const Units& units) {
  Table table{"What each actuator must give",
              "",
              {"actuator", "stroke used", "peak speed", "peak acceleration", "peak force", "at t",
               "RMS force", "peak power", "limits"}};
  for (const DriveSizing& needs : sizing.drives) {
    const std::vector<Margin> margins = needs.margins();
    std::string passed;
    for (const Margin& margin : margins) {
      if (margin.is_passed())
        passed += (passed.empty() ? "past " : ", ") + spaced(to_string(margin.limit));
    }
    const Dimension joint = joint_dimension(needs.drive), force = force_dimension(needs.drive);
    table.rows.push_back(
        {{needs.drive.name, quantity_text(needs.stroke(), joint, units),
          quantity_text(needs.speed.value, joint, units, 1),
          quantity_text(needs.acceleration.value, joint, units, 2),
          quantity_text(needs.peak_force().value, force, units),
          quantity_text(needs.peak_force().time, Dimension::time, units),
          quantity_text(needs.rms_force, force, units), fmt::format("{:.5g} W", needs.power.value),
          margins.empty()  ? "none stated"
          : passed.empty() ? "kept"
                           : passed},
         !passed.empty()});
  }
  return table;
}

}  // namespace

std::optional<Section> workspace_section(const RobotFile& file, const Log& log,
                                         const ReportOptions& options) {
  if (!options.workspace || std::holds_alternative<Mechanism>(file.robot)) return std::nullopt;
  return section_or_excuse("Workspace", [&](Section& section) {
    if (const auto* platform = std::get_if<Platform>(&file.robot)) {
      describe(section, *platform, log, table_layout(file), options);
    } else {
      describe(section, std::get<Arm>(file.robot), table_layout(file), options.execution);
    }
  });
}

std::optional<Section> sizing_section(const RobotFile& file, Log& log) {
  if (log.tau.empty() || log.t.empty() || log.qd.empty() || log.qdd.empty()) return std::nullopt;
  return section_or_excuse("Sizing", [&](Section& section) {
    const Sizing sizing = size_drives(drives_of(file.robot, log.layout), log.t,
                                      {log.force_outcomes, log.tau, log.q, log.qd, log.qdd});
    section.caption = verdict_text(sizing);
    if (sizing.unsolved < sizing.samples) section.tables = {demand_table(sizing, file.units)};
  });
}

}  // namespace strutwork::report
