#pragma once

#include <cstdint>
#include <string_view>

namespace strutwork {

/// How a solve ended. `ok` is a promise: the answer was checked against the model.
enum class Status : std::uint8_t {
  ok,
  out_of_range,    ///< Solved, but past a limit.
  unreachable,     ///< No solution exists, or none that a motion from the start reaches.
  singular,        ///< At or across a singularity.
  no_convergence,  ///< The solver gave up; a solution may exist.
  inconsistent,    ///< Redundant legs disagree.
  bad_input,       ///< A wrong size, or a value that is not a number.
};

/// The status as tables write it.
std::string_view to_string(Status status) noexcept;

/// What every solve reports beside its answer.
struct Outcome {
  Status status = Status::bad_input;
  std::int16_t suspect = -1;  ///< The joint whose reading was found faulty and left out, or -1.
  std::int32_t iterations = 0;
  double residual = 0;  ///< What the answer misses its input by, in metres.

  bool ok() const noexcept { return status == Status::ok; }

  /// Whether there is an answer to read, though it may not be `ok`.
  bool solved() const noexcept {
    return status == Status::ok || status == Status::out_of_range ||
           (status == Status::inconsistent && suspect >= 0);
  }
};

/// Adds the status of its rates to an outcome: a sample whose rates fail has failed.
inline void merge_status(Outcome& outcome, Status of_rates) noexcept {
  if (of_rates == Status::ok || (of_rates == Status::out_of_range && !outcome.ok())) return;
  outcome.status = of_rates;
  outcome.suspect = -1;
}

}  // namespace strutwork
