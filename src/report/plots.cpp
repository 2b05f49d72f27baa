// The plots of a log, with a value for every row.
#include <strutwork/io/design.hpp>

#include "io/design/terms.hpp"
#include "report/content.hpp"

namespace strutwork::report {
namespace {

std::vector<double> scaled_column(std::span<const double> rows, std::size_t width,
                                  std::size_t column, double scale) {
  std::vector<double> values(rows.size() / width);
  for (std::size_t row = 0; row < values.size(); ++row) {
    values[row] = rows[row * width + column] / scale;
  }
  return values;
}

/// Each row's pose columns. In a motion, angles run on past half a turn.
std::vector<double> pose_coordinates(const Log& log, const TableLayout& layout) {
  const std::size_t width = layout.freedoms.size();
  std::vector<double> coordinates(log.count * width, not_a_number);
  std::span<const double> previous;
  for (std::size_t row = 0; row < log.count; ++row) {
    if (!log.poses[row].position.allFinite()) continue;
    const std::span<double> values(&coordinates[row * width], width);
    layout.pose_values(log.poses[row], values, previous);
    if (log.motion) previous = values;
  }
  return coordinates;
}

/// Whether two series can share an axis and not both look flat, as x = 0 and z = 1400 would.
bool overlap(const Series& first, const Series& second) {
  const Range a = extent(first.values), b = extent(second.values);
  const double joined = std::max(a.upper, b.upper) - std::min(a.lower, b.lower);
  return !(joined > 4 * std::max(a.upper - a.lower, b.upper - b.lower) + 1e-9);
}

void add_pose_plots(std::vector<Plot>& plots, const Log& log, const TableLayout& layout) {
  const Columns columns = layout.columns(Quantity::pose);
  const std::vector<double> coordinates = pose_coordinates(log, layout);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Dimension dimension = columns[i].dimension;
    const bool is_angle = dimension == Dimension::angle;
    Series series{columns[i].name,
                  scaled_column(coordinates, columns.size(), i, layout.units.scale(dimension))};
    const std::string title = is_angle ? "Orientation" : "Position";
    if (plots.empty() || plots.back().title != title ||
        !(is_angle || overlap(plots.back().series[0], series))) {
      plots.push_back({title, std::string(layout.units.name(dimension))});
    }
    plots.back().series.push_back(std::move(series));
  }
}

struct JointQuantity {
  Quantity quantity;
  const std::vector<double>& rows;
  const char* limit;
  std::array<const char*, 2> titles;  ///< For sliding joints, and for turning ones.
  Range (*limits)(const Drive&);
};

void add_joint_plots(std::vector<Plot>& plots, const JointQuantity& shown,
                     const std::vector<Drive>& drives, const TableLayout& layout) {
  if (shown.rows.empty()) return;
  const Columns columns = layout.columns(shown.quantity);
  for (const bool rotary : {false, true}) {
    Plot plot{.title = shown.titles[rotary ? 1 : 0], .limit = shown.limit};
    for (int i = 0; i < std::ssize(drives); ++i) {
      if (drives[i].rotary != rotary) continue;
      const double scale = layout.units.scale(columns[i].dimension);
      const Range limits = shown.limits(drives[i]);
      plot.unit = fmt::format("{}{}", layout.units.name(columns[i].dimension),
                              columns[i].rate == 1 ? "/s" : "");
      plot.series.push_back({drives[i].name, scaled_column(shown.rows, drives.size(), i, scale), i,
                             Range{limits.lower / scale, limits.upper / scale}});
    }
    if (!plot.series.empty()) plots.push_back(std::move(plot));
  }
}

Plot residual_plot(const Log& log, const Units& units) {
  Series series{"residual"};
  for (const Outcome& outcome : log.outcomes) {
    const bool measured = outcome.solved() || outcome.residual > 0;
    series.values.push_back(measured ? outcome.residual / units.scale(Dimension::length)
                                     : not_a_number);
  }
  return {"Residual", std::string(units.name(Dimension::length)), {std::move(series)}, "", 1e-20};
}

}  // namespace

