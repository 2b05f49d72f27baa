#pragma once

#include <strutwork/io/files.hpp>
#include <strutwork/io/table.hpp>

#include "io/table/csv_text.hpp"
#include "io/table/row_parser.hpp"

namespace strutwork {

/// Turns results into CSV.
class RowWriter {
 public:
  /// `input` supplies the columns that are carried over.
  RowWriter(const RowParser& input, const TableLayout& layout, const TableJob& job, bool is_motion);

  std::string header() const;
  void write(OutputFile& file, const Records& input, const ResultRows& results,
             const Execution& execution);

 private:
  struct Group {
    Quantity quantity;
    std::vector<double> scales;
  };

  void follow_poses(const ResultRows& results);
  void append_results(CsvText& line, const ResultRows& results, std::size_t row) const;
  void append_outcome(CsvText& line, const Outcome& outcome) const;

  const Header& input_;
  const TableLayout& layout_;
  const TableJob& job_;
  std::vector<std::size_t> carried_;
  std::vector<Group> groups_;
  Columns columns_, joints_;
  std::size_t pose_width_ = 0;  ///< Of poses that must stay continuous; else 0.
  std::vector<double> pose_values_, last_pose_;
  std::vector<CsvText> chunks_;
};

}  // namespace strutwork
