// A control loop on a robot built in code. It needs only strutwork::solver, and no file.
#include <cstdio>
#include <strutwork/platform/tracker.hpp>

int main() {
  using namespace strutwork;
  PlatformSpec tripod{.motion = Motion::translation, .home = Pose{{0, 0, 1}}};
  for (const Vector3& base : {Vector3(1, 0, 0), Vector3(-0.5, 0.87, 0), Vector3(-0.5, -0.87, 0)}) {
    tripod.legs.push_back({.type = Strut(), .base = base, .range = {1.2, 1.6}});
  }
  PlatformTracker tracker{Platform(tripod)};

  int failures = 0;
  for (int step = 0; step < 1000; ++step) {  // Nothing in here allocates.
    Vector3 lengths(1.41 + 0.1 * std::sin(step * 0.01), 1.41, 1.41);
    if (step == 500) lengths[1] = not_a_number;  // One bad reading does not harm the next.
    const PoseResult now = tracker.update(lengths);
    if (!now.ok()) {
      std::printf("step %d: %s\n", step, to_string(now.status).data());
      ++failures;
    }
  }
  std::printf("final height: %.4f m\n", tracker.pose().position.z());
  return failures == 1 ? 0 : 1;
}
