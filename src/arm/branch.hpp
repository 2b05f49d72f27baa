// Two sets of joint values are on one branch if the arm can go from one to the other without
// crossing a singularity of its task.
#pragma once

#include "arm/goal.hpp"

namespace strutwork {

/// How far apart two sets of joint values can be, by joint_gap(), and still count as neighbours
/// when a singularity lies between them.
inline constexpr double neighbourhood = 0.5;

/// Whether the straight joint path between two sets of joint values crosses no singularity. Either
/// end may be on one.
bool joined_directly(const ArmModel& model, const Goal& goal, const JointVector& from,
                     const JointVector& to) noexcept;

/// A solution within `bounds` on the branch of `guess`, or failing that, a neighbour of it. Adds to
/// `iterations`.
std::optional<Attempt> solve_on_branch(const ArmModel& model, const Goal& goal,
                                       const JointBounds& bounds, const JointVector& guess,
                                       int& iterations) noexcept;

}  // namespace strutwork
