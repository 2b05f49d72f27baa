#include "report/thinning.hpp"

#include <algorithm>

namespace strutwork::report {
namespace {

/// Where the least and greatest finite values are, the earlier first. Both are 0 if none is finite.
std::pair<std::size_t, std::size_t> peaks(std::span<const double> values) {
  std::size_t least = 0, greatest = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) continue;
    if (!std::isfinite(values[least])) least = greatest = i;
    if (values[i] < values[least]) least = i;
    if (values[i] > values[greatest]) greatest = i;
  }
  return std::minmax(least, greatest);
}

/// The first row of each status in each stretch of rows, and the last row.
std::vector<std::size_t> spread_rows(std::span<const Outcome> outcomes, std::size_t stretches) {
  const std::size_t count = outcomes.size(), stride = (count + stretches - 1) / stretches;
  std::vector<std::size_t> rows{count - 1};
  unsigned seen = 0;
  for (std::size_t row = 0; row < count; ++row) {
    if (row % stride == 0) seen = 0;
    const unsigned status = 1U << static_cast<unsigned>(outcomes[row].status);
    if ((seen & status) == 0) rows.push_back(row);
    seen |= status;
  }
  return rows;
}

}  // namespace

Thinning::Thinning(const Log& log, std::span<const Plot> plots, std::size_t even) {
  std::vector<std::size_t> chosen = spread_rows(log.outcomes, even);
  for (const Plot& plot : plots) {
    for (const Series& series : plot.series) {
      const auto [earlier, later] = peaks(series.values);
      chosen.insert(chosen.end(), {earlier, later});
    }
  }
  std::ranges::sort(chosen);
  for (const std::size_t row : chosen) {
    const auto [first, end] = set_of(log, row);
    for (std::size_t kept = first; kept < end; ++kept) keep(kept);
  }
}

void Thinning::keep(std::size_t row) {
  if (frames_.empty()) {
    frames_.push_back({row, 0});
  } else if (const Frame last = frames_.back(); row > last.row) {
    frames_.push_back({row, last.point + (row - last.row > 1 ? 3 : 1)});
  }
}

template <class OnFrame, class OnBetween>
void Thinning::walk(const OnFrame& frame, const OnBetween& between) const {
  std::size_t next = 0;
  for (const Frame& kept : frames_) {
    if (kept.row > next) between(next, kept.row);
    frame(kept.row);
    next = kept.row + 1;
  }
}

std::vector<double> Thinning::values(std::span<const double> rows) const {
  std::vector<double> points;
  walk([&](std::size_t row) { points.push_back(rows[row]); },
       [&](std::size_t first, std::size_t end) {
         const auto [earlier, later] = peaks(rows.subspan(first, end - first));
         points.insert(points.end(), {rows[first + earlier], rows[first + later]});
       });
  return points;
}

std::vector<Status> Thinning::statuses(std::span<const Outcome> rows) const {
  std::vector<Status> points;
  walk([&](std::size_t row) { points.push_back(rows[row].status); },
       [&](std::size_t first, std::size_t end) {
         const auto between = rows.subspan(first, end - first);
         const auto failed = std::ranges::find_if_not(between, &Outcome::ok);
         points.insert(points.end(), 2, failed == between.end() ? Status::ok : failed->status);
       });
  return points;
}

}  // namespace strutwork::report
