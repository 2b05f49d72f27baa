#include "io/table/tally.hpp"

#include <fmt/core.h>

namespace strutwork {

void Tally::add(const InputRows& input, const ResultRows& results) {
  total_ += results.count;
  for (std::size_t row = 0; row < results.count; ++row) {
    const Outcome& outcome = results.outcomes[row];
    if (outcome.ok()) continue;
    if (outcome.status == Status::inconsistent && outcome.suspect < 0) ++unplaced_;
    Failures& failures = failures_[outcome.status];
    if (failures.count++ > 0) continue;
    const std::size_t source = results.sources.empty() ? row : results.sources[row];
    failures.first_line = input.lines[source];
    failures.first_cause = input.faults[source];
  }
}

std::string Tally::summary(const std::string& source) const {
  std::size_t count = 0;
  std::string details;
  for (const auto& [status, failures] : failures_) {
    count += failures.count;
    details += fmt::format("\n  {} {}, {}at line {}", failures.count, to_string(status),
                           failures.count > 1 ? "first " : "", failures.first_line);
    if (!failures.first_cause.empty()) details += ": " + failures.first_cause;
    if (status == Status::inconsistent && unplaced_ > 0) {
      details += fmt::format(
          "; in {} the fault could not be placed, as more than one leg could explain it (with one "
          "spare leg, that is always so)",
          unplaced_);
    }
  }
  if (count == 0) return {};
  return fmt::format("{}: {} of {} rows {} not ok{}", source, count, total_,
                     count == 1 ? "is" : "are", details);
}

}  // namespace strutwork
