#include "io/solve/arm_task.hpp"

#include <strutwork/core/error.hpp>

namespace strutwork {
namespace {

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

}  // namespace strutwork
