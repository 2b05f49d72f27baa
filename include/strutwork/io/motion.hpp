#pragma once

#include <strutwork/core/differentiate.hpp>
#include <strutwork/core/forces.hpp>
#include <strutwork/io/table.hpp>

namespace strutwork {

/// Rows of a motion: poses or joint values, both their rates, and a wrench. A static table has
/// rates of 0, and a row that cannot be used has NaN.
struct MotionRows : TableRows {
  std::vector<Vector6> wrenches;

  MotionSamples samples() const { return {poses, velocity, acceleration, wrenches}; }
};

/// Reads the optional columns `fx fy fz mx my mz`: what the surroundings apply to the platform or
/// tool, in base axes, in N and N·m. It uses the table's `extra` columns.
class WrenchReader {
 public:
  explicit WrenchReader(TableReader& table);

  bool present() const noexcept { return !entries_.empty(); }
  /// One for each row.
  std::vector<Vector6> read(const InputRows& input) const;

 private:
  std::vector<int> entries_;
};

/// Reads a motion for inverse dynamics. Rates come from their columns; failing that from `t`, by a
/// Differentiator; and with neither they are 0.
class MotionReader {
 public:
  /// Selects the columns. `position` is Quantity::pose or Quantity::q. Throws Error if some are
  /// missing.
  explicit MotionReader(TableReader& table, Quantity position = Quantity::pose);

  /// Whether the table has `t` or rates.
  bool moves() const noexcept { return moves_; }
  /// For TableJob::lookahead.
  std::size_t lookahead() const noexcept;

  /// The first `count` rows of each block in turn, or of read_all(). Throws Error if rates must be
  /// found from fewer than three rows, or where `t` does not rise.
  MotionRows next(const InputRows& input, std::size_t count);

 private:
  void differentiate(const InputRows& input, MotionRows& motion);

  bool joints_;
  bool moves_ = false;
  bool differentiates_ = false;
  std::string source_;
  std::vector<bool> rotary_;
  WrenchReader wrench_;
  Differentiator differentiator_;
};

}  // namespace strutwork
