// A damped Newton step towards a goal, for one sample or for lanes.
#pragma once

#include "arm/forward.hpp"
#include "core/ldlt.hpp"

namespace strutwork::STRUTWORK_ISA {

template <class T, class S>
STRUTWORK_INLINE Vec3<T> weighted(const Vec3<T>& a, const Vec3<S>& weight) {
  return {a.x * weight.x, a.y * weight.y, a.z * weight.z};
}

template <class T>
STRUTWORK_INLINE T dot_six(const T (&a)[6], const T (&b)[6]) {
  // From the end, since that is the order in which a solve yields `b`.
  return (a[5] * b[5] + a[4] * b[4] + a[3] * b[3]) + a[2] * b[2] + a[1] * b[1] + a[0] * b[0];
}

/// A goal's scaled error and Jacobian at some joint values. T holds numbers of type S.
template <class T, class S>
class Linearisation {
 public:
  T error[6];
  T position_cost, turn_cost;  ///< The squared norms of the error's two parts.
  T columns[max_joints][6];

  STRUTWORK_INLINE Linearisation(const Chain<S>& chain, const Goal& goal)
      : chain_(chain),
        target_{narrowed<S>(goal.frame.rotation), narrowed<S>(goal.frame.position)},
        weight_(narrowed<S>(goal.weight)),
        length_(static_cast<S>(goal.length)),
        aim_(goal.aim) {}

  STRUTWORK_INLINE T cost() const { return position_cost + turn_cost; }

  /// The joint value that one unit of a step stands for.
  STRUTWORK_INLINE S unit(int joint) const { return chain_.joint_slides[joint] ? length_ : S(1); }

  STRUTWORK_INLINE void find_error(const T* q) {
    posture_.place(chain_, q);
    const Vec3<T> offset = weighted(target_.position - posture_.tool.position, weight_);
    position_cost = squared_norm(offset);
    set_six(error, offset, turn_error());
  }

  /// Follows find_error(). Calls adjust(joint, column) on each before it is stored.
  template <class Adjust>
  STRUTWORK_INLINE void find_columns(const Adjust& adjust) {
    const Vec3<T>& pointer = posture_.tool.rotation.z;
    posture_.for_each_column(chain_, [&](int j, Vec3<T> linear, Vec3<T> angular) STRUTWORK_LAMBDA {
      if (aim_ == Aim::direction) angular = angular - pointer * dot(pointer, angular);
      if (aim_ == Aim::none) angular = {T(0), T(0), T(0)};
      if (chain_.joint_slides[j]) linear = linear * length_, angular = angular * length_;
      T column[6];
      set_six(column, weighted(linear, weight_), angular);
      adjust(j, column);
      STRUTWORK_UNROLL
      for (int i = 0; i < 6; ++i) columns[j][i] = column[i];
    });
  }

  STRUTWORK_INLINE void find_columns() {
    find_columns([](int, T(&)[6]) STRUTWORK_LAMBDA {});
  }

  /// Solves (J·Jᵀ + damping)·pull = error. A joint's step is then its column times `pull`.
  STRUTWORK_INLINE void solve(Ldlt<6, T>& j_times_jt, const T& damping, T (&pull)[6]) const {
    STRUTWORK_UNROLL
    for (int i = 0; i < 6; ++i) {
      j_times_jt.a[i][i] += damping;
      pull[i] = error[i];
    }
    j_times_jt.factor();
    j_times_jt.solve(pull);
  }

 private:
  /// The axis of the turn to the target, times twice the sine of half its angle. Sets turn_cost.
  STRUTWORK_INLINE Vec3<T> turn_error() {
    if (aim_ == Aim::none) {
      turn_cost = T(0);
      return {T(0), T(0), T(0)};
    }
    const Mat3<T>& from = posture_.tool.rotation;
    const Mat3<S>& to = target_.rotation;
    Vec3<T> twice_sine = cross(from.z, to.z);
    T twice_cosine = dot(from.z, to.z);
    if (aim_ == Aim::direction) {
      twice_sine = twice_sine + twice_sine;
      twice_cosine += twice_cosine;
    } else {
      twice_sine = twice_sine + cross(from.x, to.x) + cross(from.y, to.y);
      twice_cosine += dot(from.x, to.x) + dot(from.y, to.y) - T(1);
    }
    // The sine resolves tiny angles, but vanishes at a half turn, where the cosine must be read.
    const T inverse = T(1) / max(T(2) + twice_cosine, T(S(1e-6)));
    turn_cost =
        select(twice_cosine > T(0), squared_norm(twice_sine) * inverse, T(2) - twice_cosine);
    return twice_sine * sqrt(inverse);
  }

  const Chain<S>& chain_;
  Frame<S> target_;
  Vec3<S> weight_;
  S length_;
  Aim aim_;
  Posture<T> posture_;
};

}  // namespace strutwork::STRUTWORK_ISA
