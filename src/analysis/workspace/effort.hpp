#pragma once

#include <cmath>
#include <strutwork/analysis/region.hpp>
#include <strutwork/core/error.hpp>

namespace strutwork {

/// A default amount of work, scaled by the options' effort.
inline std::size_t scaled_by_effort(double amount, const SearchOptions& options) {
  if (!(options.effort >= 0.1 && options.effort <= 100)) {
    throw Error("the effort must be between 0.1 and 100");
  }
  return static_cast<std::size_t>(std::ceil(amount * options.effort));
}

/// The options of a step that takes a job's progress from one fraction to another.
inline SearchOptions stage(SearchOptions options, double from, double to) {
  if (Progress& progress = options.execution.progress) {
    progress = [whole = progress, from, to](double done) { whole(from + (to - from) * done); };
  }
  return options;
}

}  // namespace strutwork
