// Models shared by many threads. `make test-threads` runs this under ThreadSanitizer.
#include <future>
#include <strutwork/analysis/workspace.hpp>
#include <strutwork/mechanism/solver.hpp>
#include <strutwork/platform/all_poses.hpp>
#include <strutwork/platform/dynamics.hpp>
#include <strutwork/platform/to_mechanism.hpp>
#include <strutwork/platform/tracker.hpp>

#include "support/arms.hpp"
#include "support/expect.hpp"
#include "support/masses.hpp"

namespace strutwork {
namespace {

TEST(SharedModels, GiveEveryThreadTheSameAnswers) {
  Random design(1);
  const Platform platform(
      test::with_masses(test::random_spec(test::Family::mixed, design), design));
  const PlatformDynamics dynamics(platform);
  const Workspace workspace(platform);
  const Mechanism mechanism = to_mechanism(platform);
  const Arm arm = test::ur5();

  const auto use_everything = [&] {
    Random random(2);
    PlatformTracker tracker(platform);
    MechanismSolver solver(mechanism);
    std::vector<double> answers;
    for (int sample = 0; sample < 20; ++sample) {
      const Pose pose = test::random_pose(platform, random);
      const JointVector q = platform.ik(pose).q;
      if (sample == 0) answers.push_back(all_poses(platform, q).poses.size());
      answers.insert(answers.end(),
                     {platform.fk(q).pose.position.x(), tracker.update(q).pose.position.x(),
                      dynamics.inverse(pose).tau[0], solver.inverse_dynamics(pose).tau[0],
                      workspace.travel(pose, Vector6::Unit(2)).distance,
                      arm.ik(arm.fk(test::random_joints(arm, random)).pose).q[0]});
    }
    return answers;
  };
  std::vector<std::future<std::vector<double>>> threads(8);
  for (auto& thread : threads) thread = std::async(std::launch::async, use_everything);
  const std::vector<double> expected = use_everything();
  for (auto& thread : threads) EXPECT_EQ(thread.get(), expected);
}

}  // namespace
}  // namespace strutwork
