#include <fmt/core.h>

#include <strutwork/io/summary.hpp>

#include "io/summary/kinds.hpp"
#include "io/table/heading.hpp"

namespace strutwork {

std::string summary(const RobotFile& file) {
  return std::visit([&](const auto& robot) { return summary(robot, table_layout(file)); },
                    file.robot);
}

std::string layout_summary(const TableLayout& layout) {
  return fmt::format("units         {}, {}; Euler order {}\npose columns  {}\n",
                     layout.units.name(Dimension::length), layout.units.name(Dimension::angle),
                     layout.euler.name(), column_names(layout.columns(Quantity::pose)));
}

std::string range_text(const Range& range, Dimension dimension, const Units& units) {
  if (range.lower == -infinity && range.upper == infinity) return "any";
  const double scale = units.scale(dimension);
  return fmt::format("{:.7g} to {:.7g} {}", range.lower / scale, range.upper / scale,
                     units.name(dimension));
}

}  // namespace strutwork
