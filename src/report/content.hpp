// What a page shows beside the robot, in the robot file's units. See also page/data.ts.
#pragma once

#include <fmt/core.h>

#include <strutwork/analysis/region.hpp>

#include "report/scene.hpp"

namespace strutwork::report {

struct Series {
  std::string name;
  std::vector<double> values;
  int joint = -1;
  Range limits;
};

struct Plot {
  std::string title;
  std::string unit;
  std::vector<Series> series;
  std::string limit;    ///< Of the joints: "stroke", "speed" or "force".
  double noise = 1e-9;  ///< Values are rounded to at least this. Counts have 1.
};

/// The horizontal axis that the plots of a log share.
struct Abscissa {
  std::string label;
  std::vector<double> values;  ///< They never fall.
  bool timed = false;
};

/// A plot with its own horizontal axis, and logarithmic values.
struct Chart : Plot {
  std::string label;
  std::vector<double> x;
};

struct Table {
  struct Row {
    std::vector<std::string> cells;
    bool failed = false;
  };

  std::string title;
  std::string caption;
  std::vector<std::string> columns;
  std::vector<Row> rows;
};

struct Section {
  std::string title;
  std::string caption;
  std::vector<Table> tables;
  std::vector<Chart> charts;
  /// A set of the positions in a pose, and where the scene has its origin. They are in SI units.
  Boundary region;
  Vector3 region_origin = Vector3::Zero();
};

struct Content {
  std::string title;
  std::vector<std::string> facts;
  Scene scene;
  Abscissa abscissa;
  std::vector<Plot> plots;
  std::vector<Section> sections;
};

/// Of the finite values. Its lower end is above its upper if there are none.
Range extent(std::span<const double> values);

/// Whether it has nothing to show. Joint values always have their limits.
bool is_blank(const Plot& plot);

Abscissa abscissa_of(const Log& log);
std::vector<Plot> plots_of(const RobotFile& file, const Log& log);
/// Says which row this is.
std::string caption_of(const Log& log, std::size_t row);

/// An analysis that this robot or motion does not allow costs the page only its own section.
template <class Fill>
Section section_or_excuse(const char* title, const Fill& fill) {
  Section section{title};
  try {
    fill(section);
  } catch (const Error& error) {
    section.caption = fmt::format("It cannot be shown: {}.", error.what());
  }
  return section;
}

/// Each gives nothing if it does not apply.
std::optional<Section> workspace_section(const RobotFile& file, const Log& log,
                                         const ReportOptions& options);
std::optional<Section> sizing_section(const RobotFile& file, Log& log);

/// How far a network is from each solved row.
std::vector<Plot> network_plots(const Network& network, const Log& log, const Execution& execution);
Section network_section(const Network& network, const Units& units, const Execution& execution);

/// The whole page, thinned until it is under its size limit.
std::string page_html(const Content& content, const Log& log);

}  // namespace strutwork::report
