#include <strutwork/core/error.hpp>

#include "core/scalar.hpp"
#include "support/assemblies.hpp"
#include "support/expect.hpp"
#include "support/platforms.hpp"

namespace strutwork::test {
namespace {

JointVector readings(std::initializer_list<double> values) {
  return JointVector::Map(values.begin(), std::ssize(values));
}

Pose yawed(double height, double yaw) {
  return {{0, 0, height}, from_rotation_vector({0, 0, yaw})};
}

TEST(AllPoses, ListsTheTruePoseOfEveryLayoutAndEachPoseOnce) {
  Random random(1);
  for (int trial = 0; trial < 270; ++trial) {
    const auto layout = static_cast<Layout>(trial % layout_names.size());
    SCOPED_TRACE(std::string(layout_names[static_cast<int>(layout)]) + " " + std::to_string(trial));
    const auto [platform, pose, q] = random_assembly(layout, random);
    AllPoses found = all_poses(platform, q);
    ASSERT_EQ(found.status, Status::ok);
    const bool singular = platform.conditioning(pose) < 1e-6;
    EXPECT_LT(distance_to_list(pose, found, platform.size()), singular ? 1e-5 : 1e-10);
    while (!found.poses.empty()) {
      const AssemblyMode mode = found.poses.back();
      found.poses.pop_back();
      EXPECT_GT(distance_to_list(mode.pose, found, platform.size()), 1e-6);
      if (platform.joint_count() > 6) continue;
      EXPECT_LT(mode.residual, mode.solved() ? 1e-13 : 1e-10);
      if (!mode.ok()) continue;
      EXPECT_LT((platform.ik(mode.pose, q).q - q).norm(), 1e-9);
      EXPECT_NEAR(mode.conditioning, platform.conditioning(mode.pose), 1e-8);
    }
  }
}

TEST(AllPoses, MissesNoPoseThatNewtonFindsFromRandomGuesses) {
  Random random(2);
  for (int layout = 0; layout < static_cast<int>(Layout::other_legs); ++layout) {
    const auto [platform, pose, q] = random_assembly(static_cast<Layout>(layout), random);
    const AllPoses found = all_poses(platform, q);
    int reached = 0;
    for (int guess = 0; guess < 60; ++guess) {
      const PoseResult result =
          platform.fk(q, {.guess = Pose{random.in_cube(2), random.rotation()}});
      if (!result.ok()) continue;
      ++reached;
      EXPECT_LT(distance_to_list(result.pose, found, platform.size()), 1e-9);
    }
    EXPECT_GT(reached, 0) << layout_names[layout];
  }
}

TEST(AllPoses, PutsTheOneConnectedPoseFirst) {
  Random random(3);
  for (const Family family : families) {
    const Platform platform(random_spec(family, random));
    const Pose pose = random_pose(platform, random);
    const AllPoses found = all_poses(platform, platform.ik(pose).q);
    ASSERT_FALSE(found.poses.empty()) << family;
    EXPECT_LT(pose_error(found.poses[0].pose, pose), 1e-11) << family;
    EXPECT_TRUE(found.poses[0].ok() && found.poses[0].connected) << family;
    EXPECT_EQ(std::ranges::count(found.poses, true, &AssemblyMode::connected), 1) << family;
  }
}

TEST(AllPoses, ALinearDeltaHasAMirrorImageOnTheOtherBranch) {
  Random random(4);
  const Platform platform(random_spec(Family::linear_delta, random, 0));
  const AllPoses found = all_poses(platform, platform.ik(*platform.spec().home).q);
  ASSERT_EQ(found.poses.size(), 2);
  EXPECT_LT(pose_error(found.poses[1].pose, {{0, 0, 0.65}}), 1e-13);
  EXPECT_EQ(found.poses[1].status, Status::out_of_range);
  EXPECT_NEAR(found.poses[1].conditioning, found.poses[0].conditioning, 1e-12);
}

// The example of Gosselin, Sefrioui and Richard (1992).
TEST(AllPoses, APlanarRobotCanHaveSix) {
  const double corner = (square(17.04) + square(20.84) - square(16.54)) / (2 * 17.04);
  const Platform platform(
      {.motion = Motion::planar,
       .legs = {
           {.base = {0, 0, 0}, .platform = {0, 0, 0}},
           {.base = {15.91, 0, 0}, .platform = {17.04, 0, 0}},
           {.base = {0, 10, 0}, .platform = {corner, sqrt(square(20.84) - square(corner)), 0}}}});
  const AllPoses found = all_poses(platform, readings({14.98, 15.38, 12}));
  EXPECT_EQ(found.status, Status::ok);
  EXPECT_EQ(found.poses.size(), 6);
}

TEST(AllPoses, ReadingsPastALimitAreOutOfRange) {
  const AllPoses found = all_poses(Platform(tran_vu_spec()), JointVector::Constant(6, 1.8));
  EXPECT_EQ(found.status, Status::ok);
  ASSERT_FALSE(found.poses.empty());
  for (const AssemblyMode& mode : found.poses) EXPECT_EQ(mode.status, Status::out_of_range);
}

TEST(AllPoses, MergedPosesAreListedOnceAsSingular) {
  const Platform platform(tran_vu_spec());
  for (const Pose& pose : {yawed(1.3, pi / 2), yawed(0, 0)}) {
    const AllPoses found = all_poses(platform, platform.ik(pose).q);
    EXPECT_EQ(found.status, Status::ok);
    int near = 0;
    for (const AssemblyMode& mode : found.poses) {
      if (pose_error(mode.pose, pose) > 0.05) continue;
      ++near;
      EXPECT_EQ(mode.status, Status::singular);
      EXPECT_LT(pose_error(mode.pose, pose), 1e-6);
    }
    EXPECT_EQ(near, 1);
  }
}

TEST(AllPoses, PosesAboutToMergeAreBothListed) {
  const Platform platform(tran_vu_spec());
  const JointVector q = platform.ik(yawed(1.3, pi / 2 - 1e-4)).q;
  const auto near = [](const AssemblyMode& mode) {
    return mode.solved() && pose_error(mode.pose, yawed(1.3, pi / 2)) < 1e-3;
  };
  EXPECT_EQ(std::ranges::count_if(all_poses(platform, q).poses, near), 2);
}

TEST(AllPoses, EqualParallelLegsSwingThroughAContinuum) {
  Random random(5);
  for (const Motion motion : {Motion::spatial, Motion::planar}) {
    for (int trial = 0; trial < 5; ++trial) {
      PlatformSpec spec{.motion = motion};
      spec.legs.resize(motion == Motion::spatial ? 6 : 3);
      for (Leg& leg : spec.legs) leg.base = leg.platform = random.in_cube(1);
      const Platform platform(spec);
      const JointVector q = JointVector::Constant(platform.joint_count(), random.uniform(0.3, 3));
      EXPECT_EQ(all_poses(platform, q).status, Status::singular);
    }
  }
}

TEST(AllPoses, BesideAContinuumAListThatIsOkIsComplete) {
  Random random(10);
  for (int trial = 0; trial < 12; ++trial) {
    PlatformSpec spec;
    spec.legs.resize(6);
    for (Leg& leg : spec.legs) {
      leg.base = random.in_cube(1);
      leg.platform = leg.base + random.in_cube(std::pow(10, -3 - trial / 2.0));
    }
    const Platform platform(spec);
    const Pose pose{random.in_cube(1)};
    const AllPoses found = all_poses(platform, platform.ik(pose).q);
    if (found.status == Status::singular || found.status == Status::no_convergence) continue;
    EXPECT_LT(distance_to_list(pose, found, 1), 1e-3) << trial;
  }
}

// When every leg has one end on the same line, the platform turns freely about it.
TEST(AllPoses, AHingeIsAContinuum) {
  Random random(6);
  for (int trial = 0; trial < 10; ++trial) {
    PlatformSpec spec;
    for (int i = 0; i < 6; ++i) {
      Leg& leg =
          spec.legs.emplace_back(Leg{.base = random.in_cube(1), .platform = random.in_cube(1)});
      (i < 3 ? leg.base : leg.platform).tail<2>().setZero();
    }
    const Platform platform(spec);
    EXPECT_EQ(all_poses(platform, platform.ik(Pose()).q).status, Status::singular) << trial;
  }
}

TEST(AllPoses, ADeltaWithTwoSpheresTheSameHasACircleOfPoses) {
  PlatformSpec spec{.motion = Motion::translation};
  const Slider along_x{.axis = Vector3::UnitX(), .rod = 1};
  spec.legs = {{.type = along_x},
               {.type = Slider{.axis = Vector3::UnitY(), .rod = 1}},
               {.type = along_x, .base = {0, 0, 1}}};
  EXPECT_EQ(all_poses(Platform(spec), readings({0, 0, 0.2})).status, Status::singular);
}

TEST(AllPoses, RedundantLegsMayBeNoisyOrMissingButNotWrong) {
  Random random(8);
  for (const Family family : {Family::shake_table, Family::cable, Family::twelve_legs}) {
    for (int trial = 0; trial < 10; ++trial) {
      const Platform platform(random_spec(family, random));
      JointVector q = platform.ik(random_pose(platform, random)).q;
      for (double& value : q) value += 1e-4 * platform.size() * random.normal();
      const AllPoses noisy = all_poses(platform, q);
      EXPECT_EQ(noisy.status, Status::ok);
      EXPECT_LT(distance_to_list(platform.fk(q).pose, noisy, 1), 1e-8) << family;

      q[6] += 0.05;
      EXPECT_EQ(all_poses(platform, q).status, Status::inconsistent) << family;
      q[6] = not_a_number;
      EXPECT_LT(distance_to_list(platform.fk(q).pose, all_poses(platform, q), 1), 1e-8) << family;
    }
  }
}

TEST(AllPoses, SaysWhyThereIsNoPose) {
  const Platform platform(tran_vu_spec());
  const auto status = [&](double first, double others) {
    JointVector q = JointVector::Constant(6, others);
    q[0] = first;
    const AllPoses found = all_poses(platform, q);
    EXPECT_TRUE(found.poses.empty());
    return found.status;
  };
  EXPECT_EQ(status(0.5, 0.5), Status::unreachable);
  EXPECT_EQ(status(3, 1.5), Status::unreachable);
  EXPECT_EQ(status(1e300, 1.5), Status::unreachable);
  EXPECT_EQ(status(-1.5, 1.5), Status::unreachable);
  EXPECT_EQ(status(0, 0), Status::unreachable);
  EXPECT_EQ(status(not_a_number, 1.5), Status::bad_input);
  EXPECT_EQ(all_poses(platform, readings({1, 2})).status, Status::bad_input);
}

TEST(AllPoses, DoesNotDependOnScaleOrOnWhereTheFramesAre) {
  Random random(9);
  const auto [platform, pose, q] = random_assembly(Layout::symmetric, random);
  const std::size_t count = all_poses(platform, q).poses.size();
  for (const double scale : {1e-3, 1e3}) {
    PlatformSpec spec = platform.spec();
    for (Leg& leg : spec.legs) {
      leg.base = scale * (leg.base + Vector3(100, 0, 0));
      leg.platform = scale * (leg.platform + Vector3(0, 30, 0));
    }
    EXPECT_EQ(all_poses(Platform(spec), JointVector(q * scale)).poses.size(), count);
  }
}

TEST(AllPoses, ABatchGivesEachRowsList) {
  const Platform platform(tran_vu_spec());
  std::vector<double> q(6 * 20, 1.5);
  q[6 * 17] = 9;
  const std::vector<AllPoses> found = all_poses_batch(platform, q);
  ASSERT_EQ(found.size(), 20);
  for (int row = 0; row < 20; ++row) EXPECT_EQ(found[row].poses.size(), row == 17 ? 0 : 8);
  q.pop_back();
  EXPECT_THROW(all_poses_batch(platform, q), Error);
}

}  // namespace
}  // namespace strutwork::test
