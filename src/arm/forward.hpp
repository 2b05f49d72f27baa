// Poses and Jacobians of a chain, for one sample or for lanes of either precision.
#pragma once

#include "arm/chain.hpp"
#include "core/lanes.hpp"

namespace strutwork::STRUTWORK_ISA {

/// The sum of x_to_4^k / (first + 4k)!, up to the factorial of `last`.
template <int first, int last, class S, class T>
STRUTWORK_INLINE T every_fourth_term(const T& x_to_4, double factorial) {
  const T term(static_cast<S>(1 / factorial));
  if constexpr (first + 4 > last) {
    return term;
  } else {
    const double next = factorial * (first + 1) * (first + 2) * (first + 3) * (first + 4);
    return term + x_to_4 * every_fourth_term<first + 4, last, S>(x_to_4, next);
  }
}

/// Good to a few roundings of 1. Unlike sin_cos() it has no branch and no
/// relative accuracy near zeros, which a rotation does not need.
template <class T>
STRUTWORK_INLINE SinCos<T> rotation_sin_cos(const T& angle) {
  using S = typename T::value_type;
  constexpr bool precise = std::is_same_v<S, double>;
  const T half_turns = nearbyint(angle * T(S(1 / pi)));
  const T x = angle - half_turns * T(S(pi));
  const T turns = half_turns * T(S(0.5));
  const T sign = select(turns == nearbyint(turns), T(1), T(-1));
  // The Taylor series, with their positive and negative terms summed side by side.
  constexpr int last = precise ? 20 : 12;
  const T x2 = x * x, x4 = x2 * x2;
  return {
      (sign * x) *
          (every_fourth_term<1, last, S>(x4, 1) - x2 * every_fourth_term<3, last, S>(x4, 6)),
      sign * (every_fourth_term<0, last, S>(x4, 1) - x2 * every_fourth_term<2, last, S>(x4, 2))};
}

/// The sine and cosine of each axis's turn.
template <class T>
struct Turns {
  T sin[max_joints], cos[max_joints];

  template <class S>
  STRUTWORK_INLINE Turns(const Chain<S>& chain, const T* q) {
    if constexpr (std::is_same_v<T, double>) {
      // A single sample spreads its axes across the lanes.
      for (int i = 0; i < chain.axis_count; i += width<Lanes>) {
        const Lanes values =
            from_lanes<Lanes>([&](int k) STRUTWORK_LAMBDA { return q[chain.axes[i + k].joint]; });
        const SinCos<Lanes> turn =
            rotation_sin_cos(values * Lanes::load_unaligned(chain.turn_rate + i) +
                             Lanes::load_unaligned(chain.turn_offset + i));
        turn.sin.store_unaligned(sin + i);
        turn.cos.store_unaligned(cos + i);
      }
    } else {
      for (int i = 0; i < chain.axis_count; ++i) {
        const SinCos<T> turn =
            rotation_sin_cos(q[chain.axes[i].joint] * chain.turn_rate[i] + chain.turn_offset[i]);
        sin[i] = turn.sin;
        cos[i] = turn.cos;
      }
    }
  }
};

template <class T, class S>
STRUTWORK_INLINE Vec3<T> spread(const Vec3<S>& a) {
  return {T(a.x), T(a.y), T(a.z)};
}

/// The tool's frame. On the way it calls visit(index, direction, point) for each axis.
template <class T, class S, class Visit>
STRUTWORK_INLINE Frame<T> walk(const Chain<S>& chain, const T* q, const Visit& visit) {
  const Turns<T> turns(chain, q);
  Vec3<T> x = spread<T>(chain.start.x), y = spread<T>(chain.start.y), z = spread<T>(chain.start.z);
  Vec3<T> position{T(0), T(0), T(0)};
  for (int i = 0; i < chain.axis_count; ++i) {
    const ChainAxis<S>& axis = chain.axes[i];
    visit(i, z, position);
    turn_pair(x, y, turns.sin[i], turns.cos[i]);
    T rise(axis.shift.z);
    if (axis.slides) rise += q[axis.joint] * axis.multiplier;
    position = position + z * rise + x * axis.shift.x + y * axis.shift.y;
    if (axis.square) {
      const Vec3<T> down = -y;
      y = z;
      z = down;
    } else {
      turn_pair(y, z, axis.twist.sin, axis.twist.cos);
    }
  }
  turn_pair(x, y, chain.last_turn.sin, chain.last_turn.cos);
  return {{x, y, z}, position};
}

/// The line of each axis, and the tool's frame.
template <class T>
struct Posture {
  Vec3<T> direction[max_joints];
  Vec3<T> point[max_joints];
  Frame<T> tool;

  template <class S>
  STRUTWORK_INLINE void place(const Chain<S>& chain, const T* q) {
    tool = walk(chain, q, [&](int i, const Vec3<T>& z, const Vec3<T>& position) STRUTWORK_LAMBDA {
      direction[i] = z;
      point[i] = position;
    });
  }

  /// Calls column(joint, linear, angular) with the tool's velocity at a unit speed of each joint.
  template <class S, class Column>
  STRUTWORK_INLINE void for_each_column(const Chain<S>& chain, const Column& column) const {
    if (chain.plain) {
      for (int i = 0; i < chain.joint_count; ++i) {
        column(i, cross(direction[i], tool.position - point[i]), direction[i]);
      }
      return;
    }
    for (int joint = 0; joint < chain.joint_count; ++joint) {
      Vec3<T> linear{T(0), T(0), T(0)}, angular = linear;
      for (int i = 0; i < chain.axis_count; ++i) {
        if (chain.axes[i].joint != joint) continue;
        const Vec3<T> motion = direction[i] * chain.axes[i].multiplier;
        if (chain.axes[i].slides) {
          linear = linear + motion;
        } else {
          linear = linear + cross(motion, tool.position - point[i]);
          angular = angular + motion;
        }
      }
      column(joint, linear, angular);
    }
  }
};

template <class T>
STRUTWORK_INLINE void set_six(T* six, const Vec3<T>& linear, const Vec3<T>& angular) {
  six[0] = linear.x, six[1] = linear.y, six[2] = linear.z;
  six[3] = angular.x, six[4] = angular.y, six[5] = angular.z;
}

/// The code of a Status for a row of joint values.
template <class T>
STRUTWORK_INLINE T joint_status(const ArmGeometry& arm, const T* q) {
  T total(0), excess(0);
  for (int j = 0; j < arm.chain.joint_count; ++j) {
    total += abs(q[j]);
    excess = max(excess, max(T(arm.limits.lower[j]) - q[j], q[j] - T(arm.limits.upper[j])));
  }
  constexpr double rounding = 1e-12;  // Of a limit that came through other units.
  const T status = select(excess > T(rounding), code<T>(Status::out_of_range), code<T>(Status::ok));
  return select(total < T(largest_joint_value), status, code<T>(Status::bad_input));
}

/// The tool's pose in the base frame, or NaN where `status` is bad_input.
template <class T>
STRUTWORK_INLINE Placement<T> tool_pose(const ArmGeometry& arm, const T* q, const T& status) {
  const Frame<T> tool =
      walk(arm.chain, q, [](int, const Vec3<T>&, const Vec3<T>&) STRUTWORK_LAMBDA {});
  const T poison = select(status == code<T>(Status::bad_input), T(not_a_number), T(1));
  const Quat<T> orientation = quaternion_of(tool.rotation);
  return {(tool.position + arm.origin) * poison, {orientation.v * poison, orientation.w * poison}};
}

}  // namespace strutwork::STRUTWORK_ISA
