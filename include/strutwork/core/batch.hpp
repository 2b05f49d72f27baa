#pragma once

#include <functional>
#include <string_view>

namespace strutwork {

/// Told the fraction of a long call that is done, always on the calling thread. It may throw to
/// cancel the call.
using Progress = std::function<void(double fraction)>;

/// How a batch or another long call runs. No result depends on it.
struct Execution {
  int threads = 0;  ///< 0 uses every core.
  Progress progress;
};

/// The instruction set in use: "baseline", "avx2" or "avx512". It is the widest that the processor
/// has, unless the environment variable STRUTWORK_ISA names a narrower one.
std::string_view instruction_set() noexcept;

}  // namespace strutwork
