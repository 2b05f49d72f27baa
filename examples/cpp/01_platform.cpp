// A hexapod's leg lengths from a pose, and the pose back from the lengths.
#include <iostream>
#include <strutwork/io/robot_file.hpp>

int main() {
  using namespace strutwork;
  const Platform hexapod = std::get<Platform>(load_example("tran-vu").robot);  // Or load_robot().

  const Pose pose{{0.05, 0, 1.4}, EulerOrder("ZYX").rotation({0.1, 0, 0})};
  const JointResult legs = hexapod.ik(pose);
  std::cout << "leg lengths: " << legs.q.transpose() << '\n';

  const PoseResult found = hexapod.fk(legs.q);
  std::cout << to_string(found.status) << ": " << found.pose.position.transpose() << '\n';
  return found.ok() && difference(found.pose, pose).norm() < 1e-9 ? 0 : 1;
}
