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
    T weight;      ///< 1 / radius, which makes errors lengths; 0 for a leg that is left out.
    Vec3<T> line;  ///< From the anchor to the platform joint.
    T half_radius, half_weight;
    T slack;   ///< The radius less the line's length.
    Step row;  ///< As of the last factor().

    STRUTWORK_INLINE void resize(const T& length, bool used) {
      radius = used ? length : T(0);
      weight = used ? T(1) / select(length > T(0), length, T(not_a_number)) : T(0);
      half_radius = radius * 0.5;
      half_weight = weight * 0.5;
    }
  };

  const PlatformGeometry& platform;
  int spare;    ///< The legs in use, less the freedoms.
  T tolerance;  ///< For `miss`.
  Placement<T> at;
  T miss;  ///< The sum of the legs' squared slacks.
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
      // Not const: GCC would copy a const struct through memory.
      Sphere<T> sphere = sphere_at(platform.legs[i], used ? T(reading(i)) : T(0));
      LegState& leg = legs[i];
      leg.anchor = sphere.anchor;
      if (platform.anchors_move) leg.anchor_slope = sphere.anchor_slope;
      leg.resize(sphere.radius, used);
      longest = max(leg.radius, longest);
    }
    tolerance = square(max(longest * rounding_errors, T(platform.tolerance)));
  }

  /// Finds each leg's error at `at`, from squared lengths, which need no root.
  STRUTWORK_INLINE void measure() {
    Mat3<T> turn = rotation_matrix(at.orientation);
    Vec3<T> centroid = at.position;
    T total(0);
    for (int i = 0; i < platform.leg_count; ++i) {
      LegState& leg = legs[i];
      const Vec3<double>& joint = platform.legs[i].joint;
      Vec3<T> line = centroid - leg.anchor;
      line = turns ? line + turn.x * joint.x + turn.y * joint.y : line + joint;
      if (turns && !platform.flat) line = line + turn.z * joint.z;
      leg.line = line;
      leg.slack = leg.half_radius - squared_norm(line) * leg.half_weight;
      total += square(leg.slack);
    }
    miss = total;
  }

  /// The largest error of a leg, as of the last measure().
  STRUTWORK_INLINE T residual() const {
    T largest(0);
    for (int i = 0; i < platform.leg_count; ++i) largest = max(abs(legs[i].slack), largest);
    return largest;
  }

  /// Linearises about the last measure(), before any move(), with each leg's line times scale(i).
  template <class Scale>
  STRUTWORK_INLINE void factor(const Scale& scale) {
    Ldlt<N, T> system;
    system.clear();
    for (int i = 0; i < platform.leg_count; ++i) {
      LegState& leg = legs[i];
      Vec3<T> direction = leg.line * scale(i);
      Motion::pack(direction, cross(leg.anchor - at.position, direction), leg.row);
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
    Vec3<T> shift = Motion::linear(step), turn = Motion::angular(step);
    at.position = at.position + shift;
    if constexpr (turns) at.orientation = Quat<T>{turn * 0.5, T(1)} * at.orientation;
    ++iterations;
    return squared_norm(shift) + squared_norm(turn) * square(platform.radius);
  }

  /// Moves by a stored `inverse` times each leg's stretch(i).
  template <class Stretch>
  STRUTWORK_INLINE void move_by(const double (&inverse)[max_joints][6], const Stretch& stretch) {
    Step step;
    combine([&](int i) STRUTWORK_LAMBDA { return inverse[i]; }, stretch, step);
    move(step);
  }

  /// The least-squares step against the legs' errors, with the last factor().
  STRUTWORK_INLINE void find_correction(Step& step) const {
    combine([&](int i) STRUTWORK_LAMBDA { return legs[i].row; },
            [&](int i) STRUTWORK_LAMBDA { return legs[i].slack; }, step);
    normal.solve(step);
  }

  /// Takes that step, and returns its squared length.
  STRUTWORK_INLINE T correct() {
    Step step;
    find_correction(step);
    return move(step);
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
        scale[i] = weight / max(length, T(platform.tolerance));
        leg.slack = (leg.radius - length) * weight;
        misfit += square(leg.slack);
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

  /// Platform::conditioning(), squared.
  STRUTWORK_INLINE T conditioning_squared(const T& inverse_norm) const {
    T norm(0);
    for (int i = 0; i < platform.leg_count; ++i) {
      norm += squared_norm(Motion::linear(legs[i].row)) +
              squared_norm(Motion::angular(legs[i].row)) * (1 / square(platform.radius));
    }
    return T(N * N) / (norm * inverse_norm);
  }

  /// Whether the pose is clear of singularities. The rows' squared norm averages at most 2, which
  /// mostly settles it.
  STRUTWORK_INLINE Mask<T> is_regular(const T& inverse_norm) const {
    constexpr double least = singular_conditioning * singular_conditioning;
    const Mask<T> surely = inverse_norm * (2.0 * platform.leg_count * least) < T(N * N);
    return all(surely) ? surely : conditioning_squared(inverse_norm) > T(least);
  }

  /// Keeps the rows, for is_monotone_from().
  STRUTWORK_INLINE void record(Linearisation& about) const {
    Ldlt<N, double> gram;
    gram.clear();
    for (int i = 0; i < platform.leg_count; ++i) {
      for (int k = 0; k < N; ++k) about.rows[i][k] = legs[i].row[k];
      gram.add_outer(legs[i].row, legs[i].row);
    }
    for (int k = 0; k < N; ++k) {
      for (int j = 0; j <= k; ++j) about.gram[k][j] = gram.a[k][j];
    }
  }

  /// Whether every motion stretches the legs the same way here as at `then`, with a margin. Then it
  /// does so on the way between too, and no singularity lies there.
  STRUTWORK_INLINE Mask<T> is_monotone_from(const Linearisation& then) const {
    constexpr double margin = 0.2;
    Ldlt<N, T> agreement;  // M + Mᵀ, for M = then.rowsᵀ·(our rows − margin · then.rows).
    STRUTWORK_UNROLL
    for (int k = 0; k < N; ++k) {
      STRUTWORK_UNROLL
      for (int j = 0; j <= k; ++j)
        agreement.a[k][j] = T(then.gram[k][j] * (j < k ? -2 * margin : -margin));
    }
    for (int i = 0; i < platform.leg_count; ++i) {
      STRUTWORK_UNROLL
      for (int k = 0; k < N; ++k) {
        STRUTWORK_UNROLL
        for (int j = 0; j < N; ++j) {
          (j < k ? agreement.a[k][j] : agreement.a[j][k]) += legs[i].row[j] * then.rows[i][k];
        }
      }
    }
    STRUTWORK_UNROLL
    for (int k = 0; k < N; ++k) agreement.a[k][k] += agreement.a[k][k];
    agreement.factor();
    return agreement.is_positive();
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
    const Vec3<double> lever = platform.centroid - platform.pivot;
    Vec3<T> swing = cross(at.orientation.v, lever * 2.0);
    Vec3<T> position = at.position - platform.centroid;
    if constexpr (turns)
      position = position - swing * at.orientation.w - cross(at.orientation.v, swing);
    if constexpr (Motion::translations == 2) position.z = T(0);
    return {position, at.orientation};
  }
};

/// Iterates from `fit.at`. Returns whether it reached the spheres or, with spare legs, came to rest
/// between them.
template <class Motion>
bool descend(SphereFit<Motion, double>& fit) {
  constexpr int most_steps = 16;
  const double resting = square(1e-5 * fit.platform.size);
  double last_miss = infinity, stride = infinity;
  bool refactor = true;
  for (int step = 0;; ++step) {
    fit.measure();
    const double miss = fit.miss;
    const bool arrived =
        miss < fit.tolerance || (fit.spare > 0 && stride < resting && miss > last_miss / 4);

    // A factorisation serves a second step if it did well, and more if they will finish the job.
    const bool finishing = miss * square(miss) < fit.tolerance * square(last_miss);
    const bool did_well = refactor && miss < last_miss / 100;
    refactor = step == 0 || !(arrived || finishing || did_well);
    if (refactor) fit.factor();
    if (arrived || step == most_steps) return arrived;

    const double longest = max(stride, resting);
    stride = fit.correct();
    if (!(stride <= longest)) return false;
    last_miss = miss;
  }
}

}  // namespace strutwork::STRUTWORK_ISA
