// A log from a table, or from rows in memory.
#include "report/log.hpp"

#include <strutwork/io/dynamics.hpp>

#include "core/parallel.hpp"
#include "io/solve/mechanism_tables.hpp"
#include "io/text.hpp"

namespace strutwork::report {
namespace {

/// Selects what the table has beside its position, which is `given`.
void select_quantities(TableReader& table, Quantity given) {
  const auto rates = given == Quantity::q ? std::array{Quantity::qd, Quantity::qdd}
                                          : std::array{Quantity::velocity, Quantity::acceleration};
  table.select(given);
  for (const Quantity quantity : {Quantity::time, rates[0], rates[1], Quantity::tau}) {
    if (table.has(quantity)) table.select(quantity);
  }
}

/// The columns that are no Quantity, each with the list that its values go to.
using ExtraColumns = std::vector<std::pair<Column, std::vector<double>*>>;

/// Reads the table's rows. `extras` are selected last, so they end each row of `extra`.
void read_rows(TableReader& table, const ExtraColumns& extras, Log& log) {
  const WrenchReader wrench(table);
  for (const auto& extra : extras) table.select_extra({extra.first});
  table.select_statuses();
  table.watch_rounding();
  log.written = table.read_usable(1);
  for (std::size_t row = 0; row < log.written.count; ++row) {
    const auto values = log.written.row(log.written.extra, row);
    Eigen::Index column = values.size() - std::ssize(extras);
    for (const auto& extra : extras) extra.second->push_back(values[column++]);
  }
  log.wrenches = wrench.read(log.written);
  static_cast<TableRows&>(log) = std::move(static_cast<TableRows&>(log.written));
}

/// The drives of an under-actuated mechanism do not settle its shape, so the table must.
void read_free_mechanism(const Mechanism& mechanism, TableReader& table, Log& log) {
  const PassiveJoints passive(mechanism, true);
  std::vector<double> values;
  ExtraColumns extras;
  for (const Column& column : passive.columns()) {
    if (!table.has(column)) {
      throw error_at(log.source, 0,
                     "the mechanism is under-actuated, so the table needs its passive joints too, "
                     "as simulate --passive writes them");
    }
    extras.emplace_back(column, &values);
  }
  select_quantities(table, Quantity::q);
  read_rows(table, extras, log);
  const std::vector<int>& driven = mechanism.spec().driven;
  for (std::size_t row = 0, next = 0; row < log.count; ++row) {
    for (const int link : mechanism.moving_links()) {
      const auto drive = std::ranges::find(driven, link);
      log.configurations.push_back(
          drive == driven.end() ? values[next++] : log.row(log.q, row)[drive - driven.begin()]);
    }
  }
}

}  // namespace

Log read_log(const RobotFile& file, TableReader& table, const ReportOptions& options) {
  Log log;
  log.source = table.source();
  log.motion = table.is_motion();
  log.layout = table.layout();
  const auto* mechanism = std::get_if<Mechanism>(&file.robot);
  if (mechanism && mechanism->mobility().undriven > 0) {
    read_free_mechanism(*mechanism, table, log);
    return log;
  }

  ExtraColumns extras;
  const bool lists_all = table.has(Column{"row"}) && table.has(Column{"connected"});
  if (lists_all) {
    extras = {{{"row"}, &log.sets}, {{"connected"}, &log.connected}};
    log.motion = false;
  }
  if (const Column residual{"residual", Dimension::length}; table.has(residual)) {
    extras.emplace_back(residual, &log.written_residuals);
  }
  if (const Column iterations{"iterations"}; table.has(iterations)) {
    extras.emplace_back(iterations, &log.written_iterations);
  }
  const bool readings = (options.all && !lists_all) || !table.has(Quantity::pose);
  log.given = readings ? Quantity::q : motion_quantity(file.robot, table);
  if (log.given == Quantity::pose && std::holds_alternative<Arm>(file.robot) &&
      table.has(Column{"dx"})) {
    throw error_at(log.source, 0, "pass a table with dx, dy and dz through ik first");
  }
  log.layout = table.layout();
  select_quantities(table, log.given);
  read_rows(table, extras, log);
  return log;
}

Log log_of(const RobotFile& file, TableRows rows) {
  Log log;
  log.layout = table_layout(file);
  log.source = "rows";
  log.motion = !rows.t.empty();
  const std::size_t joints = log.layout.joints.size();
  const bool by_joints =
      rows.poses.empty() || (!rows.q.empty() && std::holds_alternative<Arm>(file.robot));
  log.given = by_joints ? Quantity::q : Quantity::pose;
  rows.count = by_joints ? rows.q.size() / std::max<std::size_t>(joints, 1) : rows.poses.size();
  if (rows.count == 0) throw Error("a report needs a row of joint values or a pose");

  const auto check = [&](const char* name, const auto& values, std::size_t width) {
    if (!values.empty()) require_size(name, values.size(), rows.count * width);
  };
  check("t", rows.t, 1);
  check("poses", rows.poses, 1);
  check("velocity", rows.velocity, 1);
  check("acceleration", rows.acceleration, 1);
  check("q", rows.q, joints);
  check("qd", rows.qd, joints);
  check("qdd", rows.qdd, joints);
  check("tau", rows.tau, joints);
  static_cast<TableRows&>(log) = std::move(rows);
  log.wrenches.assign(log.count, Vector6::Zero());
  return log;
}

std::pair<std::size_t, std::size_t> set_of(const Log& log, std::size_t row) {
  constexpr std::size_t most = 64;  // More than any platform has, whatever a table says.
  std::size_t first = row, end = row + 1;
  if (log.sets.empty()) return {first, end};
  while (first > 0 && log.sets[first - 1] == log.sets[row] && row - first < most) --first;
  while (end < log.count && log.sets[end] == log.sets[row] && end - row < most) ++end;
  return {first, end};
}

std::optional<Pose> start_pose(const Platform& platform, const Log& log,
                               const ReportOptions& options) {
  if (options.guess) return options.guess;
  if (platform.spec().home) return platform.spec().home;
  const auto first = std::ranges::find_if(log.outcomes, &Outcome::ok);
  if (first == log.outcomes.end()) return std::nullopt;
  return log.poses[first - log.outcomes.begin()];
}

}  // namespace strutwork::report
