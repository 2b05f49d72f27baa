#pragma once

#include <stdexcept>

namespace strutwork {

/// Unusable input: a model, a file or an argument. The message is written for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An unusable part of a model, so that a file reader can point at its line.
class PartError : public Error {
 public:
  PartError(int part, const std::string& message) : Error(message), part_(part) {}

  /// The index of the leg, joint or link.
  int part() const noexcept { return part_; }

 private:
  int part_;
};

}  // namespace strutwork
