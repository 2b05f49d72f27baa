// Of the poses that fit some readings, the one connected to a known configuration.
#pragma once

#include "platform/fk/elements.hpp"

namespace strutwork::STRUTWORK_ISA {

template <class T>
STRUTWORK_INLINE Mask<T> in_range(const LegGeometry& leg, const T& q) {
  return q >= T(leg.range.lower) && q <= T(leg.range.upper);
}

/// Kantorovich's theorem joins two solutions by a path with no singularity if β·γ·(their
/// separation) is below √2 − 1, where β bounds the rows' inverse and γ their rate of change. The
/// margin covers the curvature of rotations and of cranks' paths.
template <class Motion>
STRUTWORK_INLINE double sure_radius(const SphereFit<Motion, double>& fit,
                                    double inverse_norm_squared) {
  const double per_radius = 1 / fit.platform.radius;
  double lipschitz_squared = 0;
  for (int i = 0; i < fit.platform.leg_count; ++i) {
    // A leg's line changes as its joint moves, and its moment as the platform turns.
    const double arm = fit.turns ? fit.platform.legs[i].joint_radius * per_radius : 0;
    const double reach = fit.legs[i].radius * per_radius + arm;
    lipschitz_squared += square(fit.legs[i].weight) * (1 + square(arm) * (2 + square(reach)));
  }
  return 0.3 / sqrt(inverse_norm_squared * lipschitz_squared);
}

template <class Motion>
STRUTWORK_INLINE bool settle_by(SphereFit<Motion, double>& fit, bool elements) {
  // After the elements' method, settle() has only to check the answer and linearise there.
  const bool settled = (!elements || settle_elements(fit)) && fit.settle();
  fit.at.orientation = normalized(fit.at.orientation);
  return settled;
}

/// Weighs spare legs, and returns the status code of a settled fit.
template <class Motion, class T, class Reading>
STRUTWORK_INLINE T judge(SphereFit<Motion, T>& fit, const T& inverse_norm_squared,
                         const Reading& reading, T& misfit) {
  const Mask<T> regular =
      fit.conditioning_squared(inverse_norm_squared) > T(square(singular_conditioning));
  misfit = T(0);
  if (fit.spare > 0 && any(regular && fit.worst > fit.tolerance)) {
    misfit = fit.weigh();
    fit.at.orientation = normalized(fit.at.orientation);
  }
  Mask<T> within = fit.keeps_branches();
  for (int i = 0; i < fit.platform.leg_count; ++i) {
    within = within && (in_range(fit.platform.legs[i], reading(i)) || fit.legs[i].weight == T(0));
  }
  return select(regular, select(within, code<T>(Status::ok), code<T>(Status::out_of_range)),
                code<T>(Status::singular));
}

template <class Motion>
void conclude(SphereFit<Motion, double>& fit, bool settled, const Query& query, Fit& result) {
  result.status = Status::no_convergence;
  if (settled) {
    const double inverse_norm_squared = fit.inverse_norm_squared();
    result.sure_radius = sure_radius(fit, inverse_norm_squared);
    result.clearance = result.sure_radius / sqrt(inverse_norm_squared);
    const auto reading = [&](int i) STRUTWORK_LAMBDA { return query.q[i]; };
    result.status = static_cast<Status>(judge(fit, inverse_norm_squared, reading, result.misfit));
    result.at = fit.at;
    result.pose = fit.pose();
  }
  result.iterations = fit.iterations;
  result.residual = settled ? fit.worst : not_a_number;
}

template <class Motion>
void linearise(const PlatformGeometry& platform, LegSet left_out, Linearisation& about) {
  constexpr int N = Motion::freedoms;
  SphereFit<Motion, double> fit(platform);
  fit.aim([&](int i) { return about.q[i]; }, left_out);
  fit.at = about.at;
  fit.measure();
  fit.factor();
  const double conditioning = sqrt(fit.conditioning_squared(fit.inverse_norm_squared()));
  about.conditioning = conditioning > 0 ? conditioning : 0;
  for (int i = 0; i < platform.leg_count; ++i) {
    about.slope[i] = fit.slope(i) * platform.legs[i].sign;
    for (int k = 0; k < N; ++k) about.rows[i][k] = fit.legs[i].row[k];
  }
  if (fit.spare > 0) fit.factor([&](int i) { return fit.legs[i].weight * fit.trust(i); });
  for (int i = 0; i < platform.leg_count; ++i) {
    const double weight = fit.spare > 0 ? fit.trust(i) : 1;
    fit.normal.solve(fit.legs[i].row);
    for (int k = 0; k < N; ++k) about.inverse[i][k] = fit.legs[i].row[k] * weight;
  }
}

template <class Motion>
void settle(const PlatformGeometry& platform, const Placement<double>& guess, const Query& query,
            Fit& result) {
  SphereFit<Motion, double> fit(platform);
  fit.aim([&](int i) STRUTWORK_LAMBDA { return query.q[i]; }, query.left_out);
  fit.at = guess;
  conclude(fit, settle_by(fit, query.by_elements), query, result);
}

/// Two cheap steps from `from` with its stored inverse, which need no factorisation.
template <class Motion, class T, class Reading>
STRUTWORK_INLINE void predict(SphereFit<Motion, T>& fit, const Linearisation& from,
                              const Reading& reading) {
  const auto inverse = [&](int i) STRUTWORK_LAMBDA { return from.inverse[i]; };
  const auto stretch = [&](int i) STRUTWORK_LAMBDA {
    return (turn_reached(fit.platform.legs[i], from.q[i], reading(i)) - from.q[i]) * from.slope[i];
  };
  T step[Motion::freedoms];
  fit.combine(inverse, stretch, step);
  fit.move(step);
  fit.measure();
  fit.combine(
      inverse, [&](int i) STRUTWORK_LAMBDA { return -fit.legs[i].error; }, step);
  fit.move(step);
}

template <class Motion>
void leap(const PlatformGeometry& platform, const Linearisation& from, const Query& query,
          Fit& result) {
  const auto reading = [&](int i) STRUTWORK_LAMBDA { return query.q[i]; };
  SphereFit<Motion, double> fit(platform);
  fit.aim(reading, 0);
  fit.at = from.at;
  if (!query.by_elements) predict(fit, from, reading);
  const bool sure = settle_by(fit, query.by_elements) && fit.is_monotone_from(from.at, from.rows) &&
                    fit.keeps_branches();
  conclude(fit, sure, query, result);
}

template <class Motion>
void leap_batch(const PlatformGeometry& platform, const Linearisation& from, const double* q,
                double misfit_limit, double* poses, Outcome* outcomes, std::size_t count) {
  using T = Lanes;
  const int n = platform.leg_count;
  for_each_group<T>(count, [&](std::size_t first, int rows) {
    T readings[max_joints];
    for (int i = 0; i < n; ++i) readings[i] = load_column<T>(q + first * n + i, n, rows);
    const auto reading = [&](int i) STRUTWORK_LAMBDA { return readings[i]; };
    SphereFit<Motion, T> fit(platform);
    fit.aim(reading, 0);
    fit.at = broadcast<T>(from.at);
    predict(fit, from, reading);
    Mask<T> sure = fit.settle();
    fit.at.orientation = normalized(fit.at.orientation);
    sure = sure && fit.is_monotone_from(from.at, from.rows) && fit.keeps_branches();
    T misfit;
    const T status =
        judge(fit, select(sure, fit.inverse_norm_squared(), T(infinity)), reading, misfit);
    sure = sure && misfit <= T(misfit_limit);
    store_pose(fit.pose(), poses + first * pose_stride, rows);
    store_outcomes(select(sure, status, code<T>(Status::no_convergence)), fit.worst,
                   T(fit.iterations), outcomes + first, rows);
  });
}

/// Moves the joints along the straight line to the readings, lengthening and shortening the step.
template <class Motion>
void follow(const PlatformGeometry& platform, const Configuration& from, const Query& query,
            Evidence evidence, Fit& result) {
  constexpr int most_tries = 2000;
  constexpr double shortest = 1e-12;
  const int n = platform.leg_count;
  double start[max_joints], change[max_joints], rows[max_joints][6];
  for (int i = 0; i < n; ++i) {
    start[i] = turn_reached(platform.legs[i], from.q[i], from.q[i]);
    change[i] = turn_reached(platform.legs[i], start[i], query.q[i]) - start[i];
  }
  const double travel = anchor_travel(platform, from.q, query);

  SphereFit<Motion, double> fit(platform);
  const auto aim = [&](double share) {
    fit.aim([&](int i) { return share < 1 ? start[i] + share * change[i] : query.q[i]; },
            query.left_out);
  };
  Placement<double> reached = from.at;
  double radius = 0;
  const auto hold = [&] {
    reached = fit.at;
    for (int i = 0; i < n; ++i) {
      for (int k = 0; k < Motion::freedoms; ++k) rows[i][k] = fit.legs[i].row[k];
    }
    const double inverse_norm_squared = fit.inverse_norm_squared();
    radius = sure_radius(fit, inverse_norm_squared);
    return fit.conditioning_squared(inverse_norm_squared) > square(singular_conditioning);
  };
  aim(0);
  fit.at = reached;
  fit.measure();
  fit.factor();
  bool regular = hold();

  double done = 0, step = 1;
  int tries = 0;
  for (; regular && step > shortest && tries < most_tries; ++tries) {
    step = min(step, 1 - done);
    const double share = step < 1 - done ? done + step : 1;
    aim(share);
    fit.at = reached;
    if (!settle_by(fit, query.by_elements)) {
      step /= 4;
      continue;
    }
    const double moved = separation(platform, reached, fit.at) + step * travel;
    if (moved <= radius || (evidence == Evidence::monotone && fit.keeps_branches() &&
                            fit.is_monotone_from(reached, rows))) {
      if (share == 1) return conclude(fit, true, query, result);
      done = share;
      regular = hold();
      step *= evidence == Evidence::monotone ? 2 : min(2, 0.8 * radius / moved);
    } else {
      step *= evidence == Evidence::monotone ? 0.5 : 0.8 * radius / moved;
    }
  }

  conclude(fit, false, query, result);
  if (tries == most_tries) return;
  // A singularity bars the way. The readings are unreachable unless they lie on it, or some pose
  // beyond it fits them.
  aim(1);
  fit.at = from.at;
  const bool fits =
      done > 1 - 1e-6 || (done == 0 && !regular) || (fit.settle() && fit.worst <= fit.tolerance);
  result.status = fits ? Status::singular : Status::unreachable;
}

}  // namespace strutwork::STRUTWORK_ISA
