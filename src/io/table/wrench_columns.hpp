#pragma once

#include <strutwork/io/columns.hpp>

namespace strutwork {

/// The entries of a wrench, each name after `prefix`. The first three are its force.
inline Columns wrench_columns(const std::string& prefix = "", std::size_t count = 6) {
  Columns columns;
  for (const char* name : {"fx", "fy", "fz", "mx", "my", "mz"}) {
    columns.push_back({prefix + name, columns.size() < 3 ? Dimension::force : Dimension::torque});
  }
  columns.resize(count);
  return columns;
}

}  // namespace strutwork
