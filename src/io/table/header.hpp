#pragma once

#include "io/table/heading.hpp"
#include "io/table/numbers.hpp"
#include "io/table/records.hpp"

namespace strutwork {

/// How many rows show the way that a table's numbers are written.
inline constexpr std::size_t sample_rows = 1000;

/// What the top of a table says about its rows.
struct Header {
  std::string source;
  std::size_t line = 0;
  char separator = ',';
  NumberStyle style;
  std::vector<Heading> headings;

  bool has(const Column& column) const;
  /// Throws Error unless one heading names the column better than all others do,
  /// and the column is one of `needed`.
  std::size_t position(const Column& column, const Columns& needed) const;
};

/// Reads up to the first row of data. A table with no header is given `main` as its headings.
/// `decimal` is the decimal mark, or 0 to work it out from the first rows.
Header read_header(RecordReader& reader, const Columns& known, const Columns& main, char decimal);

}  // namespace strutwork
