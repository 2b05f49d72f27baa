// What every command that puts a mechanism's motion in a table needs.
#pragma once

#include <strutwork/io/columns.hpp>
#include <strutwork/mechanism/mechanism.hpp>

namespace strutwork {

/// Throws Error unless the layout's pose columns can set the mechanism's task.
void require_task(const Mechanism& mechanism, const TableLayout& layout);

/// Throws Error if the drives leave the mechanism free to move.
void require_drives(const Mechanism& mechanism);

/// The moving joints that have no drive.
class PassiveJoints {
 public:
  /// There are none unless they are `wanted`.
  PassiveJoints(const Mechanism& mechanism, bool wanted);

  const Columns& columns() const { return columns_; }
  /// Writes their values at `next`, and returns the place after them.
  double* put(const Configuration& configuration, double* next) const;

 private:
  Columns columns_;
  std::vector<int> joints_;
};

}  // namespace strutwork
