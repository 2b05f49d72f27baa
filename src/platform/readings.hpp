// Judging the sensors: missing readings, and redundant ones that disagree.
#pragma once

#include <bit>

#include "core/plain.hpp"
#include "platform/model.hpp"

namespace strutwork {

/// The chi-square that honest sensors exceed once in two million samples.
double chi_square_limit(int degrees_of_freedom);

/// The legs whose reading is not a finite number.
inline LegSet missing_readings(const Joints& q) noexcept {
  LegSet missing = 0;
  for (int i = 0; i < q.size(); ++i) missing |= LegSet{!std::isfinite(q[i])} << i;
  return missing;
}

inline int spare_legs(const PlatformModel& model, LegSet left_out) noexcept {
  return model.geometry.leg_count - model.freedom_count - (left_out ? std::popcount(left_out) : 0);
}

/// Whether there is a fit, and noise explains what it leaves between redundant legs.
inline bool is_credible(const PlatformModel& model, const Query& query, const Fit& fit) noexcept {
  return fit.solved() &&
         fit.misfit <= model.geometry.misfit_limit[spare_legs(model, query.left_out)];
}

/// Runs solve(query, fit) and tests the misfit. If redundant legs disagree, and leaving out just
/// one of them mends that, the answer is the fit without it and `query` leaves it out.
template <class Solve>
void solve_checked(const PlatformModel& model, Query& query, Fit& fit,
                   const Solve& solve) noexcept {
  const int spare = spare_legs(model, query.left_out);
  solve(query, fit);
  if (spare == 0 || is_credible(model, query, fit)) return;
  if (fit.solved()) fit.status = Status::inconsistent;
  if (spare == 1) return;  // Any of the legs could take the blame.

  Fit cleared{}, trial{};
  int explanations = 0;
  for (int i = 0; i < model.geometry.leg_count && explanations < 2; ++i) {
    if ((query.left_out >> i & 1) != 0) continue;
    const Query without{query.q, query.left_out | LegSet{1} << i, query.by_elements};
    solve(without, trial);
    fit.iterations += trial.iterations;
    if (!is_credible(model, without, trial)) continue;
    ++explanations;
    cleared = trial;
    cleared.suspect = static_cast<std::int16_t>(i);

    // If the leg agrees with that pose, it was the first fit that was at fault.
    model.solvers->settle(model.geometry, cleared.at, query, trial);
    if (is_credible(model, query, trial) &&
        separation(model.geometry, cleared.at, trial.at) <= trial.sure_radius) {
      trial.iterations += fit.iterations;
      fit = trial;
      return;
    }
  }
  if (explanations != 1) return;
  cleared.status = Status::inconsistent;
  cleared.iterations = fit.iterations;
  fit = cleared;
  query.left_out |= LegSet{1} << fit.suspect;
}

inline PoseResult to_result(const Fit& fit) noexcept {
  return {fit, fit.solved() ? to_eigen(fit.pose) : Pose::invalid()};
}

inline PoseResult refusal(Status status) noexcept {
  return {{.status = status, .residual = not_a_number}, Pose::invalid()};
}

}  // namespace strutwork
