#include <fmt/core.h>

#include <numeric>

#include "io/table/tally.hpp"
#include "io/text.hpp"
#include "report/content.hpp"

namespace strutwork {
namespace report {
namespace {

std::string kind_text(const Platform& platform) {
  constexpr std::array motions{"Spatial", "Planar", "Translating"};
  return fmt::format("{} platform on {}", motions[static_cast<int>(platform.spec().motion)],
                     counted(platform.joint_count(), "leg"));
}

std::string kind_text(const Arm& arm) { return "Arm with " + counted(arm.joint_count(), "joint"); }

std::string kind_text(const Mechanism& mechanism) {
  return fmt::format("Mechanism with {} and {}", counted(mechanism.joint_count(), "drive"),
                     counted(std::ssize(mechanism.spec().loops), "loop"));
}

std::string failures_of(Log& log) {
  if (!log.stages.empty()) return {};
  if (log.written.lines.empty()) {
    log.written.lines.resize(log.count);
    log.written.faults.resize(log.count);
    std::iota(log.written.lines.begin(), log.written.lines.end(), 1);
  }
  Tally tally;
  tally.add(log.written, {{log.count}, log.outcomes});
  return tally.summary(log.source);
}

Report report_of(const RobotFile& file, Log log, const ReportOptions& options) {
  if ((options.guess || options.all) && !std::holds_alternative<Platform>(file.robot)) {
    throw Error("--guess and --all are for platforms");
  }
  if (options.all && log.given != Quantity::q && log.sets.empty()) {
    throw Error("--all needs a table of joint values");
  }
  solve_kinematics(file.robot, log, options);
  solve_forces(file.robot, log, options);

  Content content{.abscissa = abscissa_of(log), .plots = plots_of(file, log)};
  const auto describe = [&](const auto& robot) {
    content.title = robot.spec().name.empty() ? "Robot" : robot.spec().name;
    content.scene = scene_of(robot, log, options);
    // A page may be mailed, so it does not tell the folder.
    content.facts = {kind_text(robot), "Euler order " + file.euler.name(),
                     log.stages.empty() ? std::filesystem::path(log.source).filename().string()
                                        : "each freedom moved in turn"};
  };
  std::visit(describe, file.robot);
  if (options.network) {
    // This checks that it fits the robot, and takes the robot's pivot and limits.
    const Network network = parse_network(to_bytes(*options.network), file.robot);
    std::ranges::move(network_plots(network, log, options.execution),
                      std::back_inserter(content.plots));
    content.sections.push_back(network_section(network, file.units, options.execution));
  }
  for (const auto& section : {workspace_section(file, log, options), sizing_section(file, log)}) {
    if (section) content.sections.push_back(*section);
  }
  return {page_html(content, log), failures_of(log)};
}

}  // namespace
}  // namespace report

std::string Report::embedded() const {
  std::string frame =
      R"(<iframe sandbox="allow-scripts" style="width:100%;height:720px;border:0" srcdoc=")";
  for (const char c : html) {
    frame += c == '&' ? "&amp;" : c == '"' ? "&quot;" : std::string_view(&c, 1);
  }
  return frame + R"("></iframe>)";
}

Report make_report(const RobotFile& file, const ReportOptions& options) {
  return report::report_of(file, report::tour(file, options), options);
}

Report make_report(const RobotFile& file, TableReader& table, const ReportOptions& options) {
  return report::report_of(file, report::read_log(file, table, options), options);
}

Report make_report(const RobotFile& file, TableRows rows, const ReportOptions& options) {
  return report::report_of(file, report::log_of(file, std::move(rows)), options);
}

}  // namespace strutwork
