// What the ways of solving for joint values share.
#pragma once

#include "arm/model.hpp"

namespace strutwork {

/// Enough for a descent to a singular solution, which gains only a few bits a step.
inline constexpr int descent_iterations = 120;

bool is_usable(const IkOptions& options) noexcept;

/// Nothing if the options, or the task's part of the target, are unusable.
std::optional<Goal> make_goal(const ArmGeometry& arm, const Pose& target,
                              const IkOptions& options) noexcept;

/// Moves each angle to the turn within range that is nearest `reference`, or if it has none, to the
/// turn nearest the range.
void choose_turns(const ArmGeometry& arm, const double* reference, JointVector& q) noexcept;

/// `ok` or `out_of_range`.
Status range_status(const ArmGeometry& arm, const JointVector& q) noexcept;

/// `to` − `from`, scaled as the goal's Jacobian is, and the short way round for angles.
JointVector joint_gap(const ArmGeometry& arm, const Goal& goal, const JointVector& to,
                      const JointVector& from) noexcept;

ArmJacobian task_jacobian(const ArmModel& model, const Goal& goal, const JointVector& q) noexcept;

/// Joint values and how the descent that led to them ended.
struct Attempt : DescentEnd {
  JointVector q;

  Attempt(const ArmModel& model, const Goal& goal, const DescentPlan& plan,
          const double* start) noexcept;
};

IkResult solved_result(const ArmGeometry& arm, const Attempt& attempt, int iterations) noexcept;
IkResult unsolved_result(const ArmModel& model, Status status) noexcept;

struct AnyCandidate {
  bool operator()(const double* /*q*/) const { return true; }
};

/// Finishes each candidate of a search that is wanted(q), and calls accept(Attempt&) on those that
/// converge, until it returns true. An attempt's iterations include its lane's.
template <class Accept, class Wanted = AnyCandidate>
class Finisher final : public Candidates {
 public:
  Finisher(const ArmModel& model, const Goal& goal, const JointBounds& bounds, const Accept& accept,
           const Wanted& wanted = {})
      : model_(model), goal_(goal), bounds_(bounds), accept_(accept), wanted_(wanted) {}

  bool offer(const double* q, int iterations) noexcept override {
    if (!wanted_(q)) return false;
    Attempt attempt(model_, goal_, {&bounds_, descent_iterations}, q);
    spent_ += attempt.iterations;
    attempt.iterations += iterations;
    if (attempt.converged) return accept_(attempt);
    if (!nearest_miss_ || attempt.cost < nearest_miss_->cost) nearest_miss_ = attempt;
    return spent_ > most_spent;
  }

  /// The iterations of all its descents.
  int spent() const noexcept { return spent_; }
  const std::optional<Attempt>& nearest_miss() const noexcept { return nearest_miss_; }

 private:
  /// Bounds the time spent on a target that is only just out of reach.
  static constexpr int most_spent = 3000;

  const ArmModel& model_;
  const Goal& goal_;
  const JointBounds& bounds_;
  Accept accept_;
  Wanted wanted_;
  int spent_ = 0;
  std::optional<Attempt> nearest_miss_;
};

/// Arm::ik() with no guess, but with the turns nearest `reference`.
IkResult solve_anywhere(const ArmModel& model, const Goal& goal, const double* reference) noexcept;

}  // namespace strutwork
