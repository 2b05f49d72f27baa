// How finely a table's numbers were written.
#pragma once

#include <climits>
#include <string_view>

namespace strutwork {

/// The digits of some cells. Places are powers of ten: those of 12.5 run from 1 down to −1.
struct Digits {
  /// Passes over a cell that is no plain number.
  void add(std::string_view cell);
  void add(const Digits& other);

  /// What these cells were rounded to, if they were written like `all`: to a number of decimals or
  /// of significant digits, perhaps without trailing zeros. It is 0 if they look exact, as numbers
  /// do that were typed with one or two digits, or printed in full.
  double step(const Digits& all) const;

  bool are_full() const { return most >= 15; }

  int most = 0;  ///< Significant digits in one cell.
  int highest = INT_MIN / 2, lowest = INT_MAX / 2;
};

}  // namespace strutwork
