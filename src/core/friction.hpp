#pragma once

#include "core/scalar.hpp"

namespace strutwork {

/// The force that overcomes a drive's viscous and Coulomb friction. A `rate` that is only rounding
/// error counts as rest, where there is no friction.
template <class T>
STRUTWORK_INLINE T friction_force(double damping, double friction, const T& rate) {
  constexpr double at_rest = 1e-12;
  return rate * damping +
         select(rate > T(at_rest), T(friction), select(rate < T(-at_rest), T(-friction), T(0)));
}

}  // namespace strutwork