Range extent(std::span<const double> values) {
  Range range{infinity, -infinity};
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    range = {std::min(range.lower, value), std::max(range.upper, value)};
  }
  return range;
}

bool is_blank(const Plot& plot) {
  return plot.limit != "stroke" && std::ranges::none_of(plot.series, [](const Series& series) {
           return std::ranges::any_of(series.values, [](double v) { return std::isfinite(v); });
         });
}

Abscissa abscissa_of(const Log& log) {
  const Range span = extent(log.t);
  if (log.sets.empty() && span.upper > span.lower) {
    // A clock's readings are too long for an axis.
    const double origin = span.lower > 1e4 * (span.upper - span.lower) ? std::floor(span.lower) : 0;
    Abscissa time{origin > 0 ? fmt::format("t − {} (s)", origin) : "t (s)", {}, true};
    double last = span.lower;
    for (const double t : log.t) {
      last = std::isfinite(t) ? t : last;
      time.values.push_back(last - origin);
    }
    if (std::ranges::is_sorted(time.values)) return time;
  }
  Abscissa rows{!log.sets.empty() ? "pose" : log.stages.empty() ? "row" : "step"};
  for (std::size_t row = 1; row <= log.count; ++row)
    rows.values.push_back(static_cast<double>(row));
  return rows;
}

std::string caption_of(const Log& log, std::size_t row) {
  if (!log.stages.empty()) return "tour: " + log.stages[row * log.stages.size() / log.count];
  if (!log.sets.empty()) {
    const auto is_placed = [](const Pose& pose) { return pose.position.allFinite(); };
    if (!is_placed(log.poses[row])) return fmt::format("row {}", log.sets[row]);
    const auto [first, end] = set_of(log, row);
    return fmt::format("row {} · pose {} of {}{}", log.sets[row], row - first + 1,
                       std::count_if(log.poses.data() + first, log.poses.data() + end, is_placed),
                       log.connected[row] > 0 ? " · connected to home" : "");
  }
  std::string text = fmt::format("row {}", row + 1);
  if (!log.t.empty() && std::isfinite(log.t[row]))
    text += fmt::format(" · t = {:.13g} s", log.t[row]);
  if (const int suspect = log.outcomes[row].suspect; suspect >= 0) {
    text += fmt::format(" · leg {} is suspect", suspect + 1);
  }
  return text;
}

std::vector<Plot> plots_of(const RobotFile& file, const Log& log) {
  const TableLayout layout = table_layout(file);
  const std::vector<Drive> drives = drives_of(file.robot, layout);
  std::vector<Plot> plots;
  const auto* mechanism = std::get_if<Mechanism>(&file.robot);
  if (!mechanism || mechanism->spec().task) add_pose_plots(plots, log, layout);
  const std::array<JointQuantity, 3> quantities{{
      {Quantity::q,
       log.q,
       "stroke",
       {"Joint positions", "Joint angles"},
       [](const Drive& drive) { return drive.range; }},
      {Quantity::qd,
       log.qd,
       "speed",
       {"Joint speeds", "Joint speeds"},
       [](const Drive& drive) {
         return Range{-drive.speed, drive.speed};
       }},
      {Quantity::tau,
       log.tau,
       "force",
       {"Forces", "Torques"},
       [](const Drive& drive) { return drive.force; }},
  }};
  for (const JointQuantity& shown : quantities) add_joint_plots(plots, shown, drives, layout);
  plots.push_back({"Conditioning", "0 is singular", {{"conditioning", log.conditioning}}});
  const bool closed_form =
      std::holds_alternative<Platform>(file.robot) && log.given == Quantity::pose;
  if (log.stages.empty() && (!closed_form || !log.written_residuals.empty())) {
    plots.push_back(residual_plot(log, layout.units));
  }
  plots.push_back({"Iterations", "", {{"iterations", log.written_iterations}}, "", 1});
  std::erase_if(plots, is_blank);
  return plots;
}

}  // namespace strutwork::report
