// Inverse kinematics of a table's rows.
#pragma once

#include <strutwork/core/rounding.hpp>
#include <strutwork/io/robot_file.hpp>

namespace strutwork {

/// Solves the next rows; `q` gets a row of joint values for each pose.
using IkRows = std::function<void(std::span<const Pose> poses, std::span<double> q,
                                  std::span<Outcome> outcomes)>;

/// In a `motion` each row continues from the last solved one. `guess` may be empty.
IkRows ik_rows(const Platform& platform, const JointVector& guess, bool motion,
               const Execution& execution);
/// With no guess, a motion takes the branch that stays `ok` longest in its first rows. An arm with
/// fewer freedoms than its task has coordinates may miss targets by what their `rounding` explains.
IkRows ik_rows(const Arm& arm, IkOptions options, const JointVector& guess, bool motion,
               const Execution& execution, const Rounding& rounding = {});

}  // namespace strutwork
