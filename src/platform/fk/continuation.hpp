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
    aim(query_.q);
    if (!could_assemble()) {
      conclude(fit_, false, query_, result);
      result.status = Status::unreachable;
      return;
    }
    walk(from, result);
    if (!Fitter::turns || fit_.spare == 0) return;

    // Spare legs disagree part of the way along a long path, which can lead the fit into a false
    // minimum. If a turned start finds a far better fit, the platform itself moves straight there.
    const auto reading = [&](int i) STRUTWORK_LAMBDA { return query_.q[i]; };
    const bool credible = result.solved() && result.misfit <= platform_.misfit_limit[fit_.spare];
    if (credible && fit_.miss < fit_.tolerance) return;
    const bool near =
        result.solved() && is_best_fit(fit_, start_) && is_short_step(fit_, start_, reading);
    if (near && (credible || query_.left_out != 0)) return;
    const Fit rival = best_turned_fit(from.at);
    if (rival.solved() && (!credible || rival.misfit < 1e-3 * result.misfit)) {
      target_ = rival.at;
      aims_at_target_ = true;
      evidence_ = Evidence::kantorovich;
      walk(from, result);
      if (!result.solved()) result.status = Status::singular;
    }
    result.iterations = fit_.iterations;
  }

 private:
  using Fitter = SphereFit<Motion, double>;

  struct Verdict {
    bool sure;
    double growth;  ///< For the next step.
  };

  /// Each two legs close a quadrilateral with the base and the platform, in which no side can be
  /// longer than the other three. This refuses a wild reading at once.
  bool could_assemble() const {
    const double margin = 0.01 * platform_.size;  // For spare legs' noise.
    for (int i = 0; i < platform_.leg_count; ++i) {
      for (int j = 0; j < i; ++j) {
        const auto &a = fit_.legs[i], &b = fit_.legs[j];
        if (a.weight == 0 || b.weight == 0) continue;
        const double base = sqrt(squared_norm(a.anchor - b.anchor));
        const double top = sqrt(squared_norm(platform_.legs[i].joint - platform_.legs[j].joint));
        const double longest = max(max(a.radius, b.radius), max(base, top));
        if (!(a.radius + b.radius + base + top + margin > 2 * longest)) return false;
      }
    }
    return true;
  }

  void walk(const Stance& from, Fit& result) {
    // Spare legs that disagree grossly stall the quick walk, which has no singularity to close in
    // on.
    const bool may_stall = evidence_ == Evidence::monotone && fit_.spare > 0;
    const int most_tries = may_stall ? 60 : 2000;
    const double least_step = may_stall ? 1e-3 : 1e-12;
    for (int i = 0; i < platform_.leg_count; ++i) {
      next_[i] = turn_reached(platform_.legs[i], from.q[i], from.q[i]);
      goal_[i] = turn_reached(platform_.legs[i], next_[i], query_.q[i]);
    }
    aim(next_);
    fit_.at = from.at;
    fit_.measure();
    fit_.factor();
    const bool regular_start = hold();
    if (fit_.spare > 0) start_ = held_;

    bool regular = regular_start;
    double remaining = 1, step = 1;  // Shares of the whole way.
    int tries = 0;
    for (; regular && step > least_step && tries < most_tries; ++tries) {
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

  /// The best credible fit from near where the walk ended, turned each way about each axis.
  Fit best_turned_fit(const Placement<double>& start) {
    const std::pair<Quat<double>, double> rings[] = {{held_.at.orientation, 0.2},
                                                     {held_.at.orientation, 0.6},
                                                     {held_.at.orientation, 1.3},
                                                     {start.orientation, 1}};
    Fit best, trial;
    best.misfit = platform_.misfit_limit[fit_.spare];
    aim(query_.q);
    for (const auto& [orientation, turn] : rings) {
      for (int way = 2 * Motion::translations; way < 2 * Motion::freedoms; ++way) {
        typename Fitter::Step step = {};
        step[way / 2] = way % 2 == 0 ? turn : -turn;
        fit_.at = {held_.at.position, orientation};
        fit_.move(step);
        conclude(fit_, settle_by(fit_, false), query_, trial);
        if (!(trial.solved() && trial.misfit < best.misfit)) continue;
        best = trial;
        if (best.misfit == 0) return best;
      }
    }
    return best;
  }

  void aim(const double* q) {
    fit_.aim([&](int i) STRUTWORK_LAMBDA { return q[i]; }, query_.left_out);
  }

  /// Goes a `share` of the way from the held stance to the goal.
  Verdict try_step(double share) {
    Placement<double> between = carried(held_.at, share, target_, held_.at);
    for (int i = 0; i < platform_.leg_count; ++i) {
      const double straight = held_.q[i] + share * (goal_[i] - held_.q[i]);
      next_[i] = share == 1        ? goal_[i]
                 : aims_at_target_ ? implied_reading(platform_.legs[i], between, straight)
                                   : straight;
    }
    aim(next_);
    fit_.at = aims_at_target_ ? between : held_.at;
    if (!settle_by(fit_, query_.by_elements)) return {false, 0.25};
    const double moved = separation(platform_, held_.at, fit_.at) +
                         anchor_travel(platform_, held_.q, {next_, query_.left_out});
    if (evidence_ == Evidence::kantorovich) {
      return {moved <= radius_, min(2, 0.8 * radius_ / moved)};
    }
    const auto reading = [&](int i) STRUTWORK_LAMBDA { return next_[i]; };
    // A walk goes where the leap was in doubt, so its cranks keep closer to their arcs.
    const bool sure = moved <= radius_ || is_short_step(fit_, held_, reading, 0.3);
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
  Fitter fit_;
  Linearisation start_, held_;  ///< Only their stances and what record() fills.
  double radius_ = 0;           ///< The held stance's sure_radius().
  Placement<double> target_{};
  bool aims_at_target_ = false;  ///< Whether the platform moves straight, in place of the joints.
  double next_[max_joints];
  double goal_[max_joints];
};

template <class Motion>
void follow(const PlatformGeometry& platform, const Stance& from, const Query& query,
            Evidence evidence, Fit& result) {
  Continuation<Motion>(platform, query, evidence).run(from, result);
}

}  // namespace strutwork::STRUTWORK_ISA
