// What the JSON summaries share. Include it in few files: the library is slow to compile.
#pragma once

#include <nlohmann/json.hpp>
#include <strutwork/io/columns.hpp>

namespace strutwork {

/// Keeps keys in the order they are set. A number that is not finite is written as null.
using Json = nlohmann::ordered_json;

/// Indented, with a final newline. Bytes of a name that are not UTF-8 are replaced.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline Json units_json(const Units& units) {
  return {{"length", units.name(Dimension::length)}, {"angle", units.name(Dimension::angle)}};
}

/// SI `values` in `units`, under their columns' names.
inline Json values_json(std::span<const double> values, const Columns& columns,
                        const Units& units) {
  Json json = Json::object();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    json[columns[i].name] = values[i] / units.scale(columns[i].dimension);
  }
  return json;
}

inline Json pose_json(const Pose& pose, const TableLayout& layout) {
  const Columns columns = layout.columns(Quantity::pose);
  std::vector<double> values(columns.size());
  layout.pose_values(pose, values);
  return values_json(values, columns, layout.units);
}

}  // namespace strutwork
