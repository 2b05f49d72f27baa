// Numbers as spreadsheets and loggers spell them.
#pragma once

#include <cmath>
#include <string_view>

namespace strutwork {

/// How to read a number such as 1,234 or 1.234, whose one mark may be decimal or count thousands.
struct NumberStyle {
  char decimal = '.';    ///< That mark is decimal; 0 if neither is known to be.
  bool grouped = false;  ///< The other mark counts thousands.
};

struct CellNumber {
  enum class Kind { number, missing, unreadable, ambiguous };

  Kind kind = Kind::unreadable;
  double value = 0;   ///< NaN unless it is a number.
  NumberStyle shows;  ///< What its spelling proves about the table's; `decimal` may be 0.
};

CellNumber read_cell(std::string_view cell, NumberStyle style);

/// The same value, sooner: NaN for a cell that is no number.
double read_number(std::string_view cell, NumberStyle style = {});

inline bool is_number(std::string_view cell, NumberStyle style = {}) {
  return !std::isnan(read_number(cell, style));
}

}  // namespace strutwork
