#pragma once

#include <strutwork/io/columns.hpp>

namespace strutwork {

/// The task that a layout's pose columns set. Throws Error for only part of an orientation.
Task task_of_columns(const Arm& arm, const TableLayout& layout);

}  // namespace strutwork
