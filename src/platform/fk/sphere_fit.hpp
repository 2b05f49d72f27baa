// Fitting a pose to the legs' spheres by Newton's method, on position and quaternion.
#pragma once

#include "core/ldlt.hpp"
#include "platform/fk/motions.hpp"
#include "platform/kernels.hpp"

namespace strutwork::STRUTWORK_ISA {

template <class Motion, class T>
struct SphereFit {
  static constexpr int N = Motion::freedoms;
  static constexpr bool turns = Motion::translations < N;
  using Step = T[N];

  struct LegState {
    Vec3<T> anchor, anchor_slope;
    T radius;
    T weight;           ///< 1 / radius, which makes errors lengths; 0 for a leg that is left out.
    Vec3<T> arm, line;  ///< From the centroid, and from the anchor, to the platform joint.
    T error;
    Step row;  ///< As of the last factor().
  };

  const PlatformGeometry& platform;
  int spare;  ///< The legs in use, less the freedoms.
  T tolerance;
  Placement<T> at;
  T worst;  ///< The largest error.
  int iterations = 0;
  Ldlt<N, T> normal;
  LegState legs[max_joints];

  STRUTWORK_INLINE explicit SphereFit(const PlatformGeometry& geometry) : platform(geometry) {}

  /// Places the spheres for the joint values reading(i).
  template <class Reading>
  STRUTWORK_INLINE void aim(const Reading& reading, LegSet left_out) {
    spare = platform.leg_count - __builtin_popcount(left_out) - N;
    T longest(0);
    for (int i = 0; i < platform.leg_count; ++i) {
      const bool used = (left_out >> i & 1) == 0;
      const Sphere<T> sphere = sphere_at(platform.legs[i], used ? T(reading(i)) : T(0));
      LegState& leg = legs[i];
      leg.anchor = sphere.anchor;
      if (platform.anchors_move) leg.anchor_slope = sphere.anchor_slope;
      leg.radius = used ? sphere.radius : T(1);
      leg.weight = used ? select(leg.radius > T(0), T(1) / leg.radius, T(not_a_number)) : T(0);
      longest = max(abs(leg.radius * leg.weight) * leg.radius, longest);
    }
    tolerance = max(longest * rounding_errors, T(platform.tolerance));
  }

  /// Finds each leg's error at `at`, from squared lengths, which need no root.
  STRUTWORK_INLINE void measure() {
    const Mat3<T> rotation = rotation_matrix(at.orientation);
    const Vec3<T> centroid = at.position;
    T largest(0), sum(0);
    for (int i = 0; i < platform.leg_count; ++i) {
      LegState& leg = legs[i];
      const Vec3<double>& joint = platform.legs[i].joint;
      leg.arm = turns ? rotation * joint : broadcast<T>(joint);
      leg.line = centroid - leg.anchor + leg.arm;
      leg.error = (squared_norm(leg.line) - square(leg.radius)) * (leg.weight * 0.5);
      largest = max(abs(leg.error), largest);
      sum += leg.error;
    }
    worst = largest + sum * 0.0;  // Keeps a NaN.
  }

  /// Linearises about the last measure(), with each leg's line times scale(i).
  template <class Scale>
  STRUTWORK_INLINE void factor(const Scale& scale) {
    Ldlt<N, T> system;
    system.clear();
    for (int i = 0; i < platform.leg_count; ++i) {
      LegState& leg = legs[i];
      const Vec3<T> direction = leg.line * scale(i);
      Motion::pack(direction, cross(leg.arm, direction), leg.row);
      system.add_outer(leg.row, leg.row);
    }
    system.factor();
    normal = system;
  }
  STRUTWORK_INLINE void factor() {
    factor([&](int i) STRUTWORK_LAMBDA { return legs[i].weight; });
  }

  /// Sets `step` to the sum over the legs of column(i) times amount(i).
  template <class Column, class Amount>
  STRUTWORK_INLINE void combine(const Column& column, const Amount& amount, Step& step) const {
    STRUTWORK_UNROLL
    for (int k = 0; k < N; ++k) step[k] = T(0);
    for (int i = 0; i < platform.leg_count; ++i) {
      const T scale = amount(i);
      STRUTWORK_UNROLL
      for (int k = 0; k < N; ++k) step[k] += column(i)[k] * scale;
    }
  }

  /// Moves `at` by `step` and returns the step's squared length. The turn needs no trigonometry,
  /// and the quaternion no normalising.
  STRUTWORK_INLINE T move(const Step& step) {
    const Vec3<T> shift = Motion::linear(step), turn = Motion::angular(step);
    at.position = at.position + shift;
    if constexpr (turns) at.orientation = Quat<T>{turn * 0.5, T(1)} * at.orientation;
    ++iterations;
    return squared_norm(shift) + squared_norm(turn) * square(platform.radius);
  }

  /// One least-squares step against the legs' errors, with the last factor().
  STRUTWORK_INLINE T correct() {
    Step step;
    combine([&](int i) STRUTWORK_LAMBDA { return legs[i].row; },
            [&](int i) STRUTWORK_LAMBDA { return -legs[i].error; }, step);
    normal.solve(step);
    return move(step);
  }

