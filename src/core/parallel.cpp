#include "core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <string>
#include <strutwork/core/error.hpp>
#include <thread>
#include <vector>

namespace strutwork {

// Threads live for one call. A pool would outlast it, and hang a caller that forks.
void for_each_chunk(std::size_t total, std::size_t chunk, const Execution& execution,
                    const std::function<void(std::size_t first, std::size_t count)>& work) {
  if (execution.threads < 0) throw Error("threads must be positive, or 0 for every core");
  std::atomic<std::size_t> next{0};
  const auto drain = [&](bool reports) {
    try {
      for (std::size_t first = 0; (first = next.fetch_add(chunk)) < total;) {
        const std::size_t count = std::min(chunk, total - first);
        work(first, count);
        if (reports) {
          execution.progress(static_cast<double>(first + count) / static_cast<double>(total));
        }
      }
    } catch (...) {
      next = total;
      throw;
    }
  };

  std::vector<std::future<void>> others;
  if (total > chunk) {
    const std::size_t threads =
        execution.threads > 0 ? execution.threads : std::thread::hardware_concurrency();
    for (std::size_t i = 1; i < threads && i * chunk < total; ++i) {
      others.push_back(std::async(std::launch::async, drain, false));
    }
  }
  drain(static_cast<bool>(execution.progress));
  for (std::future<void>& other : others) other.get();
}

void require_size(const char* name, std::size_t size, std::size_t expected) {
  if (size != expected) {
    throw Error(std::string(name) + " has " + std::to_string(size) + " entries, but needs " +
                std::to_string(expected));
  }
}

}  // namespace strutwork
