#pragma once

#include <strutwork/platform/platform.hpp>

#include "platform/geometry.hpp"

namespace strutwork {

/// What a Platform holds: the design, and what is worked out from it once.
struct PlatformModel {
  PlatformSpec spec;
  PlatformGeometry geometry;
};

}  // namespace strutwork
