#pragma once

#include <map>
#include <strutwork/io/table.hpp>

namespace strutwork {

/// Counts the results of a table that are not `ok`.
class Tally {
 public:
  void add(const InputRows& input, const ResultRows& results);
  /// Empty if all are `ok`.
  std::string summary(const std::string& source) const;

 private:
  struct Failures {
    std::size_t count = 0, first_line = 0;
    std::string first_cause;
  };

  std::map<Status, Failures> failures_;
  std::size_t total_ = 0, unplaced_ = 0;
};

}  // namespace strutwork
