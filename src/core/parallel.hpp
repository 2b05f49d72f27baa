#pragma once

#include <cstddef>
#include <functional>
#include <strutwork/core/batch.hpp>

namespace strutwork {

/// Rows in a chunk of cheap work: enough to be worth a thread, and a multiple of every lane count.
inline constexpr std::size_t default_chunk = 2048;

/// Calls work(first, count) for each chunk of `total` items, on the calling thread and others.
/// The chunks are the same for any number of threads. The first exception stops the rest and is
/// rethrown.
void for_each_chunk(std::size_t total, std::size_t chunk, const Execution& execution,
                    const std::function<void(std::size_t first, std::size_t count)>& work);

/// Calls work(row) for each of `total` rows of cheap work, likewise.
template <class Work>
void for_each_row(std::size_t total, const Execution& execution, const Work& work) {
  for_each_chunk(total, default_chunk, execution, [&](std::size_t first, std::size_t count) {
    for (std::size_t row = first; row < first + count; ++row) work(row);
  });
}

/// Throws Error unless a batch argument called `name` has the size that the others imply.
void require_size(const char* name, std::size_t size, std::size_t expected);

}  // namespace strutwork
