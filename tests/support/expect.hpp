#pragma once

#include <gmock/gmock.h>

#include <ostream>

#include "support/pose_error.hpp"

namespace strutwork {

inline std::ostream& operator<<(std::ostream& out, Status status) {
  return out << to_string(status);
}

}  // namespace strutwork
