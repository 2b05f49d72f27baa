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
  double w = 0;  // 1 / the shortest leg.
  for (int i = 0; i < fit.platform.leg_count; ++i) w = max(fit.legs[i].weight, w);
  const double* terms = fit.platform.lipschitz;
  const double lipschitz_squared = terms[0] + w * (terms[1] + w * terms[2]);
  return 0.3 / sqrt(inverse_norm_squared * lipschitz_squared);
}

template <class Motion>
STRUTWORK_INLINE bool settle_by(SphereFit<Motion, double>& fit, bool elements) {
  if (elements && !settle_elements(fit)) return false;
  // After the elements' method, this only checks and linearises the answer.
  const bool settled = descend(fit);
  fit.at.orientation = normalized(fit.at.orientation);
  return settled;
}

/// Weighs spare legs, and returns the status code of a settled fit.
template <class Motion, class T, class Reading>
STRUTWORK_INLINE T judge(SphereFit<Motion, T>& fit, const Mask<T>& regular, const Reading& reading,
                         T& misfit) {
  misfit = T(0);
  if (fit.spare > 0 && any(regular && fit.miss > fit.tolerance)) {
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
    result.inverse_norm_squared = inverse_norm_squared;
    const auto reading = [&](int i) STRUTWORK_LAMBDA { return query.q[i]; };
    result.status = static_cast<Status>(
        judge(fit, fit.is_regular(inverse_norm_squared), reading, result.misfit));
    result.at = fit.at;
    result.pose = fit.pose();
  }
  result.iterations = fit.iterations;
  result.residual = settled ? fit.residual() : not_a_number;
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
  fit.record(about);
  for (int i = 0; i < platform.leg_count; ++i)
    about.slope[i] = fit.slope(i) * platform.legs[i].sign;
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

/// Evidence::monotone for the step from `from` to a settled fit. Rows are linear in the pose only
/// for moderate turns of the platform and of the cranks, so those are limited too.
template <class Motion, class T, class Reading>
STRUTWORK_INLINE Mask<T> is_short_step(const SphereFit<Motion, T>& fit, const Linearisation& from,
                                       const Reading& reading, double crank_turn = 1.2) {
  constexpr double half_turn_cosine = 0.9;  // 52°.
  Mask<T> is_short = dot(fit.at.orientation, from.at.orientation) > T(half_turn_cosine);
  for (int i = 0; fit.platform.anchors_move && i < fit.platform.leg_count; ++i) {
    const LegGeometry& leg = fit.platform.legs[i];
    if (leg.kind != LegKind::crank) continue;
    const T turn = turn_reached(leg, from.q[i], reading(i)) - from.q[i];
    is_short = is_short && !(abs(turn) > T(crank_turn));
  }
  return is_short && fit.keeps_branches() && fit.is_monotone_from(from);
}

/// Whether a short step leaves no doubt that the fit is the best. After a large turn, spare legs
/// can come to rest in a false minimum.
template <class Motion, class T>
STRUTWORK_INLINE Mask<T> is_best_fit(const SphereFit<Motion, T>& fit, const Linearisation& from) {
  constexpr double half_turn_cosine = 0.966;  // 30°.
  const Mask<T> exact = fit.miss < fit.tolerance;
  if (fit.spare == 0) return exact;
  return exact || dot(fit.at.orientation, from.at.orientation) > T(half_turn_cosine);
}

/// Two steps from `from`, with its stored inverse.
template <class Motion, class T, class Reading>
STRUTWORK_INLINE void predict(SphereFit<Motion, T>& fit, const Linearisation& from,
                              const Reading& reading) {
  fit.at = broadcast<T>(from.at);
  fit.move_by(from.inverse, [&](int i) STRUTWORK_LAMBDA {
    return (turn_reached(fit.platform.legs[i], from.q[i], reading(i)) - from.q[i]) * from.slope[i];
  });
  fit.measure();
  fit.move_by(from.inverse, [&](int i) STRUTWORK_LAMBDA { return fit.legs[i].slack; });
}

template <class Motion>
void leap(const PlatformGeometry& platform, const Linearisation& from, const Query& query,
          Fit& result) {
  const auto reading = [&](int i) STRUTWORK_LAMBDA { return query.q[i]; };
  SphereFit<Motion, double> fit(platform);
  fit.aim(reading, 0);
  fit.at = from.at;
  if (!query.by_elements) predict(fit, from, reading);
  const bool sure = settle_by(fit, query.by_elements) && is_short_step(fit, from, reading) &&
                    is_best_fit(fit, from);
  conclude(fit, sure, query, result);
}

}  // namespace strutwork::STRUTWORK_ISA
