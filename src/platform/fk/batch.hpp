// leap() with a sample in each SIMD lane. Newton's method runs on floats, which fill twice as many
// lanes. Its last factorisation then serves the steps that finish the job in doubles.
#pragma once

#include "platform/fk/connected.hpp"

namespace strutwork::STRUTWORK_ISA {

template <class Motion>
class LaneLeap {
 public:
  LaneLeap(const PlatformGeometry& platform, const Linearisation& from)
      : platform_(platform), from_(from), rough_(platform), fine_{Fine(platform), Fine(platform)} {}

  /// Solves up to width<FloatLanes> rows.
  void solve(const double* q, double* poses, Outcome* outcomes, int rows) {
    rows_ = rows;
    read(q);
    const Mask<FloatLanes> found = approach();
    finish();
    write(found, poses, outcomes);
  }

 private:
  using Fine = SphereFit<Motion, Lanes>;
  static constexpr int most_steps = 12;

  struct Rows {
    int first, count;
  };

  /// If there are too few rows for two halves, both take them all.
  STRUTWORK_INLINE Rows rows_of(int half) const {
    if (rows_ <= width<Lanes>) return {0, rows_};
    return half == 0 ? Rows{0, width<Lanes>} : Rows{width<Lanes>, rows_ - width<Lanes>};
  }

  STRUTWORK_INLINE void read(const double* q) {
    const int n = platform_.leg_count;
    for (int k = 0; k < 2; ++k) {
      const auto [first, count] = rows_of(k);
      for (int i = 0; i < n; ++i) readings_[k][i] = load_column<Lanes>(q + first * n + i, n, count);
      fine_[k].aim([&](int i) STRUTWORK_LAMBDA { return readings_[k][i]; }, 0);
    }
    for (int i = 0; i < n; ++i) {
      const auto &low = fine_[0].legs[i], &high = fine_[1].legs[i];
      auto& leg = rough_.legs[i];
      leg.anchor = narrowed(low.anchor, high.anchor);
      if (platform_.anchors_move) leg.anchor_slope = narrowed(low.anchor_slope, high.anchor_slope);
      leg.resize(narrowed(low.radius, high.radius), true);
    }
  }

  /// Returns which lanes came close to a pose that is a short step from the start.
  STRUTWORK_INLINE Mask<FloatLanes> approach() {
    const auto reading = [&](int i) STRUTWORK_LAMBDA {
      return narrowed(readings_[0][i], readings_[1][i]);
    };
    rough_.iterations = 0;
    predict(rough_, from_, reading);

    // A step this short turns the legs' lines by much less than is_monotone_from()'s margin.
    const FloatLanes close(square(platform_.radius * min(1e-3, from_.conditioning / 100)));
    FloatLanes stride(infinity);
    Mask<FloatLanes> shrinking(true);
    for (int step = 0; step < most_steps && any(shrinking && stride > close); ++step) {
      rough_.measure();
      rough_.factor();
      const FloatLanes longest = max(stride, close);
      stride = rough_.correct();
      shrinking = shrinking && stride <= longest;
    }
    rough_.at.orientation = normalized(rough_.at.orientation);
    return shrinking && stride <= close && is_short_step(rough_, from_, reading);
  }

  /// Corrects the errors that doubles measure, for as long as they fall fast.
  STRUTWORK_INLINE void finish() {
    const Placement<FloatLanes>& at = rough_.at;
    for (int k = 0; k < 2; ++k) {
      fine_[k].at = {widened(at.position, k),
                     {widened(at.orientation.v, k), widened(at.orientation.w, k)}};
      fine_[k].iterations = rough_.iterations;
      fine_[k].miss = Lanes(infinity);
    }
    for (int step = 0;; ++step) {
      bool falling = false;
      for (Fine& fit : fine_) {
        const Lanes last_miss = fit.miss;
        fit.measure();
        falling |= any(fit.miss >= fit.tolerance && fit.miss < last_miss * 0.01);
      }
      if (!falling || step == most_steps) return;
      correct_finely();
    }
  }

  STRUTWORK_INLINE void correct_finely() {
    for (int i = 0; i < platform_.leg_count; ++i) {
      rough_.legs[i].slack = narrowed(fine_[0].legs[i].slack, fine_[1].legs[i].slack);
    }
    FloatLanes correction[Motion::freedoms];
    rough_.find_correction(correction);
    STRUTWORK_UNROLL
    for (int k = 0; k < 2; ++k) {
      typename Fine::Step half;
      STRUTWORK_UNROLL
      for (int j = 0; j < Motion::freedoms; ++j) half[j] = widened(correction[j], k);
      fine_[k].move(half);
    }
  }

  /// A short step keeps a fifth of the start's conditioning, so the poses found are regular.
  STRUTWORK_INLINE void write(const Mask<FloatLanes>& found, double* poses, Outcome* outcomes) {
    for (int k = 0; k < 2; ++k) {
      Fine& fit = fine_[k];
      fit.at.orientation = normalized(fit.at.orientation);
      Mask<Lanes> sure = widened(select(found, FloatLanes(1), FloatLanes(0)), k) > Lanes(0);
      sure = sure && is_best_fit(fit, from_);
      const auto reading = [&](int i) STRUTWORK_LAMBDA { return readings_[k][i]; };
      Lanes misfit;
      const Lanes status = judge(fit, sure, reading, misfit);
      sure = sure && misfit <= Lanes(platform_.misfit_limit[fit.spare]);
      const auto [first, count] = rows_of(k);
      store_pose(fit.pose(), poses + first * pose_stride, count);
      store_outcomes(select(sure, status, code<Lanes>(Status::no_convergence)), fit.residual(),
                     Lanes(fit.iterations), outcomes + first, count);
    }
  }

  const PlatformGeometry& platform_;
  const Linearisation& from_;
  int rows_ = 0;
  SphereFit<Motion, FloatLanes> rough_;
  Fine fine_[2];
  Lanes readings_[2][max_joints];
};

template <class Motion>
void leap_batch(const PlatformGeometry& platform, const Linearisation& from, const double* q,
                double* poses, Outcome* outcomes, std::size_t count) {
  LaneLeap<Motion> lanes(platform, from);
  for_each_group<FloatLanes>(count, [&](std::size_t first, int rows) {
    lanes.solve(q + first * platform.leg_count, poses + first * pose_stride, outcomes + first,
                rows);
  });
}

}  // namespace strutwork::STRUTWORK_ISA
