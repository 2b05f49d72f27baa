#include <strutwork/arm/to_mechanism.hpp>

namespace strutwork {

Mechanism to_mechanism(const Arm& arm) {
  return Mechanism({.name = arm.spec().name,
                    .tree = arm.spec().tree,
                    .driven = {arm.joint_links().begin(), arm.joint_links().end()},
                    .task = LinkFrame{arm.tip_link()},
                    .gravity = arm.spec().gravity});
}

}  // namespace strutwork
