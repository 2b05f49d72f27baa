#pragma once

#include "mechanism/chart.hpp"

namespace strutwork {

/// Moves a chart from the last kept sample to a goal, along a path that stays on one assembly.
/// Only its constructor allocates.
class Follower {
 public:
  /// No `freedoms` means the spec's.
  Follower(const MechanismModel& model, std::span<const int> freedoms);

  Chart& chart() noexcept { return chart_; }
  const Chart& chart() const noexcept { return chart_; }
  const Configuration& kept() const noexcept { return now_; }

  void reset() noexcept;
  /// Widens the gap that given rows may leave.
  void allow(double gap) noexcept { allowance_ = gap; }
  void anticipate(double seconds) noexcept { elapsed_ += seconds; }

  /// If solved, the chart is at the goal and linearized there. Nothing is kept yet.
  Outcome reach(const Pose& pose) noexcept;
  Outcome reach(const Joints& q) noexcept;

  /// Keeps the chart's joint values as a new sample, at rest.
  void keep() noexcept;
  /// Keeps the chart's rates as that sample's.
  void keep_rates() noexcept;

  /// Puts the chart's frames and rates back at the kept sample.
  void recall() noexcept;
  /// Also linearizes it there. False at a singularity.
  bool recall(Given given) noexcept;

  /// Newton's method on the chart, which must converge briskly from a first step within `limit`.
  /// That keeps it from wandering to another assembly.
  bool correct(const ChartGoal& goal, double limit, bool keep_coordinates = false) noexcept;

  /// Whether the chart's joints are all within their ranges.
  bool within_ranges() noexcept;

 private:
  Outcome reach(Given given, const ChartGoal& goal) noexcept;
  void go_back() noexcept;
  void take_short_way(const ChartGoal& goal) noexcept;
  bool extrapolate(const ChartGoal& goal) noexcept;
  bool predict(const ChartGoal& goal) noexcept;
  bool stride_to(const ChartGoal& goal, double reach) noexcept;
  Status walk(const ChartGoal& goal, double shortest) noexcept;
  bool find_detour(const ChartGoal& goal) noexcept;
  Status verify() const noexcept;

  Chart chart_;
  Configuration now_, before_;
  std::vector<double> foothold_, waypoint_;
  bool at_kept_ = true;  ///< The chart's joint values are those of `now_`.
  bool now_moves_ = false, before_moves_ = false;  ///< Their rates are known.
  double elapsed_ = 0;                             ///< Since `now_`.
  double interval_ = 0;                            ///< From `before_` to `now_`.
  double allowance_ = 0;
  int iterations_ = 0;
};

}  // namespace strutwork
