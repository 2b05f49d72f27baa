// Damped Newton steps in double precision, which finish and check every solution.
#pragma once

#include "arm/kernels.hpp"
#include "arm/step.hpp"

namespace strutwork::STRUTWORK_ISA {

class Descender {
 public:
  STRUTWORK_INLINE Descender(const ArmGeometry& arm, const Goal& goal, const DescentPlan& plan)
      : goal_(goal), plan_(plan), joints_(arm.chain.joint_count), local_(arm.chain, goal) {}

  // Damping in proportion to the squared error bounds each step, and keeps Newton's rate up to a
  // singular solution. A few steps may go uphill, since that is the quick way along a curved
  // valley; after them it returns to the best point with more damping.
  STRUTWORK_INLINE DescentEnd run(const double* start, double* best_q) {
    constexpr int patience = 4, most_stalls = 10;
    for (int j = 0; j < joints_; ++j) best_q[j] = q_[j] = clamped(j, start[j]);
    DescentEnd best{infinity, infinity};
    double caution = 0.05;
    for (int iteration = 0, poor_steps = 0, stalls = 0;; ++iteration) {
      local_.find_error(q_);
      const double cost = local_.cost(), residual = this->residual();
      best.iterations = iteration;
      const bool must_step = plan_.onward && iteration == 0;
      best.converged = residual <= (must_step ? goal_.tolerance / 4 : goal_.tolerance);
      poor_steps = cost < 0.98 * best.cost ? 0 : poor_steps + 1;
      const bool is_best = best.converged || cost < best.cost;
      if (is_best) {
        best.cost = cost;
        best.residual = residual;
        copy(q_, best_q);
      }
      if ((best.converged && !must_step) || iteration == plan_.max_iterations) break;
      if (poor_steps == patience) {
        poor_steps = 0;
        best.settled = ++stalls == most_stalls;
        if (best.settled) break;
        if (!is_best) {
          copy(best_q, q_);
          caution *= 8;
          continue;
        }
      }
      const double damping = caution * (cost < 1 ? cost : sqrt(cost)) + least_damping;
      step(damping, iteration == 0 ? plan_.anchor : nullptr);
      if (best.converged) {
        copy(q_, plan_.onward);
        return best;
      }
    }
    if (plan_.onward) copy(best_q, plan_.onward);
    best.converged = best.residual <= goal_.tolerance;
    return best;
  }

 private:
  static constexpr double least_damping = 1e-14;

  STRUTWORK_INLINE double residual() const {
    return sqrt(
        max(local_.turn_cost * square(goal_.lever), local_.position_cost * square(goal_.length)));
  }

  STRUTWORK_INLINE double clamped(int joint, double value) const {
    return min(plan_.bounds->upper[joint], max(plan_.bounds->lower[joint], value));
  }

  STRUTWORK_INLINE void copy(const double* from, double* to) const {
    for (int j = 0; j < joints_; ++j) to[j] = from[j];
  }

  /// Moves a joint outside the solve, and takes that motion off the error.
  STRUTWORK_INLINE void preset(int joint, double value) {
    const double move = (value - q_[joint]) / local_.unit(joint);
    STRUTWORK_UNROLL
    for (int i = 0; i < 6; ++i) local_.error[i] -= local_.columns[joint][i] * move;
    q_[joint] = value;
  }

  /// Joints that would pass a bound stop there, worst first, and the others make up for them.
  STRUTWORK_INLINE void step(double damping, const double* anchor) {
    local_.find_columns();
    for (int j = 0; anchor && j < joints_; ++j) preset(j, clamped(j, anchor[j]));
    double next[max_joints];
    for (int stopped = 0; stopped <= joints_; ++stopped) {
      double pull[6];
      Ldlt<6, double> normal;
      normal.clear();
      for (int j = 0; j < joints_; ++j) normal.add_outer(local_.columns[j], local_.columns[j]);
      local_.solve(normal, damping, pull);
      int worst = -1;
      double worst_excess = 0;
      for (int j = 0; j < joints_; ++j) {
        const double wanted = q_[j] + dot_six(local_.columns[j], pull) * local_.unit(j);
        next[j] = clamped(j, wanted);
        if (abs(wanted - next[j]) > worst_excess) worst = j, worst_excess = abs(wanted - next[j]);
      }
      if (worst < 0) break;
      preset(worst, next[worst]);
      for (double& entry : local_.columns[worst]) entry = 0;
    }
    copy(next, q_);
  }

  const Goal& goal_;
  const DescentPlan& plan_;
  int joints_;
  Linearisation<double, double> local_;
  double q_[max_joints];
};

}  // namespace strutwork::STRUTWORK_ISA
