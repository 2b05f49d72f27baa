// The page faults of fresh memory cost as much as solving. So large results get huge pages, as
// NumPy's arrays do, and those that Python has dropped are kept for the next call.
#include "memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <mutex>
#include <vector>

namespace strutwork::python {
namespace {

struct Block {
  std::unique_ptr<double[]> data;
  std::size_t count = 0;
};

class SpareBlocks {
 public:
  SpareBlocks() { blocks_.reserve(most_blocks + 1); }

  /// The latest that fits with little to spare, or else an empty one.
  Block take(std::size_t count) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(blocks_, [&](const Block& block) {
      return block.count >= count && block.count <= count + count / 8;
    });
    if (found == blocks_.end()) return {};
    Block block = std::move(*found);
    blocks_.erase(found);
    held_ -= block.count;
    return block;
  }

  void keep(Block block) noexcept {
    if (block.count > most_held) return;
    const std::lock_guard lock(mutex_);
    held_ += block.count;
    blocks_.insert(blocks_.begin(), std::move(block));
    for (; blocks_.size() > most_blocks || held_ > most_held; blocks_.pop_back()) {
      held_ -= blocks_.back().count;
    }
  }

 private:
  static constexpr std::size_t most_blocks = 8, most_held = (256 << 20) / sizeof(double);

  std::mutex mutex_;
  std::vector<Block> blocks_;
  std::size_t held_ = 0;
};

Block fresh_block(std::size_t count) {
  Block block{std::make_unique_for_overwrite<double[]>(count), count};
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = 2 << 20;
  void* start = block.data.get();
  std::size_t bytes = count * sizeof(double);
  if (std::align(huge_page, huge_page, start, bytes)) madvise(start, bytes, MADV_HUGEPAGE);
#endif
  return block;
}

}  // namespace

std::shared_ptr<double[]> allocate_doubles(std::size_t count) {
  constexpr std::size_t least_kept = 8192;
  if (count < least_kept) return std::make_shared_for_overwrite<double[]>(count);
  static const auto spares = std::make_shared<SpareBlocks>();  // Arrays may outlive statics.
  Block block = spares->take(count);
  if (!block.data) block = fresh_block(count);
  return {block.data.release(), [owner = spares, size = block.count](double* data) {
            owner->keep({std::unique_ptr<double[]>(data), size});
          }};
}

}  // namespace strutwork::python
