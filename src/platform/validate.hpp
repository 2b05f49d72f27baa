#pragma once

#include <strutwork/core/error.hpp>
#include <strutwork/platform/spec.hpp>

namespace strutwork {

/// An error that names leg `index` and says what is wrong with it.
PartError leg_error(const PlatformSpec& spec, int index, const std::string& cause);

/// Checks each value of a design on its own, and gives its axes and quaternion unit length.
void validate(PlatformSpec& spec, int freedoms);

}  // namespace strutwork
