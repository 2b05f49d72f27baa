#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace strutwork {

/// What urdfdom does not check or tell about a URDF.
struct UrdfOutline {
  struct Part {
    std::string link;
    std::string joint;  ///< Its joint to its parent; empty for the root.
    int parent = -1;
    int link_line = 0;
    int joint_line = 0;
  };

  std::vector<Part> parts;  ///< Depth first from the root.
  /// The document with only its kinematics and inertias, so that a fault in a mesh or a material
  /// does not matter.
  std::string xml;
};

/// Throws Error unless `text` is XML of bounded size, not xacro, whose links form one tree.
UrdfOutline outline_urdf(std::string_view text, const std::string& source);

}  // namespace strutwork
