#pragma once

#include <string>
#include <strutwork/core/batch.hpp>

namespace strutwork::cli {

/// Shows on standard error how far a job has come, once it has lasted a second. On a terminal it
/// keeps to one line, which is wiped at the end.
Progress progress_printer(std::string label);

}  // namespace strutwork::cli
