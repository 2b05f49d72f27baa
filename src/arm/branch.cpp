#include "arm/branch.hpp"

#include <algorithm>

#include "arm/least_squares.hpp"

namespace strutwork {
namespace {

/// About the square of the largest eigenvalue of (J' − J)·J⁺, from the traces of its powers. A
/// singularity between J and J' makes an eigenvalue less than −1, and so do two at once, which the
/// determinant's sign would miss.
double relative_change(const ArmJacobian& from, const ArmJacobian& to) {
  const Matrix6 change = LeastSquares(from, 1e-12).ratio(to - from);
  const Matrix6 squared = change.lazyProduct(change);
  return max(abs(squared.trace()), sqrt(abs(squared.cwiseProduct(squared.transpose()).sum())));
}

/// Whether a step ends so near a singularity that the damping would hide it from the next.
bool loses_rank(const ArmJacobian& from, const ArmJacobian& to) {
  return LeastSquares(to, 1e-9).rank() < LeastSquares(from, 1e-9).rank();
}

/// Picks the nearest of the solutions that are on a guess's branch.
class BranchChoice {
 public:
  BranchChoice(const ArmModel& model, const Goal& goal, const JointVector& guess)
      : model_(model), goal_(goal), guess_(guess) {}

  /// Whether joint values that are nearly a solution could lead to a new and better one.
  bool is_promising(const double* values) const {
    const JointVector q = JointVector::Map(values, guess_.size());
    return gap(q, guess_) < score_ && !is_stray(q);
  }

  /// Keeps the solution if it is the best so far. Returns whether it is on the branch.
  bool consider(const Attempt& attempt) {
    if (!is_promising(attempt.q.data())) return false;
    const double distance = gap(attempt.q, guess_);
    if (joined_directly(model_, goal_, guess_, attempt.q)) {
      keep(attempt, distance);
      return true;
    }
    if (distance < neighbourhood) keep(attempt, distance + 2 * neighbourhood);
    if (stray_count_ < std::ssize(strays_)) strays_[stray_count_++] = attempt;
    return false;
  }

  /// A branch need not be convex, so tries paths that bend once, at a seed.
  void try_detours() {
    constexpr int most_bends = 5, most_seeds = 100;
    if (best_ || stray_count_ == 0) return;
    for (int i = 0, bends = 0; i < most_seeds && bends < most_bends && !best_; ++i) {
      const JointVector bend = model_.seed(i);
      if (!joined_directly(model_, goal_, guess_, bend)) continue;
      ++bends;
      for (int k = 0; k < stray_count_; ++k) {
        const Attempt& stray = *strays_[k];
        if (joined_directly(model_, goal_, bend, stray.q)) keep(stray, gap(stray.q, guess_));
      }
    }
  }

  const std::optional<Attempt>& best() const { return best_; }

 private:
  double gap(const JointVector& a, const JointVector& b) const {
    return joint_gap(model_.geometry, goal_, a, b).norm();
  }

  bool is_stray(const JointVector& q) const {
    return std::any_of(strays_.begin(), strays_.begin() + stray_count_,
                       [&](const auto& stray) { return gap(q, stray->q) < 1e-3; });
  }

  void keep(const Attempt& attempt, double score) {
    if (score >= score_) return;
    best_ = attempt;
    score_ = score - 1e-3;  // The same solution, found again, is no better.
  }

