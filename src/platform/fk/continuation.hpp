// The careful way to a pose: move the joints straight to their readings, in steps that each carry
// evidence that they passed no singularity.
#pragma once

#include "platform/fk/connected.hpp"

namespace strutwork::STRUTWORK_ISA {

template <class Motion>
class Continuation {
 public:
  Continuation(const PlatformGeometry& platform, const Query& query, Evidence evidence)
      : platform_(platform), query_(query), evidence_(evidence), fit_(platform) {}

  void run(const Stance& from, Fit& result) {
    constexpr int most_tries = 2000;
    for (int i = 0; i < platform_.leg_count; ++i) {
      next_[i] = turn_reached(platform_.legs[i], from.q[i], from.q[i]);
      goal_[i] = turn_reached(platform_.legs[i], next_[i], query_.q[i]);
    }
    aim(next_);
    fit_.at = from.at;
    fit_.measure();
    fit_.factor();
    const bool regular_start = hold();

    bool regular = regular_start;
    double remaining = 1, step = 1;  // Shares of the whole way.
    int tries = 0;
    for (; regular && step > 1e-12 && tries < most_tries; ++tries) {
      step = min(step, remaining);
      const Verdict verdict = try_step(step / remaining);
      if (verdict.sure) {
        if (step == remaining) return conclude(fit_, true, query_, result);
        remaining -= step;
        regular = hold();
      }
      step *= verdict.growth;
    }
    conclude(fit_, false, query_, result);
    if (tries == most_tries) return;

    // A singularity bars the way. The readings are unreachable unless they lie on it, or some pose
    // beyond it fits them.
    aim(query_.q);
    fit_.at = from.at;
    const bool fits = !regular_start || (remaining < 1e-6 && fit_.spare == 0) ||
                      (settle_by(fit_, false) && fit_.miss < fit_.tolerance);
    result.status = fits ? Status::singular : Status::unreachable;
  }

 private:
  struct Verdict {
    bool sure;
    double growth;  ///< For the next step.
  };

  void aim(const double* q) {
    fit_.aim([&](int i) STRUTWORK_LAMBDA { return q[i]; }, query_.left_out);
  }

  /// Goes a `share` of the way from the held configuration to the goal.
  Verdict try_step(double share) {
    for (int i = 0; i < platform_.leg_count; ++i) {
      next_[i] = share < 1 ? held_.q[i] + share * (goal_[i] - held_.q[i]) : goal_[i];
    }
    aim(next_);
    fit_.at = held_.at;
    if (!settle_by(fit_, query_.by_elements)) return {false, 0.25};
    const double moved = separation(platform_, held_.at, fit_.at) +
                         anchor_travel(platform_, held_.q, {next_, query_.left_out});
    if (evidence_ == Evidence::kantorovich) {
      return {moved <= radius_, min(2, 0.8 * radius_ / moved)};
    }
    const auto reading = [&](int i) STRUTWORK_LAMBDA { return next_[i]; };
    const bool sure = moved <= radius_ || is_short_step(fit_, held_, reading);
    return {sure, sure ? 2 : 0.5};
  }

  /// Makes the fit the start of the next step, and returns whether it is regular. Spare legs
  /// disagree part of the way along, so they start again from what the pose implies.
  bool hold() {
    held_.at = fit_.at;
    for (int i = 0; i < platform_.leg_count; ++i) {
      held_.q[i] =
          fit_.spare > 0 ? implied_reading(platform_.legs[i], fit_.at, next_[i]) : next_[i];
    }
    fit_.record(held_);
    const double inverse_norm_squared = fit_.inverse_norm_squared();
    radius_ = sure_radius(fit_, inverse_norm_squared);
    return fit_.is_regular(inverse_norm_squared);
  }

  const PlatformGeometry& platform_;
  const Query& query_;
  Evidence evidence_;
  SphereFit<Motion, double> fit_;
  Linearisation held_;  ///< Only its stance and what record() fills.
  double radius_ = 0;   ///< Its sure_radius().
  double next_[max_joints];
  double goal_[max_joints];
};

template <class Motion>
void follow(const PlatformGeometry& platform, const Stance& from, const Query& query,
            Evidence evidence, Fit& result) {
  Continuation<Motion>(platform, query, evidence).run(from, result);
}

}  // namespace strutwork::STRUTWORK_ISA
