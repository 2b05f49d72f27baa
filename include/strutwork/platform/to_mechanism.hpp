#pragma once

#include <strutwork/mechanism/mechanism.hpp>
#include <strutwork/platform/platform.hpp>

namespace strutwork {

/// The same machine as a tree with a loop for each leg, with the same joint values, poses and
/// forces. Its base frame has its origin at the pivot. It is assembled at `home`, by default the
/// platform's. Throws Error if there is neither.
Mechanism to_mechanism(const Platform& platform, const std::optional<Pose>& home = {});

}  // namespace strutwork
