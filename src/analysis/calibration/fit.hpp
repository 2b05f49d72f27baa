#pragma once

#include "analysis/calibration/problem.hpp"

namespace strutwork::calibration {

/// A fit that leaves more than this, in radians and robot sizes, is of another robot.
inline constexpr double most_error = 0.02;

struct Estimate {
  Vector x;
  Vector uncertainty;  ///< NaN for an unknown that stays at 0.
  std::array<double, group_count> noise{};
  std::vector<bool> outlier;  ///< For each row of the table.
};

/// Fits the unknowns that the `fitted` rows determine, and finds the outliers among those rows and
/// the `held_out` ones. Throws Error if there are too few.
Estimate estimate(Problem& problem, const Rows& fitted, const Rows& held_out,
                  const Progress& progress);

/// For each row, the first with the same readings.
std::vector<int> first_alike(const Problem& problem, const Rows& rows);

}  // namespace strutwork::calibration
