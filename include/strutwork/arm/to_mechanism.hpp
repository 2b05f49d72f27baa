#pragma once

#include <strutwork/arm/arm.hpp>
#include <strutwork/mechanism/mechanism.hpp>

namespace strutwork {

/// The arm as a mechanism with no loops, for its dynamics. Every joint is driven, and the tip is
/// the task frame.
Mechanism to_mechanism(const Arm& arm);

}  // namespace strutwork
