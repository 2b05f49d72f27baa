#pragma once

#include <strutwork/io/table.hpp>

namespace strutwork {

/// The task that a layout's pose columns set. Throws Error for only part of an orientation.
Task task_of_columns(const Arm& arm, const TableLayout& layout);

/// Narrows the table to its pose columns, and gives the task that they and any direction set.
Task table_task(const Arm& arm, TableReader& table);

/// Selects `dx dy dz` as the last extra columns, with the angular rates that go with them.
/// Returns how many that is.
int select_direction(TableReader& table);
/// Moves those `count` columns into the rows' poses and rates.
void place_direction(TableRows& rows, int count);

}  // namespace strutwork