  const ArmModel& model_;
  const Goal& goal_;
  const JointVector& guess_;
  std::optional<Attempt> best_;
  double score_ = infinity;
  /// Solutions that no straight path reaches. A six-joint arm has at most 16.
  std::array<std::optional<Attempt>, 16> strays_;
  int stray_count_ = 0;
};

/// Takes the turns nearest the guess. A solution that is only just past a limit there, or is one of
/// many at a singularity, is pulled in and not sent a whole turn away.
void turn_towards(const ArmModel& model, const Goal& goal, const Joints& guess, Attempt& solution,
                  int& iterations) {
  const ArmGeometry& arm = model.geometry;
  choose_turns(arm, guess.data(), solution.q);
  JointVector near = solution.q;
  for (int j = 0; j < near.size(); ++j) {
    if (arm.periodic[j] && abs(near[j] - guess[j]) > pi) near[j] = nearest_turn(near[j], guess[j]);
  }
  if (near == solution.q) return;
  const Attempt pulled_in(model, goal, {&arm.limits, descent_iterations}, near.data());
  iterations += pulled_in.iterations;
  if (pulled_in.converged && (pulled_in.q - near).norm() < neighbourhood) solution = pulled_in;
}

}  // namespace

// Steps along the path are kept short enough that the Jacobian changes by less than itself. They
// shrink without end on the way into a singularity.
bool joined_directly(const ArmModel& model, const Goal& goal, const JointVector& from,
                     const JointVector& to) noexcept {
  constexpr double margin = 2e-3, longest_step = 0.4, shortest_step = 4e-4;
  constexpr int most_steps = 200;
  JointVector direction = joint_gap(model.geometry, goal, to, from);
  const double length = direction.norm(), end = length - margin;
  if (end <= margin) return true;
  for (int j = 0; j < direction.size(); ++j) {
    direction[j] *= (model.geometry.chain.joint_slides[j] ? goal.length : 1) / length;
  }
  const auto jacobian_at = [&](double along) {
    return task_jacobian(model, goal, from + along * direction);
  };

  double along = margin, step = longest_step;
  ArmJacobian here = jacobian_at(along);
  for (int i = 0; i < most_steps && step > shortest_step; ++i) {
    const double next = min(along + step, end);
    const ArmJacobian there = jacobian_at(next);
    const double change = relative_change(here, there);
    if (!(change < 0.6)) {
      step = (next - along) * max(0.1, 0.6 / sqrt(change));
      continue;
    }
    if (next == end) return true;
    if (step < longest_step / 4 && loses_rank(here, there)) return false;
    along = next;
    here = there;
    step = min(longest_step, step * min(3.0, 0.6 / sqrt(change)));
  }
  return false;
}

std::optional<Attempt> solve_on_branch(const ArmModel& model, const Goal& goal,
                                       const JointBounds& bounds, const JointVector& guess,
                                       int& iterations) noexcept {
  constexpr int budget = 1600;
  BranchChoice choice(model, goal, guess);
  const Attempt direct(model, goal, {&bounds, descent_iterations}, guess.data());
  iterations += direct.iterations;
  if (direct.converged && choice.consider(direct)) return direct;

  Finisher finisher(
      model, goal, bounds,
      [&](const Attempt& attempt) {
        choice.consider(attempt);
        return false;
      },
      [&](const double* q) { return choice.is_promising(q); });
  iterations += model.kernels->search(
      model.geometry, goal, {bearing_of(model.geometry, goal.frame), &bounds, budget}, finisher);
  iterations += finisher.spent();
  choice.try_detours();
  return choice.best();
}

IkResult Arm::ik(const Pose& target, const Joints& guess, const IkOptions& options) const noexcept {
  if (guess.size() == 0) return ik(target, options);
  const ArmGeometry& arm = model_->geometry;
  const std::optional<Goal> goal = make_goal(arm, target, options);
  if (!goal || !model_->accepts(guess)) return unsolved_result(*model_, Status::bad_input);

  JointVector start = guess;
  choose_turns(arm, guess.data(), start);
  int iterations = 0;
  std::optional<Attempt> found =
      solve_on_branch(*model_, *goal, arm.search_limits, start, iterations);
  if (!found) {
    IkResult other = solve_anywhere(*model_, *goal, guess.data());
    iterations = other.iterations += iterations;
    if (!other.solved()) return other;
    if (other.ok() && joined_directly(*model_, *goal, start, other.q)) return other;
    found = solve_on_branch(*model_, *goal, arm.no_limits, start, iterations);
  }
  if (!found) {
    IkResult result = unsolved_result(*model_, Status::singular);
    result.iterations = iterations;
    return result;
  }
  turn_towards(*model_, *goal, guess, *found, iterations);
  return solved_result(arm, *found, iterations);
}

}  // namespace strutwork
