#include "arm/model.hpp"

namespace strutwork {

ArmSpec arm_spec(const DhSpec& dh) {
  ArmSpec spec{dh.name, {{Link{"base"}}}, "", "", dh.gravity};
  std::vector<Link>& links = spec.tree.links;
  Pose row_end = dh.base;  // The last row's frame, in the last link's.
  for (const DhRow& row : dh.rows) {
    const Pose about_z{{0, 0, row.d}, from_rotation_vector(row.theta * Vector3::UnitZ())};
    const Pose about_x{{row.a, 0, 0},
                       from_rotation_vector(row.alpha * Vector3::UnitX()) *
                           from_rotation_vector(row.beta * Vector3::UnitY())};
    const bool standard = dh.convention == DhConvention::standard;
    Joint joint = row.joint;
    joint.origin = standard ? row_end : row_end * about_x * about_z;
    joint.axis = Vector3::UnitZ();
    joint.mimic.reset();
    row_end = standard ? about_z * about_x : Pose{};
    const int parent = static_cast<int>(links.size()) - 1;
    links.push_back(
        {"link" + std::to_string(parent + 1), parent, joint, transformed(row.body, row_end)});
  }
  links.push_back({"tool", static_cast<int>(links.size()) - 1, {.origin = row_end * dh.tool}});
  return spec;
}

}  // namespace strutwork
