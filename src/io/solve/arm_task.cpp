#include "io/solve/arm_task.hpp"

#include <strutwork/core/error.hpp>

namespace strutwork {
namespace {

const Columns direction_columns{{"dx"}, {"dy"}, {"dz"}};

/// Whether rz, with the other angles at rest, stands for each orientation that the arm can take.
bool rz_is_enough(const Arm& arm, const TableLayout& layout) {
  const bool upright = layout.rest.orientation.vec().head<2>().norm() < 1e-10;
  return arm.turns_only_about_z() && (upright || layout.euler.name() == "ZYX");
}

}  // namespace

Task task_of_columns(const Arm& arm, const TableLayout& layout) {
  const std::vector<int>& present = layout.freedoms;
  Task task{Aim::none, {false, false, false}};
  int angles = 0;
  for (const int freedom : present) {
    if (freedom < 3) task.position[freedom] = true;
    angles += freedom >= 3 ? 1 : 0;
  }
  if (angles == 3 || (angles == 1 && present.back() == 5 && rz_is_enough(arm, layout))) {
    task.aim = Aim::orientation;
  } else if (angles > 0) {
    throw Error(
        "the table gives only part of an orientation; give all three angles, a quaternion, or the "
        "tool's z axis as dx, dy, dz (rz alone suits an arm that turns only about z)");
  }
  return task;
}

Task table_task(const Arm& arm, TableReader& table) {
  table.keep_present_freedoms();
  Task task = task_of_columns(arm, table.layout());
  if (task.aim == Aim::none &&
      std::ranges::any_of(direction_columns, [&](auto& c) { return table.has(c); })) {
    task.aim = Aim::direction;
  }
  return task;
}

int select_direction(TableReader& table) {
  Columns columns = direction_columns;
  const TableLayout turns{.freedoms = {3, 4, 5}};
  for (const Quantity rate : {Quantity::velocity, Quantity::acceleration}) {
    if (table.has(rate)) std::ranges::move(turns.columns(rate), std::back_inserter(columns));
  }
  table.select_extra(columns);
  return static_cast<int>(columns.size());
}

void place_direction(TableRows& rows, int count) {
  for (std::size_t row = 0; row < rows.count; ++row) {
    const auto extra = rows.row(rows.extra, row).tail(count);
    rows.poses[row] = pointing(rows.poses[row].position, extra.head<3>());
    if (!rows.velocity.empty()) rows.velocity[row].tail<3>() = extra.segment<3>(3);
    if (!rows.acceleration.empty()) rows.acceleration[row].tail<3>() = extra.tail<3>();
  }
}

}  // namespace strutwork
