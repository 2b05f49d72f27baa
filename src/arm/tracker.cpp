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
double largest_move(const ArmGeometry& arm, const Goal& goal, const double* from,
                    const JointVector& to) {
  double largest = 0;
  for (int j = 0; j < to.size(); ++j) {
    const double move = abs(to[j] - from[j]);
    largest = max(arm.chain.joint_slides[j] ? move / goal.length : move, largest);
  }
  return largest;
}

/// Whether the joints make nearly all of a move during one half of the tool's step. Where the path
/// is continuous they share it: at worst 71% to 29%, beside a full stretch.
bool is_lopsided(const ArmModel& model, const Goal& from_goal, const Goal& goal,
                 const JointVector& from, const JointVector& to) {
  const auto mean = [](const Vec3<double>& a, const Vec3<double>& b) { return (a + b) * 0.5; };
  const Mat3<double>&a = from_goal.frame.rotation, &b = goal.frame.rotation;
  Goal halfway = goal;  // A descent takes the mean of two rotations for the one between them.
  halfway.frame = {{mean(a.x, b.x), mean(a.y, b.y), mean(a.z, b.z)},
                   mean(from_goal.frame.position, goal.frame.position)};
  const ArmGeometry& arm = model.geometry;
  const JointVector start = (from + to) / 2;
  const Attempt middle(model, halfway, {&arm.no_limits, descent_iterations}, start.data());
  return largest_move(arm, goal, start.data(), middle.q) >
         0.35 * largest_move(arm, goal, from.data(), to);
}

/// The limits, less those that `q` has passed. Held to those, a redundant arm would snap back.
JointBounds limits_not_passed(const ArmGeometry& arm, const JointVector& q) {
  JointBounds bounds = arm.limits;
  for (int j = 0; j < q.size(); ++j) {
    if (q[j] < bounds.lower[j]) bounds.lower[j] = -infinity;
    if (q[j] > bounds.upper[j]) bounds.upper[j] = infinity;
  }
  return bounds;
}

/// It grows as joints near their limits.
double crowding(const ArmGeometry& arm, const JointVector& q) {
  double sum = 0;
  for (int j = 0; j < q.size(); ++j) {
    const double room = min(q[j] - arm.limits.lower[j], arm.limits.upper[j] - q[j]);
    sum += 1 / square(room / (arm.chain.joint_slides[j] ? arm.size : 1) + 1e-6);
  }
  return sum;
}

/// Of a dozen or so solutions, the one that leaves a motion the most room.
IkResult roomiest_solution(const Arm& arm, const Pose& target, const IkOptions& options) {
  IkResult best = arm.ik(target, options);
  if (!best.ok()) return best;
  constexpr int start_count = 32;
  const int joints = arm.joint_count();
  std::array<double, start_count * max_joints> starts;
  for (int i = 0; i < start_count; ++i) {
    JointVector::Map(&starts[i * joints], joints) = arm.model().seed(i);
  }
  std::array<JointResult, 16> others;
  const int count =
      arm.refine_all(target, std::span(starts).first(start_count * joints), others, options);
  const ArmGeometry& geometry = arm.model().geometry;
  for (const JointResult& other : std::span(others).first(count)) {
    if (crowding(geometry, other.q) < 0.99 * crowding(geometry, best.q)) best = {other};
  }
  return best;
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
  started_ = true;
}

Status ArmTracker::reset(const Joints& q) noexcept {
  const PoseResult start = arm_.fk(q);
  if (start.ok()) rest_at(q, start.pose);
  return start.status;
}

