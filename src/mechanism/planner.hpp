#pragma once

#include <span>

#include "mechanism/linkage.hpp"

namespace strutwork {

/// Rows, and how many of them are independent of each other and of the rows taken before.
struct RowSet {
  std::vector<int> rows;
  int rank = 0;
};

/// Chooses independent rows and coordinates by dense elimination, and orders them to keep the
/// factors sparse. Only its constructor and blank_plan() allocate.
class Planner {
 public:
  explicit Planner(const Linkage& linkage);

  Plan blank_plan() const;

  /// Starts again from a Jacobian.
  void load(const std::vector<double>& jacobian) noexcept;
  /// Eliminates as many of `rows` as are clearly independent, and returns how many.
  int rank(std::span<const int> rows) noexcept;

  /// The plan is not valid if the sets fall short of their ranks here.
  void plan(const std::vector<double>& jacobian, const RowSet& closing, const RowSet& given,
            Plan& plan) noexcept;

 private:
  struct Place {
    int row = -1, joint = -1;
  };

  double& value(int row, int joint) { return values_[row * linkage_->joints + joint]; }
  char& filled(int row, int joint) { return filled_[row * linkage_->joints + joint]; }

  int choose(std::span<const int> rows, int most, double least) noexcept;
  void eliminate(Place pivot) noexcept;
  Place sparsest_pivot() noexcept;
  bool order(Plan& plan) noexcept;

  const Linkage* linkage_;
  std::vector<double> values_;  ///< Weighted, row by row.
  std::vector<char> filled_;
  std::vector<char> row_open_, joint_open_;  ///< Not yet eliminated.
  std::vector<char> chosen_;
  std::vector<int> joint_fill_;
  double weakest_ = 1;
};

}  // namespace strutwork
