// Platforms in any assembly mode, for the tests and the benchmark of all_poses().
#pragma once

#include <array>
#include <string_view>
#include <strutwork/platform/all_poses.hpp>

#include "core/random.hpp"

namespace strutwork::test {

enum class Layout {
  general,
  coplanar,
  symmetric,
  six_three,
  three_three,
  equal_legs,      ///< Symmetric, 6-3 or 3-3, level and centred.
  half_turn,       ///< Any of the above, turned by exactly 180°.
  nearly_special,  ///< Symmetric, 6-3 or 3-3, built with errors from 1e-10 to 1e-2.
  other_legs,      ///< Cranks, sliders, redundant legs, and planar and translating platforms.
};

inline constexpr std::array<std::string_view, 9> layout_names{
    "general",    "coplanar",  "symmetric",      "6-3",       "3-3",
    "equal legs", "half turn", "nearly special", "other legs"};

struct Assembly {
  Platform platform;
  Pose pose;
  JointVector q;
};

/// A hexapod with pairs of joints on two circles, `gap` radians either side of each 120° mark.
PlatformSpec paired_hexapod(double base_gap, double platform_gap, double platform_radius);

Assembly random_assembly(Layout layout, Random& random);

/// The least pose_error() between `pose` and one that is listed.
double distance_to_list(const Pose& pose, const AllPoses& found, double size);

}  // namespace strutwork::test
