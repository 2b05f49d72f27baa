#include "arm/goal.hpp"

#include <algorithm>

#include "core/plain.hpp"

namespace strutwork {

bool is_usable(const IkOptions& options) noexcept {
  const Task& task = options.task;
  return options.tolerance > 0 && options.tolerance < 1 &&
         (task.aim != Aim::none || task.position[0] || task.position[1] || task.position[2]);
}

std::optional<Goal> make_goal(const ArmGeometry& arm, const Pose& target,
                              const IkOptions& options) noexcept {
  const Task& task = options.task;
  const auto in_task = [&](const Vec3<double>& a) {
    return Vec3{task.position[0] ? a.x : 0, task.position[1] ? a.y : 0, task.position[2] ? a.z : 0};
  };
  Placement<double> pose = plain(target);
  pose.position = in_task(pose.position - arm.origin);
  if (task.aim == Aim::none) pose.orientation = {{}, 1};
  if (!is_usable(pose) || !is_usable(options)) return std::nullopt;
  // Slides may carry the tool far beyond the arm's own size.
  const double length =
      arm.has_slides ? max(arm.size, sqrt(squared_norm(pose.position))) : arm.size;
  const double lever = min(arm.size, 1.0), weight = 1 / length;
  return Goal{{rotation_matrix(pose.orientation), pose.position},
              in_task({weight, weight, weight}),
              length,
              task.aim,
              lever,
              options.tolerance * lever};
}

void choose_turns(const ArmGeometry& arm, const double* reference, JointVector& q) noexcept {
  for (int j = 0; j < q.size(); ++j) {
    const double lower = arm.limits.lower[j], upper = arm.limits.upper[j];
    const auto excess = [&](double value) { return max(lower - value, value - upper); };
    if (!arm.periodic[j] || (abs(q[j] - reference[j]) <= pi && excess(q[j]) <= 0)) continue;
    double turn = nearest_turn(q[j], std::clamp(reference[j], lower, upper));
    constexpr double rounding = 1e-13;  // Must not cost a value at its limit a whole turn.
    if (excess(turn) > rounding) {
      const double other = turn + (turn < lower ? 2 * pi : -2 * pi);
      if (excess(other) < excess(turn)) turn = other;
    }
    q[j] = excess(turn) > rounding ? turn : std::clamp(turn, lower, upper);
  }
}

Status range_status(const ArmGeometry& arm, const JointVector& q) noexcept {
  for (int j = 0; j < q.size(); ++j) {
    if (q[j] < arm.limits.lower[j] || q[j] > arm.limits.upper[j]) return Status::out_of_range;
  }
  return Status::ok;
}

JointVector joint_gap(const ArmGeometry& arm, const Goal& goal, const JointVector& to,
                      const JointVector& from) noexcept {
  JointVector gap = to - from;
  for (int j = 0; j < gap.size(); ++j) {
    if (arm.periodic[j]) gap[j] = nearest_turn(gap[j], 0.0);
    if (arm.chain.joint_slides[j]) gap[j] /= goal.length;
  }
  return gap;
}

ArmJacobian task_jacobian(const ArmModel& model, const Goal& goal, const JointVector& q) noexcept {
  ArmJacobian jacobian(6, q.size());
  model.kernels->task_jacobian(model.geometry, goal, q.data(), jacobian.data());
  return jacobian;
}

Attempt::Attempt(const ArmModel& model, const Goal& goal, const DescentPlan& plan,
                 const double* start) noexcept
    : q(model.joint_count()) {
  static_cast<DescentEnd&>(*this) =
      model.kernels->descend(model.geometry, goal, plan, start, q.data());
}

IkResult solved_result(const ArmGeometry& arm, const Attempt& attempt, int iterations) noexcept {
  IkResult result;
  result.status = range_status(arm, attempt.q);
  result.iterations = iterations;
  result.residual = attempt.residual;
  result.q = attempt.q;
  return result;
}

IkResult unsolved_result(const ArmModel& model, Status status) noexcept {
  IkResult result;
  result.status = status;
  result.residual = not_a_number;
  result.q.setConstant(model.joint_count(), not_a_number);
  return result;
}

}  // namespace strutwork