  /// Iterates from `at`, and returns whether it reached the spheres or, with spare legs, came to
  /// rest between them. It gives up on steps that do not shrink.
  Mask<T> settle() {
    constexpr int most_steps = 16;
    const T resting(square(1e-5 * platform.size));
    T before(infinity), stride(infinity);
    Mask<T> lost(false);
    bool stale = true;
    for (int step = 0;; ++step) {
      measure();
      Mask<T> arrived = worst <= tolerance;
      if (spare > 0) arrived = arrived || (stride < resting && worst > before * 0.5);
      const Mask<T> done = arrived || lost || worst != worst;
      if (step > 0 && (all(done) || step == most_steps)) return arrived && !lost;

      // A factorisation serves a second step if it did well, and more if they will finish the job.
      const T shrink = worst / before;
      const Mask<T> finishing = worst * shrink * shrink < tolerance;
      stale = step == 0 || !all(done || finishing || (shrink < T(stale ? 0.1 : 0)));
      if (stale) factor();
      if (step == 0 && all(arrived)) return arrived;

      const T last_stride = std::exchange(stride, correct());
      lost = lost || (!arrived && stride > max(last_stride, resting));
      before = worst;
    }
  }

  /// The stretch that a unit of the joint's motion makes up for. Its sign is the leg's branch.
  STRUTWORK_INLINE T slope(int i) const {
    const LegState& leg = legs[i];
    return platform.legs[i].kind == LegKind::strut ? T(1)
                                                   : dot(leg.line, leg.anchor_slope) * leg.weight;
  }

  /// 1 / the standard deviation of a leg's stretch. The floor keeps it finite at a dead point.
  STRUTWORK_INLINE T trust(int i) const {
    const LegGeometry& leg = platform.legs[i];
    return T(1) / (max(abs(slope(i)), T(0.01 * leg.lever)) * leg.noise);
  }

  /// With spare legs, moves on to the fit of true lengths weighted by noise. Returns its
  /// chi-square, or NaN if that was not found.
  T weigh() {
    constexpr int most_steps = 30;
    const T resting(square(1e-10 * platform.size));
    for (int step = 0;; ++step) {
      T scale[max_joints], misfit(0);
      for (int i = 0; i < platform.leg_count; ++i) {
        LegState& leg = legs[i];
        const T length = sqrt(squared_norm(leg.line));
        const T weight = select(leg.weight > T(0), trust(i), T(0));
        scale[i] = weight / max(length, tolerance);
        leg.error = (length - leg.radius) * weight;
        misfit += square(leg.error);
      }
      factor([&](int i) STRUTWORK_LAMBDA { return scale[i]; });
      const T stride = correct();
      measure();
      if (!any(stride > resting) || step == most_steps) {
        return select(stride <= resting, misfit, T(not_a_number));
      }
    }
  }

  /// The squared Frobenius norm of the rows' inverse, with turns counted at the joints' radius.
  STRUTWORK_INLINE T inverse_norm_squared() const {
    T total(0);
    STRUTWORK_UNROLL
    for (int k = 0; k < N; ++k) {
      const T entry = normal.inverse_diagonal(k);
      total += k < Motion::translations ? entry : entry * square(platform.radius);
    }
    return select(normal.is_positive(), total, T(infinity));
  }

  /// Platform::conditioning(), squared. Unit rows have a squared norm of 2 a leg at most.
  STRUTWORK_INLINE T conditioning_squared(const T& inverse_norm) const {
    T norm(0);
    for (int i = 0; i < platform.leg_count; ++i) {
      norm += squared_norm(Motion::linear(legs[i].row)) +
              squared_norm(Motion::angular(legs[i].row)) * (1 / square(platform.radius));
    }
    return T(N * N) / (norm * inverse_norm);
  }

  /// Whether no singularity lies between here and a placement where the legs had `rows`. The test
  /// is that every motion stretches the legs the same way at both, with a margin. That holds on the
  /// way between as far as rows are linear in the pose, so the turn is limited too.
  STRUTWORK_INLINE Mask<T> is_monotone_from(const Placement<double>& origin,
                                            const double (&rows)[max_joints][6]) const {
    constexpr double margin = 0.2, half_turn_cosine = 0.9;  // 52°.
    Ldlt<N, T> agreement;
    agreement.clear();
    for (int i = 0; i < platform.leg_count; ++i) {
      Step then, now;
      STRUTWORK_UNROLL
      for (int k = 0; k < N; ++k) {
        then[k] = T(rows[i][k]);
        now[k] = legs[i].row[k] - then[k] * margin;
      }
      agreement.add_outer(then, now);
      agreement.add_outer(now, then);
    }
    agreement.factor();
    const T alignment =
        dot(at.orientation.v, origin.orientation.v) + at.orientation.w * origin.orientation.w;
    return agreement.is_positive() && alignment > T(half_turn_cosine);
  }

  /// Whether every leg in use is on its own branch.
  STRUTWORK_INLINE Mask<T> keeps_branches() const {
    Mask<T> kept(true);
    for (int i = 0; platform.anchors_move && i < platform.leg_count; ++i) {
      const LegGeometry& leg = platform.legs[i];
      kept = kept && slope(i) * leg.branch >= T(-1e-6 * leg.lever);
    }
    return kept;
  }

  /// The user's pose, once `at` is normalised.
  STRUTWORK_INLINE Placement<T> pose() const {
    const Vec3<T> origin{T(0), T(0), T(0)};
    Vec3<T> position = at.position - centroid_at(platform, origin, rotation_matrix(at.orientation));
    if constexpr (Motion::translations == 2) position.z = T(0);
    return {position, at.orientation};
  }
};

}  // namespace strutwork::STRUTWORK_ISA
