#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <strutwork/core/batch.hpp>
#include <strutwork/core/rounding.hpp>
#include <strutwork/io/columns.hpp>

namespace strutwork {

/// Rows of a table in SI units. Joint quantities and `extra` hold one row after another. A
/// quantity that is not read or written is empty, and a number that is missing is NaN.
struct TableRows {
  std::size_t count = 0;
  std::vector<double> t;
  std::vector<Pose> poses;
  std::vector<Vector6> velocity, acceleration;
  std::vector<double> q, qd, qdd, tau;
  std::vector<double> extra;  ///< The columns that are no Quantity.
  Rounding rounding;          ///< See TableReader::watch_rounding().

  /// Row `row` of q, qd, qdd, tau or extra. It is empty if they are.
  Eigen::Map<const Eigen::VectorXd> row(const std::vector<double>& values, std::size_t row) const {
    const std::size_t width = values.size() / count;
    return {values.data() + row * width, static_cast<Eigen::Index>(width)};
  }
  Eigen::Map<Eigen::VectorXd> row(std::vector<double>& values, std::size_t row) const {
    const std::size_t width = values.size() / count;
    return {values.data() + row * width, static_cast<Eigen::Index>(width)};
  }
};

struct InputRows : TableRows {
  std::size_t first = 0;           ///< How many rows of the table come before these.
  std::vector<std::size_t> lines;  ///< Each row's line in the file.
  /// Why each row has a NaN, or nothing. An empty cell is NaN by itself; a row with an unreadable
  /// cell is NaN throughout.
  std::vector<std::string> faults;
  std::vector<Status> statuses;  ///< See TableReader::select_statuses().
};

struct ResultRows : TableRows {
  std::vector<Outcome> outcomes;
  /// The input row that each result answers, in rising order. Leave it empty for one result a row.
  std::vector<std::size_t> sources;
};

struct TableOptions {
  /// '.' or ',' settles numbers such as 1,234. By default the table must show which it means.
  char decimal = 0;
  /// Whether each row continues from the last. By default it does if there is a column `t`.
  std::optional<bool> motion;
  Execution execution;
};

/// What to work out for each row of a table, and which columns that fills.
struct TableJob {
  std::vector<Quantity> results;  ///< Written for rows that are solved().
  Columns extra;                  ///< Written next, wherever they are not NaN.
  bool residuals = true;          ///< Write `residual` and `iterations`.
  bool suspects = false;          ///< Write `suspect`.
  bool singular_results = false;  ///< Write `results` for `singular` rows too.
  /// Rows that `solve` sees beyond those it must answer, until the table ends.
  std::size_t lookahead = 0;
  /// Called on each block of rows in order, on any thread. The results come sized for one to a row,
  /// with `extra` all NaN. To give more, resize them and set `count` and `sources`.
  std::function<void(const InputRows& input, ResultRows& results)> solve;
  /// If set, gives a last line for the summary of rows that are not `ok`, or nothing.
  std::function<std::string()> advice;
};

/// Reads a table block by block, in constant memory. Whatever is unusable or ambiguous in it
/// throws Error, with the file, the line and the cause.
class TableReader {
 public:
  /// Reads as far as the first row. An empty path or "-" is standard input. `main` are the
  /// quantities that a table with no header holds, in order.
  TableReader(const std::filesystem::path& path, TableLayout layout,
              const std::vector<Quantity>& main, TableOptions options = {});
  TableReader(TableReader&& other) noexcept;
  TableReader& operator=(TableReader&& other) noexcept;
  ~TableReader();

  const TableLayout& layout() const noexcept;
  /// The table's name in messages.
  const std::string& source() const noexcept;
  const Execution& execution() const noexcept;
  bool is_motion() const;

  /// Whether the table has any of the columns.
  bool has(Quantity quantity) const;
  bool has(const Column& column) const;

  /// Narrows the layout to the freedoms whose pose columns are in the table, and returns them.
  const std::vector<int>& keep_present_freedoms();

  /// Asks for columns, which must all be there. The others, and `t`, are carried to the output.
  void select(Quantity quantity);
  void select_extra(const Columns& columns);
  /// Asks for the column `status`, if there is one. A word that is no Status is read as `ok`.
  void select_statuses();

  /// How the selected times, poses and joint values were rounded, judged by the digits of the first
  /// 1,000 rows. Steps over 2 mm or 2 mrad are taken for exact numbers that someone typed.
  Rounding rounding();
  /// Gives each block the rounding of all rows up to its end.
  void watch_rounding();

  /// The selected columns of the whole table.
  InputRows read_all();
  /// The same, but throws Error if there are no rows, or if more than this share have a fault.
  InputRows read_usable(double most_faulty);

  /// Solves and writes the whole table, to standard output if `output` is empty or "-". Returns a
  /// summary of the rows that are not `ok`, which is empty if there are none.
  std::string stream(const TableJob& job, const std::filesystem::path& output);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// CSV text of the quantities, for rows that answer no input table.
std::string to_csv(const TableRows& rows, const TableLayout& layout,
                   const std::vector<Quantity>& quantities);

}  // namespace strutwork
