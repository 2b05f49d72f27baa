#include "io/solve/mechanism_tables.hpp"

#include <algorithm>

#include "io/robot/tree_keys.hpp"
#include "io/text.hpp"

namespace strutwork {

void require_task(const Mechanism& mechanism, const TableLayout& layout) {
  if (!mechanism.spec().task) {
    throw Error("the mechanism has no task frame, so it has no pose; name one with task or --tip");
  }
  const auto& freedoms = layout.freedoms;
  if (std::ranges::count_if(freedoms, [](int k) { return k >= 3; }) == 2 && freedoms.back() == 5) {
    throw Error("two angles set an orientation only if they are rx and ry; give all three");
  }
}

void require_drives(const Mechanism& mechanism) {
  if (const int undriven = mechanism.mobility().undriven; undriven > 0) {
    throw Error("the mechanism is under-actuated: with its drives held it still has " +
                counted(undriven, "freedom"));
  }
}

PassiveJoints::PassiveJoints(const Mechanism& mechanism, bool wanted) {
  const MechanismSpec& spec = mechanism.spec();
  for (int j = 0; wanted && j < std::ssize(mechanism.moving_links()); ++j) {
    const int link = mechanism.moving_links()[j];
    if (std::ranges::count(spec.driven, link) > 0) continue;
    const Joint& joint = spec.tree.links[link].joint;
    columns_.push_back({"q_" + joint.name, joint_dimension(joint)});
    joints_.push_back(j);
  }
}

double* PassiveJoints::put(const Configuration& configuration, double* next) const {
  for (const int joint : joints_) *next++ = configuration.q[joint];
  return next;
}

}  // namespace strutwork
