#pragma once

#include <string>
#include <string_view>
#include <strutwork/io/robot_file.hpp>

namespace strutwork {

/// A URDF's links, joints and inertias, validated. Meshes and all else are not read. Links come
/// depth first, in the order of their joints in the file. Throws Error, with `source`, the line and
/// the cause, for anything unusable, which includes floating and planar joints.
Tree parse_urdf(std::string_view text, const std::string& source = "robot");

/// One chain of a URDF. Outside it, floating and planar joints, and mimics of joints that do not
/// exist, do no harm.
Arm parse_urdf_arm(std::string_view text, const LoadOptions& options = {},
                   const std::string& source = "robot");

}  // namespace strutwork
