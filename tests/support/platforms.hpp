#pragma once

#include <array>
#include <ostream>
#include <strutwork/platform/platform.hpp>

#include "core/random.hpp"

namespace strutwork::test {

enum class Family {
  stewart,
  rotary,
  slider,
  shake_table,  ///< 7 struts.
  cable,        ///< 8 struts.
  twelve_legs,
  mixed,  ///< A hexapod with legs of every type.
  delta,
  linear_delta,
  planar_rrr,
  planar_struts,
};

inline constexpr std::array families{
    Family::stewart,      Family::rotary,      Family::slider,       Family::shake_table,
    Family::cable,        Family::twelve_legs, Family::mixed,        Family::delta,
    Family::linear_delta, Family::planar_rrr,  Family::planar_struts};

std::ostream& operator<<(std::ostream& out, Family family);

/// A massless design about a metre across, well conditioned at home. Its joints are off their
/// regular places by up to `irregularity` metres; signs, zeros and the pivot are random.
PlatformSpec random_spec(Family family, Random& random, double irregularity = 0.03);

/// A pose in the platform's freedoms. At a `reach` of 1 the joints move by up to about 5 cm along
/// each axis and 0.1 rad about it, which keeps every family clear of singularities.
Pose random_pose(const Platform& platform, Random& random, double reach = 1);

/// The hexapod of Trần and Vũ, which is exactly symmetric.
PlatformSpec tran_vu_spec();

}  // namespace strutwork::test
