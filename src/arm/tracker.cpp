#include <algorithm>
#include <strutwork/arm/tracker.hpp>
#include <strutwork/core/error.hpp>

#include "arm/branch.hpp"
#include "core/parallel.hpp"
#include "core/plain.hpp"

namespace strutwork {
namespace {

/// The squared distance between two targets of one task, scaled as the goal's error is.
double squared_tool_step(const Goal& goal, const Pose& from, const Pose& to) {
  const Placement<double> a = plain(from), b = plain(to);
  const auto part = [](double weight, double gap) { return weight > 0 ? square(weight * gap) : 0; };
  const Vec3<double> gap = b.position - a.position;
  const double moved =
      part(goal.weight.x, gap.x) + part(goal.weight.y, gap.y) + part(goal.weight.z, gap.z);
  if (goal.aim == Aim::none) return moved;
  if (goal.aim == Aim::direction) {
    return moved + squared_norm(rotation_matrix(a.orientation).z - goal.frame.rotation.z);
  }
  return moved +
         4 * squared_norm((b.orientation * Quat<double>{-a.orientation.v, a.orientation.w}).v);
}

/// The most that any joint moves, scaled as the goal's Jacobian is.
double largest_move(const ArmGeometry& arm, const Goal& goal, const JointVector& from,
                    const JointVector& to) {
  double largest = 0;
  for (int j = 0; j < to.size(); ++j) {
    const double move = abs(to[j] - from[j]);
    largest = max(arm.chain.joint_slides[j] ? move / goal.length : move, largest);
  }
  return largest;
}

}  // namespace

ArmTracker::ArmTracker(Arm arm, const IkOptions& options, const JointVector& guess)
    : arm_(std::move(arm)),
      options_(options),
      redundant_(arm_.freedoms(options.task) < arm_.joint_count()),
      q_(guess) {
  if (!is_usable(options)) {
    throw Error("the task must ask for something, and the tolerance must be between 0 and 1");
  }
  if (guess.size() > 0 && !arm_.model().accepts(guess)) {
    throw Error("the guess must be " + std::to_string(arm_.joint_count()) + " finite joint values");
  }
}

void ArmTracker::rest_at(const Joints& q, const Pose& pose) noexcept {
  q_ = q;
  pose_ = pose;
  step_.setZero(q.size());
  step_change_.setZero(q.size());
  samples_ = 1;
}

Status ArmTracker::reset(const Joints& q) noexcept {
  const PoseResult start = arm_.fk(q);
  if (start.ok()) rest_at(q, start.pose);
  return start.status;
}

IkResult ArmTracker::follow(const Pose& target) const noexcept {
  const ArmModel& model = arm_.model();
  const ArmGeometry& arm = model.geometry;
  const std::optional<Goal> goal = make_goal(arm, target, options_);
  if (!goal) return unsolved_result(model, Status::bad_input);

  // A joint that leaves a full stretch moves as the root of the tool's step. Any more is a jump.
  const double allowed =
      5 * sqrt(sqrt(squared_tool_step(*goal, pose_, target)) + 4 * options_.tolerance);
  int iterations = 0;
  const auto continues = [&](const Attempt& attempt) {
    iterations += attempt.iterations;
    const double move = largest_move(arm, *goal, q_, attempt.q);
    return attempt.converged && move <= allowed &&
           (move < neighbourhood / 5 || joined_directly(model, *goal, q_, attempt.q));
  };

  // Carrying the joints' speed on takes them through a singularity, not back from it. Motion that
  // leaves the tool still must not be carried on, or a redundant arm would drift ever faster.
  double predicted[max_joints];
  for (int j = 0; j < q_.size(); ++j) predicted[j] = q_[j] + step_[j] + step_change_[j];
  for (const JointBounds* bounds : {&arm.limits, &arm.no_limits}) {
    const DescentPlan plan{bounds, descent_iterations, true, redundant_ ? q_.data() : nullptr};
    const Attempt attempt(model, *goal, plan, predicted);
    if (continues(attempt)) return solved_result(arm, attempt, iterations);
  }

  // Long steps and sudden turns defeat the prediction.
  for (const JointBounds* bounds : {&arm.limits, &arm.no_limits}) {
    const Attempt attempt(model, *goal, {bounds, descent_iterations}, q_.data());
    if (continues(attempt)) return solved_result(arm, attempt, iterations);
  }
  std::optional<Attempt> found = solve_on_branch(model, *goal, arm.no_limits, q_, iterations);
  if (found && !redundant_) {
    for (int j = 0; j < q_.size(); ++j) {
      if (arm.periodic[j]) found->q[j] = nearest_turn(found->q[j], q_[j]);
    }
    if (largest_move(arm, *goal, q_, found->q) <= allowed) {
      return solved_result(arm, *found, iterations);
    }
  }
  IkResult result = solve_anywhere(model, *goal, q_.data());
  iterations += result.iterations;
  if (found || result.solved()) result = unsolved_result(model, Status::singular);
  result.iterations = iterations;
  return result;
}

IkResult ArmTracker::update(const Pose& target) noexcept {
  IkResult result = samples_ == 0 ? arm_.ik(target, q_, options_) : follow(target);
  if (samples_ == 0) {
    if (result.ok()) rest_at(result.q, target);
  } else if (result.solved()) {
    for (int j = 0; j < q_.size(); ++j) {
      const double step = result.q[j] - q_[j];
      step_change_[j] = samples_ > 1 ? step - step_[j] : 0;
      step_[j] = step;
      q_[j] = result.q[j];
    }
    pose_ = target;
    samples_ = std::min(samples_ + 1, 3);
  }
  return result;
}

void ArmTracker::update(std::span<const Pose> targets, std::span<double> q,
                        std::span<Outcome> outcomes, const Progress& progress) {
  const std::size_t joints = arm_.joint_count();
  require_size("q", q.size(), targets.size() * joints);
  require_size("outcomes", outcomes.size(), targets.size());
  for_each_chunk(targets.size(), default_chunk, {1, progress},
                 [&](std::size_t first, std::size_t count) {
                   for (std::size_t row = first; row < first + count; ++row) {
                     const IkResult result = update(targets[row]);
                     outcomes[row] = static_cast<const Outcome&>(result);
                     std::copy_n(result.q.data(), joints, &q[row * joints]);
                   }
                 });
}

}  // namespace strutwork
