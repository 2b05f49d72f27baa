#pragma once

#include "report/content.hpp"

namespace strutwork::report {

/// Stands a few points in for many rows, and loses no peak. Some rows are kept whole, as frames:
/// evenly spread ones, each series' least and greatest, and failures. The rows between two frames
/// become two points, which hold each series' extremes there in the order that they came.
class Thinning {
 public:
  struct Frame {
    std::size_t row;
    std::size_t point;
  };

  /// Keeps every row if there are at most `even`, and otherwise that many evenly spread.
  /// Rows of one set of poses are kept together.
  Thinning(const Log& log, std::span<const Plot> plots, std::size_t even);

  const std::vector<Frame>& frames() const { return frames_; }

  /// Each gives a value for each point from one for each row.
  std::vector<double> values(std::span<const double> rows) const;
  /// Points between frames take the first failure there.
  std::vector<Status> statuses(std::span<const Outcome> rows) const;

 private:
  /// Adds a frame, if the row is past the last one.
  void keep(std::size_t row);
  /// Calls frame(row) for each frame, and between(first, end) for the rows after it, if any.
  template <class OnFrame, class OnBetween>
  void walk(const OnFrame& frame, const OnBetween& between) const;

  std::vector<Frame> frames_;
};

}  // namespace strutwork::report
