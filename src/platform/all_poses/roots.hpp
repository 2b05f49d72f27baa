#pragma once

#include "platform/all_poses/sections.hpp"

namespace strutwork::homotopy {

/// What the paths to a section lead to.
struct Roots {
  std::vector<NearestPose> finite;  ///< Complex ones too, and perhaps some twice.
  bool may_hide_continuum = false;  ///< A path ends at a singular point that is not real.
  bool complete = false;            ///< Every path of some route is accounted for.
};

/// Solves a real section by homotopy from a generic one, by other routes if a path is lost.
Roots find_roots(const Section& section, Motion motion);

}  // namespace strutwork::homotopy
