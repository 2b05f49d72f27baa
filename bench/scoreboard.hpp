#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace strutwork::bench {

using Arguments = std::vector<std::string>;

/// What a benchmark program does. Each defines it.
void run(const Arguments& arguments);

/// Nanoseconds an item, where `work` handles `items` of them: the best of several timed runs.
double nanoseconds(std::size_t items, const std::function<void()>& work);

/// One line of a benchmark's table.
struct Score {
  std::string work;
  double ours = 0;     ///< Nanoseconds.
  std::string peer;    ///< Empty when there is nothing to compare with.
  double theirs = 0;   ///< Nanoseconds.
  double target = 0;   ///< The ratio theirs / ours to reach, or 0.
  std::string checks;  ///< Accuracy and failures, ours and theirs.
};

/// Starts a Markdown table on standard output.
void print_heading(const std::string& title);
void print(const Score& score);

}  // namespace strutwork::bench
