#pragma once

#include <strutwork/io/table.hpp>

#include "io/table/digits.hpp"
#include "io/table/header.hpp"

namespace strutwork {

/// Turns the selected cells of a table's rows into SI numbers.
class RowParser {
 public:
  explicit RowParser(Header header) : header_(std::move(header)) {}

  const Header& header() const { return header_; }
  /// Whether the table has any column of the quantity in any of its forms.
  bool has(Quantity quantity, const TableLayout& layout) const;
  bool is_selected(std::size_t position) const;

  void select(Quantity quantity, const TableLayout& layout);
  void select_extra(const Columns& columns, const Units& units);
  void select_statuses();

  /// Puts the records into `rows` from row `at` on, and makes them its last.
  void parse(const Records& records, InputRows& rows, std::size_t at,
             const Execution& execution) const;

  /// The rounding of the selected columns, in these records and all that it was given before.
  Rounding rounding_with(const Records& records);

 private:
  struct Source {
    std::size_t position;
    double scale;
    Dimension dimension;
    Digits digits;
  };
  struct Selection {
    Quantity quantity;
    TableLayout layout;
    std::vector<Source> sources;
  };
  struct Row;

  /// The SI step of each source. Those of one unit are taken to be written alike.
  static std::vector<double> steps_of(const std::vector<Source>& sources);

  std::vector<Source> locate(const Columns& columns, const Units& units) const;
  Selection selection(Quantity quantity, const TableLayout& layout) const;
  void select_pose(TableLayout layout);
  void parse_row(Row row, InputRows& rows, std::size_t index) const;
  void read_values(Row& row, const std::vector<Source>& sources, double* values) const;
  void note_fault(Row& row, std::size_t position) const;
  void check_pose(Row& row, const Pose& pose) const;

  Header header_;
  std::vector<Selection> selections_;
  std::vector<Source> extra_;
  std::optional<std::size_t> status_position_;
  std::optional<Selection> angles_;  ///< Of a table that has a quaternion too, and must agree.
};

}  // namespace strutwork
