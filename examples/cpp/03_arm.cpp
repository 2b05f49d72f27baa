// An arm follows a straight line, and stays on one branch.
#include <iostream>
#include <strutwork/arm/tracker.hpp>
#include <strutwork/io/robot_file.hpp>

int main() {
  using namespace strutwork;
  const Arm arm = std::get<Arm>(load_example("ur5").robot);
  const Vector6 start(0.3, -1.2, 1.5, -0.8, 1.1, 0.2);

  ArmTracker tracker(arm, {}, start);
  Pose target = arm.fk(start).pose;
  for (int step = 0; step < 100; ++step) {
    target.position.z() += 0.001;
    if (!tracker.update(target).ok()) return 1;
  }
  std::cout << "joints 10 cm higher: " << tracker.q().transpose() << '\n';
  return difference(arm.fk(tracker.q()).pose, target).norm() < 1e-8 ? 0 : 1;
}