/// `onward` may get a closer solution than the answer, for the next predictions. If not, it is
/// empty.
IkResult ArmTracker::follow(const Pose& target, JointVector& onward) const noexcept {
  const ArmModel& model = arm_.model();
  const ArmGeometry& arm = model.geometry;
  const std::optional<Goal> goal = make_goal(arm, target, options_);
  if (!goal) return unsolved_result(model, Status::bad_input);

  // Carrying the joints' speed on takes them through a singularity, not back from it. Motion that
  // leaves the tool still must not be carried on, or a redundant arm would drift ever faster.
  double predicted[max_joints];
  for (int j = 0; j < q_.size(); ++j) predicted[j] = q_[j] + step_[j] + step_change_[j];

  const double tool_step = sqrt(squared_tool_step(*goal, pose_, target));
  const auto move_to = [&](const JointVector& q) { return largest_move(arm, *goal, q_.data(), q); };
  const auto is_foreseen = [&](const JointVector& q, double move) {
    return largest_move(arm, *goal, predicted, q) < move / 3;
  };
  const auto is_jump = [&](const JointVector& q, double move) {
    // A joint that leaves a full stretch moves as the root of the tool's step. None moves more.
    if (move > 5 * sqrt(tool_step + 4 * options_.tolerance)) return true;
    return move > max(0.03, 10 * tool_step) && !is_foreseen(q, move) &&
           is_lopsided(model, *make_goal(arm, pose_, options_), *goal, q_, q);
  };
  int iterations = 0;
  const auto continues = [&](const Attempt& attempt) {
    iterations += attempt.iterations;
    const double move = move_to(attempt.q);
    return attempt.converged && !is_jump(attempt.q, move) &&
           (move < neighbourhood / 5 || is_foreseen(attempt.q, move) ||
            joined_directly(model, *goal, q_, attempt.q));
  };

  std::optional<JointBounds> opened;
  if (redundant_ && range_status(arm, q_) != Status::ok) opened = limits_not_passed(arm, q_);
  const JointBounds* const limits = opened ? &*opened : &arm.limits;
  for (const JointBounds* bounds : {limits, &arm.no_limits}) {
    double next[max_joints];
    const DescentPlan plan{bounds, descent_iterations, next, redundant_ ? q_.data() : nullptr};
    const Attempt attempt(model, *goal, plan, predicted);
    if (!continues(attempt)) continue;
    // At a singularity, a step that nothing checked could go anywhere.
    if (largest_move(arm, *goal, next, attempt.q) < 10 * options_.tolerance) {
      onward = JointVector::Map(next, q_.size());
    }
    return solved_result(arm, attempt, iterations);
  }

  // Long steps and sudden turns defeat the prediction.
  for (const JointBounds* bounds : {limits, &arm.no_limits}) {
    const Attempt attempt(model, *goal, {bounds, descent_iterations}, q_.data());
    if (continues(attempt)) return solved_result(arm, attempt, iterations);
  }
  std::optional<Attempt> found = solve_on_branch(model, *goal, arm.no_limits, q_, iterations);
  if (found && !redundant_) {
    for (int j = 0; j < q_.size(); ++j) {
      if (arm.periodic[j]) found->q[j] = nearest_turn(found->q[j], q_[j]);
    }
    if (!is_jump(found->q, move_to(found->q))) return solved_result(arm, *found, iterations);
  }
  IkResult result = solve_anywhere(model, *goal, q_.data());
  iterations += result.iterations;
  if (found || result.solved()) result = unsolved_result(model, Status::singular);
  result.iterations = iterations;
  return result;
}

void ArmTracker::move_on(const JointVector& onward, const Pose& pose) noexcept {
  double largest_step = 0, largest_change = 0;
  for (int j = 0; j < q_.size(); ++j) {
    const double step = onward[j] - q_[j];
    step_change_[j] = step - step_[j];
    step_[j] = step;
    q_[j] = onward[j];
    largest_step = max(abs(step), largest_step);
    largest_change = max(abs(step_change_[j]), largest_change);
  }
  // A jolt, as from rest or after failed samples, says nothing of the next step. Carried on, it
  // would throw the arm back across a singularity.
  if (largest_change > largest_step / 2) step_change_.setZero();
  pose_ = pose;
}

IkResult ArmTracker::start(const Pose& target) noexcept {
  IkResult result =
      q_.size() > 0 ? arm_.ik(target, q_, options_) : roomiest_solution(arm_, target, options_);
  if (result.ok()) rest_at(result.q, target);
  return result;
}

IkResult ArmTracker::update(const Pose& target) noexcept {
  if (!started_) return start(target);
  JointVector onward;
  IkResult result = follow(target, onward);
  if (result.solved()) move_on(onward.size() > 0 ? onward : result.q, target);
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
