#pragma once

#include <strutwork/arm/arm.hpp>
#include <strutwork/learn/training.hpp>
#include <strutwork/platform/platform.hpp>

namespace strutwork {

/// Numbers rather than a hash of them, so that the rounding of other units does not matter.
Fingerprint fingerprint(const Platform& platform);
Fingerprint fingerprint(const Arm& arm);

/// They throw Error, naming the difference, unless the robot has this fingerprint.
void require_fingerprint(const Platform& platform, const Fingerprint& trained);
void require_fingerprint(const Arm& arm, const Fingerprint& trained);

/// Throws Error for a malformed spec.
void require_well_formed(bool holds, const char* what);

}  // namespace strutwork
