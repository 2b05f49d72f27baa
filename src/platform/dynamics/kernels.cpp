#include "platform/dynamics/kernels.hpp"

#include "core/lanes.hpp"
#include "core/ldlt.hpp"
#include "platform/dynamics/platform_load.hpp"

namespace strutwork {
namespace STRUTWORK_ISA {
namespace {

/// What is kept of a leg until the thrusts are known.
template <class T>
struct LegLine {
  Wrench<T> unit;  ///< The wrench of a thrust of 1.
  T lever, tau;
  T q, qd, qdd;
};

/// A wrench's entries in the N freedoms. Moments are over `radius`, so that all are forces.
template <int N, class T>
STRUTWORK_INLINE void free_entries(const PlatformGeometry& platform, const Wrench<T>& wrench,
                                   T (&entries)[N]) {
  const Vec3<T> moment = wrench.moment * (1 / platform.radius);
  entries[0] = wrench.force.x;
  entries[1] = wrench.force.y;
  if constexpr (N == 6) {
    entries[2] = wrench.force.z;
    entries[3] = moment.x;
    entries[4] = moment.y;
    entries[5] = moment.z;
  } else {
    entries[2] = platform.turns_about_z ? moment.z : wrench.force.z;
  }
}

/// Sets each leg's tau so that the thrusts sum to `load`. True where the lines are not singular.
template <int N, class T>
STRUTWORK_INLINE Mask<T> find_forces(const PlatformGeometry& platform, const Wrench<T>& load,
                                     LegLine<T>* legs) {
  Ldlt<N, T> gram;
  gram.clear();
  T line[N], weights[N], trace(0);
  for (int i = 0; i < platform.leg_count; ++i) {
    free_entries(platform, legs[i].unit, line);
    gram.add_outer(line, line);
  }
  STRUTWORK_UNROLL
  for (int k = 0; k < N; ++k) trace += gram.a[k][k];
  gram.factor();
  free_entries(platform, load, weights);
  gram.solve(weights);
  for (int i = 0; i < platform.leg_count; ++i) {
    free_entries(platform, legs[i].unit, line);
    T thrust(0);
    STRUTWORK_UNROLL
    for (int k = 0; k < N; ++k) thrust += line[k] * weights[k];
    legs[i].tau = thrust * legs[i].lever;
  }
  T inverse_trace(0);
  STRUTWORK_UNROLL
  for (int k = 0; k < N; ++k) inverse_trace += gram.inverse_diagonal(k);
  return gram.is_positive() && trace * inverse_trace < T(square(max_magnification));
}

template <class T>
STRUTWORK_INLINE Wrench<T> load_pair(const double* rows, std::size_t first, int count) {
  if (rows == nullptr) return {Vec3<T>{T(0), T(0), T(0)}, Vec3<T>{T(0), T(0), T(0)}};
  return {load_vector<T>(rows + 6 * first, 6, count),
          load_vector<T>(rows + 6 * first + 3, 6, count)};
}

template <class T>
STRUTWORK_INLINE PlatformMotion<T> load_motion(const DynamicsArrays& arrays, std::size_t first,
                                               int count) {
  const auto [velocity, spin] = load_pair<T>(arrays.velocities, first, count);
  const auto [acceleration, spin_rate] = load_pair<T>(arrays.accelerations, first, count);
  return {load_pose<T>(arrays.poses + pose_stride * first, count),
          velocity,
          spin,
          acceleration,
          spin_rate,
          load_pair<T>(arrays.wrenches, first, count)};
}

template <class T>
STRUTWORK_INLINE Mask<T> is_within(const T& value, const Range& range) {
  return value >= T(range.lower) && value <= T(range.upper);
}

template <class T>
STRUTWORK_INLINE void inverse_group(const PlatformGeometry& platform, const PlatformBodies& bodies,
                                    const DynamicsArrays& arrays, std::size_t first, int count) {
  const int n = platform.leg_count;
  const PlatformMotion<T> motion = load_motion<T>(arrays, first, count);
  LegLine<T> legs[max_joints];
  Mask<T> reaches = keeps_to_freedoms(platform, motion), regular(true), within(true);
  const Wrench<T> load = platform_load(platform, bodies, bodies.gravity, motion,
                                       [&](int i, const MovingLeg<T>& leg) STRUTWORK_LAMBDA {
                                         legs[i] = {{leg.direction, cross(leg.arm, leg.direction)},
                                                    leg.lever,
                                                    T(0),
                                                    leg.q,
                                                    leg.qd,
                                                    leg.qdd};
                                         reaches = reaches && abs(leg.q) < T(infinity);
                                         regular = regular && leg.regular;
                                       });
  const Mask<T> held =
      platform.tilts ? find_forces<6>(platform, load, legs) : find_forces<3>(platform, load, legs);
  regular = regular && held;

  const Mask<T> usable = is_usable(motion);
  const T blank = select(usable && reaches && regular, T(0), T(not_a_number));
  for (int i = 0; i < n; ++i) {
    const LegLine<T>& leg = legs[i];
    within = within && is_within(leg.q, platform.legs[i].range) &&
             abs(leg.qd) <= T(bodies.legs[i].speed) && is_within(leg.tau, bodies.legs[i].force);
    const auto store = [&](const T& value, double* rows) STRUTWORK_LAMBDA {
      if (rows != nullptr) store_column(value + blank, rows + first * n + i, n, count);
    };
    store(leg.tau, arrays.tau);
    store(leg.q, arrays.q);
    store(leg.qd, arrays.qd);
    store(leg.qdd, arrays.qdd);
  }

  T status = select(within, code<T>(Status::ok), code<T>(Status::out_of_range));
  status = select(regular, status, code<T>(Status::singular));
  status = select(reaches, status, code<T>(Status::unreachable));
  status = select(usable, status, code<T>(Status::bad_input));
  store_outcomes(status, blank, T(0), arrays.outcomes + first, count);
}

void inverse_one(const PlatformGeometry& platform, const PlatformBodies& bodies,
                 const DynamicsArrays& arrays) {
  inverse_group<double>(platform, bodies, arrays, 0, 1);
}

void inverse_many(const PlatformGeometry& platform, const PlatformBodies& bodies,
                  const DynamicsArrays& arrays, std::size_t first, std::size_t count) {
  for_each_group<Lanes>(count, [&](std::size_t row, int rows) STRUTWORK_LAMBDA {
    inverse_group<Lanes>(platform, bodies, arrays, first + row, rows);
  });
}

}  // namespace
}  // namespace STRUTWORK_ISA

template <Isa>
const DynamicsKernels& DynamicsKernels::table() {
  static constexpr DynamicsKernels functions{STRUTWORK_ISA::inverse_one,
                                             STRUTWORK_ISA::inverse_many};
  return functions;
}
template const DynamicsKernels& DynamicsKernels::table<STRUTWORK_ISA::this_isa>();

}  // namespace strutwork
