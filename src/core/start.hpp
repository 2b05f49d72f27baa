#pragma once

#include <string>
#include <strutwork/core/error.hpp>
#include <strutwork/core/status.hpp>

namespace strutwork {

/// Throws Error unless a tracker's reset() was `ok`.
inline void require_reset(Status status) {
  if (status != Status::ok) throw Error("cannot start there: " + std::string(to_string(status)));
}

/// Throws Error unless a starting state was solved. It may be past a limit.
inline void require_solved_start(const Outcome& outcome) {
  if (!outcome.solved()) require_reset(outcome.status);
}

}  // namespace strutwork
