#pragma once

#include <functional>
#include <strutwork/learn/training.hpp>

namespace strutwork {

/// The distance and the angle from an answer to the truth.
struct Miss {
  double position = 0;
  double angle = 0;
};

/// How a network did on one sample.
struct Verdict {
  Miss raw;
  Outcome outcome;  ///< Of its refinement.
  Miss refined;
};

/// Gathers judge(row) over the pairs. Throws Error if they are unusable.
Evaluation evaluate_pairs(const Pairs& pairs, int joints, const Execution& execution,
                          const std::function<Verdict(std::size_t row)>& judge);

}  // namespace strutwork
