// Poses and lists of numbers as arguments give them.
#include <fmt/core.h>

#include <algorithm>
#include <strutwork/io/columns.hpp>

#include "io/table/heading.hpp"
#include "io/table/numbers.hpp"
#include "io/table/records.hpp"
#include "io/text.hpp"

namespace strutwork {
namespace {

double required_number(std::string_view text) {
  text = trimmed(text);
  if (is_number(text)) return read_number(text);
  throw Error(in_quotes(text) + " is not a number");
}

std::vector<double> named_values(std::string_view text, const Columns& columns,
                                 const Units& units) {
  std::vector<double> values(columns.size());
  std::vector<bool> given(columns.size());
  for (const std::string& item : first_record(text, ',').cells) {
    const std::size_t equals = item.find('=');
    const Heading name(item.substr(0, equals));
    const std::size_t i =
        std::ranges::find_if(columns, [&](auto& c) { return name.names(c); }) - columns.begin();
    const auto scale = i < columns.size() ? name.scale(columns[i], units) : std::nullopt;
    if (equals == std::string::npos || !scale) {
      throw Error(fmt::format("{} is not NAME=NUMBER with a name among {}", in_quotes(item),
                              column_names(columns)));
    }
    if (given[i]) throw Error(columns[i].name + " is given twice");
    given[i] = true;
    values[i] = required_number(item.substr(equals + 1)) * *scale;
  }
  return values;
}

}  // namespace

std::vector<double> parse_numbers(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string& item : first_record(text, ',').cells) {
    numbers.push_back(required_number(item));
  }
  return numbers;
}

std::vector<double> parse_values(std::string_view text, const Columns& columns,
                                 const Units& units) {
  if (text.find('=') != std::string_view::npos) return named_values(text, columns, units);
  std::vector<double> values = parse_numbers(text);
  if (values.size() != columns.size()) {
    throw Error(fmt::format("it needs {} numbers ({}), not {}", columns.size(),
                            column_names(columns), values.size()));
  }
  for (std::size_t i = 0; i < values.size(); ++i) values[i] *= units.scale(columns[i].dimension);
  return values;
}

Pose parse_pose(std::string_view text, const TableLayout& layout) {
  TableLayout form = layout;
  form.quaternion = false;
  const auto count = static_cast<std::size_t>(std::ranges::count(text, ',')) + 1;
  form.quaternion = text.find('=') != std::string_view::npos
                        ? text.find('q') != std::string_view::npos
                        : layout.quaternion && count != form.columns(Quantity::pose).size();
  Pose pose = form.pose(parse_values(text, form.columns(Quantity::pose), form.units));
  if (pose.position.hasNaN()) throw Error("the quaternion's length is not 1");
  return pose;
}

std::string pose_text(const Pose& pose, const TableLayout& layout) {
  const Columns columns = layout.columns(Quantity::pose);
  std::vector<double> values(columns.size());
  layout.pose_values(pose, values);
  std::string text;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const double value = std::abs(values[i]) < 1e-13 ? 0 : values[i];
    text += fmt::format("{}{}={:.7g}", i > 0 ? ", " : "", columns[i].name,
                        value / layout.units.scale(columns[i].dimension));
  }
  return text;
}

}  // namespace strutwork
