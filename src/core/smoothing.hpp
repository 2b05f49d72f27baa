// Rates of rounded samples. Differences magnify the rounding by 1/step², so each rate is taken from
// a quintic that is fitted to as many neighbours as it can meet within their rounding.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace strutwork {

/// The most samples in one fit.
inline constexpr std::ptrdiff_t widest_fit = 160;

struct RoundedSamples {
  std::span<const double> t;
  std::span<const double> rows;   ///< A row of `steps.size()` values for each time.
  std::span<const double> steps;  ///< What each column was rounded to, or 0.
  double time_step = 0;
  std::size_t before = 0;  ///< The motion's samples before these. It fixes where windows fall.
};

/// Each has an entry, or a row, for each of the samples.
struct SmoothedRates {
  /// Where the times are even ones that were rounded, their true spacing; elsewhere 0.
  std::vector<double> spacing;
  std::vector<double> first, second;  ///< The derivatives, or NaN where no quintic fits.
};

/// Fills in at least the samples from `begin` up to `end`.
SmoothedRates smoothed_rates(const RoundedSamples& samples, std::ptrdiff_t begin,
                             std::ptrdiff_t end);

}  // namespace strutwork
