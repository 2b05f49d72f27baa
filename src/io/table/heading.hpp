// One cell of a table's header: a name, and perhaps a unit.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <strutwork/io/columns.hpp>

namespace strutwork {

struct Heading {
  /// Such as "X [mm]", "rx (rad)" or "vx_mm_s".
  explicit Heading(std::string_view written);

  bool names(const Column& column) const;
  /// By its name or alias, and not by its `stem`.
  bool names_exactly(const Column& column) const;
  /// What takes the cells under it to SI, or nothing if its unit does not suit the column.
  std::optional<double> scale(const Column& column, const Units& units) const;

  std::string text;
  std::string key;   ///< The name, without letter case, spaces, hyphens and underscores.
  std::string unit;  ///< Empty if it gives none.
  /// A second reading of the key, for a column that no heading names exactly: without a `suffix`
  /// that may be a unit, and with "t" for "time".
  std::string stem, suffix;
};

/// Whether a cell such as "mm" or "[deg/s]" is a unit of any column.
bool is_unit(std::string_view cell);

/// The columns that a table may have, whatever the command and the form of its orientations.
Columns known_columns(const TableLayout& layout);

/// Such as "x, y, rz".
std::string column_names(const Columns& columns);

}  // namespace strutwork
