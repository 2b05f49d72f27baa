#pragma once

#include <strutwork/core/types.hpp>

namespace strutwork {

/// Whether the `count` rows of two nearby poses' Jacobians have the same handedness, as they do
/// unless a singularity lies between. With no redundant legs, the poses need not be near. `mask` is
/// 1 for the entries in use, and the others must be 0.
bool same_handedness(int count, const double (*a)[6], const double (*b)[6],
                     const Vector6& mask) noexcept;

}  // namespace strutwork
