#pragma once

#include "support/platforms.hpp"

namespace strutwork::test {

/// The design with random bodies on its platform and legs, and gravity along no axis. It adds no
/// damping.
PlatformSpec with_masses(PlatformSpec spec, Random& random);

}  // namespace strutwork::test
