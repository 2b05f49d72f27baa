// A damped Newton step towards a goal, for one sample or for lanes.
#pragma once

#include "arm/forward.hpp"
#include "core/ldlt.hpp"

namespace strutwork::STRUTWORK_ISA {

template <class T, class S>
STRUTWORK_INLINE Vec3<T> weighted(const Vec3<T>& a, const Vec3<S>& weight) {
  return {a.x * weight.x, a.y * weight.y, a.z * weight.z};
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

  /// Follows find_error().
  STRUTWORK_INLINE void find_columns() {
    const Vec3<T> pointer = posture_.tool.rotation.z;
    posture_.for_each_column(chain_, [&](int j, Vec3<T> linear, Vec3<T> angular) STRUTWORK_LAMBDA {
      if (aim_ == Aim::direction) angular = angular - pointer * dot(pointer, angular);
      if (aim_ == Aim::none) angular = {T(0), T(0), T(0)};
      if (chain_.joint_slides[j]) linear = linear * length_, angular = angular * length_;
      set_six(columns[j], weighted(linear, weight_), angular);
    });
  }

  STRUTWORK_INLINE T column_times(int joint, const T (&six)[6]) const {
    const T* c = columns[joint];
    return (c[0] * six[0] + c[1] * six[1] + c[2] * six[2]) +
           (c[3] * six[3] + c[4] * six[4] + c[5] * six[5]);
  }

  /// Keeps the joint out of later steps, where `mask` is set.
  STRUTWORK_INLINE void freeze(int joint, const Mask<T>& mask) {
    STRUTWORK_UNROLL
    for (T& entry : columns[joint]) entry = select(mask, T(0), entry);
  }

  /// Solves (J·Jᵀ + damping)·pull = error. A joint's step is then column_times(joint, pull).
  STRUTWORK_INLINE void solve(const T& damping, T (&pull)[6]) const {
    Ldlt<6, T> normal;
    normal.clear();
    for (int j = 0; j < chain_.joint_count; ++j) normal.add_outer(columns[j], columns[j]);
    STRUTWORK_UNROLL
    for (int i = 0; i < 6; ++i) {
      normal.a[i][i] += damping;
      pull[i] = error[i];
    }
    normal.factor();
    normal.solve(pull);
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
