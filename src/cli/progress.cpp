#include "cli/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <memory>
#include <utility>

namespace strutwork::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

class ProgressLine {
 public:
  explicit ProgressLine(std::string label) : label_(std::move(label)) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { wipe(); }

  void show(double fraction) {
    if (fraction >= 1) return wipe();
    const Clock::time_point now = Clock::now();
    if (now < next_) return;
    next_ = now + (on_terminal_ ? 200ms : 5000ms);
    // The cursor is left at the start, so that other output writes over the line.
    fmt::print(stderr, "{}: {:.0f}%{}", label_, 100 * fraction, on_terminal_ ? "\033[K\r" : "\n");
    needs_wiping_ = on_terminal_;
  }

 private:
  void wipe() {
    if (std::exchange(needs_wiping_, false)) std::fputs("\033[K", stderr);
  }

  std::string label_;
  Clock::time_point next_ = Clock::now() + 1s;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool needs_wiping_ = false;
};

}  // namespace

Progress progress_printer(std::string label) {
  return [line = std::make_shared<ProgressLine>(std::move(label))](double fraction) {
    line->show(fraction);
  };
}

}  // namespace strutwork::cli
