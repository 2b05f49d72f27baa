// What a page shows beside the robot, in the robot file's units. See also page/data.ts.
#pragma once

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
  double noise = 1e-9;  ///< Values are rounded to at least this.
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

Abscissa abscissa_of(const Log& log);
std::vector<Plot> plots_of(const RobotFile& file, const Log& log);
/// Says which row this is.
std::string caption_of(const Log& log, std::size_t row);

/// Each gives nothing if it does not apply.
std::optional<Section> workspace_section(const RobotFile& file, const Log& log,
                                         const ReportOptions& options);
std::optional<Section> sizing_section(const RobotFile& file, Log& log);

/// The whole page, thinned until it is under its size limit.
std::string page_html(const Content& content, const Log& log);

}  // namespace strutwork::report
