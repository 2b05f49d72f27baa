// What the platform's kinematic kernels take and give.
#pragma once

#include <cstddef>
#include <cstdint>
#include <strutwork/core/status.hpp>

#include "core/dispatch.hpp"
#include "platform/geometry.hpp"

namespace strutwork {

/// A pose is singular below this Platform::conditioning(): rounding alone then moves it by 1e-9 of
/// the robot's size.
inline constexpr double singular_conditioning = 1e-5;

/// A converged residual, as a share of the lengths that went into it.
inline constexpr double rounding_errors = 4e-15;

/// The least conditioning of a start that single precision can tell a short step from.
inline constexpr double batch_conditioning = 0.01;

/// A bit for each leg.
using LegSet = std::uint32_t;

/// A placement with its joint values. Like all that the solvers keep, `at` places the joints'
/// centroid.
struct Stance {
  Placement<double> at;
  double q[max_joints];
};

/// The legs' equations to first order about a configuration. Columns are the platform's freedoms.
struct Linearisation : Stance {
  double rows[max_joints][6];     ///< Each leg's stretch for a unit motion of the platform.
  double slope[max_joints];       ///< The stretch that a unit of its joint's motion makes up for.
  double inverse[max_joints][6];  ///< The motion for a unit stretch, fitted by the legs' noise.
  double gram[6][6];              ///< The lower triangle of rowsᵀ·rows.
  double conditioning;
};

/// The readings to solve for, and how.
struct Query {
  const double* q;
  LegSet left_out;
  bool by_elements;  ///< FkMethod::matrix.
};

/// A solve's answer, before redundant legs are judged. `no_convergence` covers every doubt.
struct Fit : Outcome {
  Placement<double> at;
  Placement<double> pose;       ///< About the pivot.
  double misfit;                ///< The chi-square of redundant legs.
  double sure_radius;           ///< How far from `at`, by separation(), the solution is unique.
  double inverse_norm_squared;  ///< A bound on the squared norm of the rows' inverse.
};

/// What a continuation asks of each step.
enum class Evidence {
  monotone,    ///< The legs' lines have turned too little to pass a singularity.
  kantorovich  ///< It stays within the radius in which the solution is unique.
};

struct PlatformKernels {
  void (*linearise)(const PlatformGeometry&, LegSet left_out, Linearisation& about);
  /// Newton's method from `guess`, to whichever pose it finds.
  void (*settle)(const PlatformGeometry&, const Placement<double>& guess, const Query&, Fit&);
  /// The connected pose in one monotone step, or `no_convergence`.
  void (*leap)(const PlatformGeometry&, const Linearisation& from, const Query&, Fit&);
  /// leap() across lanes, from a start that has batch_conditioning. A misfit past its limit is
  /// `no_convergence` too.
  void (*leap_batch)(const PlatformGeometry&, const Linearisation& from, const double* q,
                     double* poses, Outcome*, std::size_t count);
  /// The connected pose by continuation, in steps as short as the evidence needs.
  void (*follow)(const PlatformGeometry&, const Stance& from, const Query&, Evidence, Fit&);

  /// `previous` may be null.
  void (*ik)(const PlatformGeometry&, const double* pose, const double* previous, double* q,
             Outcome*);
  void (*ik_batch)(const PlatformGeometry&, const double* poses, double* q, Outcome*,
                   std::size_t count);
};

/// The kernels for each Motion, in its order.
struct PlatformKernelTable {
  PlatformKernels by_motion[3];

  template <Isa>
  static const PlatformKernelTable& table();
};

/// a + scale · (b − c), entry by entry.
STRUTWORK_INLINE Placement<double> carried(const Placement<double>& a, double scale,
                                           const Placement<double>& b, const Placement<double>& c) {
  return {a.position + (b.position - c.position) * scale,
          {a.orientation.v + (b.orientation.v - c.orientation.v) * scale,
           a.orientation.w + (b.orientation.w - c.orientation.w) * scale}};
}

/// How far the platform moves between two placements, with turns counted at the joints' radius.
STRUTWORK_INLINE double squared_separation(const PlatformGeometry& platform,
                                           const Placement<double>& a, const Placement<double>& b) {
  const Quat<double>&u = a.orientation, &v = b.orientation;
  const double half_turn_squared = squared_norm(u.v - v.v) + square(u.w - v.w);
  return squared_norm(a.position - b.position) + square(2 * platform.radius) * half_turn_squared;
}
STRUTWORK_INLINE double separation(const PlatformGeometry& platform, const Placement<double>& a,
                                   const Placement<double>& b) {
  return sqrt(squared_separation(platform, a, b));
}

/// The turn of a crank's reading `q` that its joint reaches from `from`: the one in range, or for a
/// crank that can go all the way round, the nearest.
template <class T>
STRUTWORK_INLINE T turn_reached(const LegGeometry& leg, double from, const T& q) {
  if (leg.kind != LegKind::crank) return q;
  const bool stopped = leg.range.upper - leg.range.lower < 2 * pi;
  return nearest_turn(q, T(stopped ? (leg.range.lower + leg.range.upper) / 2 : from));
}

/// What a leg's sensor reads with the platform `at` a placement. If the leg cannot reach, `near`.
STRUTWORK_INLINE double implied_reading(const LegGeometry& leg, const Placement<double>& at,
                                        double near) {
  const double q =
      joint_reaching(leg, at.position + rotation_matrix(at.orientation) * leg.joint, near);
  return q == q ? q : near;
}

/// The farthest that an anchor travels between two sets of joint values.
STRUTWORK_INLINE double anchor_travel(const PlatformGeometry& platform, const double* from,
                                      const Query& to) {
  double farthest = 0;
  for (int i = 0; platform.anchors_move && i < platform.leg_count; ++i) {
    const LegGeometry& leg = platform.legs[i];
    if (leg.kind == LegKind::strut || (to.left_out >> i & 1) != 0) continue;
    const double change = turn_reached(leg, from[i], to.q[i]) - turn_reached(leg, from[i], from[i]);
    farthest = max(abs(change) * leg.lever, farthest);
  }
  return farthest;
}

}  // namespace strutwork
