// Of the poses that fit the readings, fk must give the one connected to its start.
#include <strutwork/core/error.hpp>
#include <strutwork/core/euler.hpp>
#include <strutwork/platform/tracker.hpp>

#include "core/scalar.hpp"
#include "support/expect.hpp"
#include "support/platforms.hpp"

namespace strutwork {
namespace {

using test::pose_error;

/// Walks the straight joint path from home in small steps, by textbook Newton on ik and its
/// Jacobian. It gives up near a singularity.
std::optional<Pose> walk_from_home(const Platform& platform, const JointVector& target) {
  constexpr int steps = 60;
  Pose pose = *platform.spec().home;
  const JointVector start = platform.ik(pose).q;
  for (int step = 1; step <= steps; ++step) {
    const JointVector q = start + (target - start) * step / steps;
    for (int pass = 0; pass < (step < steps ? 2 : 5); ++pass) {
      const JointVector miss = q - platform.ik(pose, q).q;
      const PoseRates move = platform.pose_rates(pose, q - miss, miss, JointVector());
      if (move.status != Status::ok || move.velocity.norm() > 0.08) return std::nullopt;
      pose = displaced(pose, move.velocity);
    }
    if (!(platform.conditioning(pose) > 0.03)) return std::nullopt;
  }
  return pose;
}

class EveryMode : public testing::TestWithParam<test::Family> {};

INSTANTIATE_TEST_SUITE_P(Platform, EveryMode,
                         testing::Values(test::Family::stewart, test::Family::rotary,
                                         test::Family::slider, test::Family::delta,
                                         test::Family::planar_rrr, test::Family::planar_struts),
                         testing::PrintToStringParamName());

TEST_P(EveryMode, FarReadingsGiveTheEndOfTheJointPath) {
  Random random(11);
  const Platform platform(test::random_spec(GetParam(), random));
  for (int compared = 0; compared < 15;) {
    const JointResult joints = platform.ik(test::random_pose(platform, random, 7));
    const std::optional<Pose> expected =
        joints.ok() ? walk_from_home(platform, joints.q) : std::nullopt;
    if (!expected) continue;
    ++compared;
    for (const PoseResult& result :
         {platform.fk(joints.q), platform.fk(joints.q, {FkMethod::matrix}),
          PlatformTracker(platform).update(joints.q)}) {
      ASSERT_EQ(result.status, Status::ok);
      ASSERT_LT(pose_error(result.pose, *expected), 1e-9);
    }
  }
}

// The tracker proves each step of its path, so it checks fk's quicker test on readings that have
// many poses close together.
TEST_P(EveryMode, QuickStepsAgreeWithProvedOnes) {
  Random random(12);
  int compared = 0;
  for (int robot = 0; robot < 10; ++robot) {
    const Platform platform(test::random_spec(GetParam(), random, 0.1));
    for (int i = 0; i < 40; ++i) {
      const JointVector q = platform.ik(test::random_pose(platform, random, 0.3 * i)).q;
      const PoseResult quick = platform.fk(q), proved = PlatformTracker(platform).update(q);
      if (!proved.solved()) continue;
      ++compared;
      ASSERT_EQ(quick.status, proved.status);
      ASSERT_LT(pose_error(quick.pose, proved.pose), 1e-8);
    }
  }
  EXPECT_GT(compared, 50);
}

class SymmetricHexapod : public testing::Test {
 protected:
  /// The hexapod is singular when turned a quarter about z.
  static Pose yawed(double degrees) {
    return {Vector3(0, 0, 1.2), from_rotation_vector(Vector3::UnitZ() * degrees * pi / 180)};
  }

  Platform platform{test::tran_vu_spec()};
};

TEST_F(SymmetricHexapod, TheGuessChoosesTheMode) {
  const JointVector q = JointVector::Constant(6, 1.5);
  EXPECT_NEAR(platform.fk(q).pose.position.z(), 1.378451284654, 1e-11);
  EXPECT_NEAR(platform.fk(q, {.guess = Pose{Vector3(0, 0, -1)}}).pose.position.z(), -1.378451284654,
              1e-11);
}

TEST_F(SymmetricHexapod, APoseBeyondASingularityIsNeverTheAnswer) {
  for (const double degrees : {91.0, 100.0, 120.0}) {
    const PoseResult result = platform.fk(platform.ik(yawed(degrees)).q);
    ASSERT_TRUE(result.solved());
    EXPECT_LT(rotation_vector(result.pose.orientation).z(), pi / 2);
  }
  EXPECT_EQ(platform.fk(platform.ik(yawed(90)).q, {.guess = yawed(80)}).status, Status::singular);
  EXPECT_LT(platform.conditioning(yawed(90)), 1e-6);
}

TEST_F(SymmetricHexapod, BadReadingsGetAStatusAndNoPose) {
  for (const FkMethod method : {FkMethod::newton, FkMethod::matrix}) {
    for (const double reading : {9.0, 0.0, -1.5, 1e300, infinity, not_a_number}) {
      JointVector q = JointVector::Constant(6, 1.5);
      q[2] = reading;
      const PoseResult result = platform.fk(q, {method});
      EXPECT_EQ(result.status, std::isfinite(reading) ? Status::unreachable : Status::bad_input)
          << reading;
      EXPECT_TRUE(result.pose.position.hasNaN());
      EXPECT_LT(result.iterations, 3000);
    }
  }
  EXPECT_EQ(platform.fk(JointVector::Constant(6, 0.3)).status, Status::unreachable);
  EXPECT_EQ(platform.fk(JointVector::Constant(5, 1.5)).status, Status::bad_input);
}

TEST_F(SymmetricHexapod, PastTheStrokeIsSolvedButNotOk) {
  const PoseResult result = platform.fk(JointVector::Constant(6, 1.71));
  EXPECT_EQ(result.status, Status::out_of_range);
  EXPECT_EQ(platform.ik(result.pose).status, Status::out_of_range);
  EXPECT_EQ(platform.ik(platform.fk(JointVector::Constant(6, 1.7)).pose).status, Status::ok);
}

TEST_F(SymmetricHexapod, ATrackerStopsAtASingularityUntilReset) {
  for (const double step : {0.013, 0.5, 1.0, 3.7}) {
    PlatformTracker tracker(platform, {.guess = yawed(60)});
    for (int i = 0; i * step < 60; ++i) {
      const double degrees = 60 + i * step;
      const PoseResult result = tracker.update(platform.ik(yawed(degrees)).q);
      if (degrees < 90 - 2 * step) {
        ASSERT_LT(pose_error(result.pose, yawed(degrees)), 1e-9) << degrees;
      } else if (degrees >= 90) {
        ASSERT_EQ(result.status, Status::singular) << degrees << " in steps of " << step;
      }
    }
    EXPECT_TRUE(tracker.lost());
    ASSERT_EQ(tracker.reset(yawed(119)), Status::ok);
    EXPECT_LT(pose_error(tracker.update(platform.ik(yawed(120)).q).pose, yawed(120)), 1e-12);
  }
}

TEST_F(SymmetricHexapod, ATrackerFollowsAMotionThatTurnsBackJustShort) {
  PlatformTracker tracker(platform, {.guess = yawed(0)});
  for (int i = 0; i <= 1000; ++i) {
    const double degrees = 89.5 * std::sin(pi * i / 1000);
    const JointVector q = platform.ik(yawed(degrees)).q;
    ASSERT_LT(pose_error(tracker.update(q).pose, yawed(degrees)), 1e-9) << i;
    EXPECT_GT(tracker.singularity_distance(), 0);
    EXPECT_LT(tracker.singularity_distance(), (q - platform.ik(yawed(90)).q).norm());
  }
}

/// A crane like CoGiRo: eight crossed cables from the top corners of a hall to a box.
Platform crane() {
  const std::array<Vector3, 8> corners{{{0.5, -0.5, 0},
                                        {-0.5, 0.35, 1},
                                        {-0.5, -0.27, 0},
                                        {0.5, 0.36, 1},
                                        {-0.5, 0.5, 0},
                                        {0.5, -0.34, 1},
                                        {0.5, 0.27, 0},
                                        {-0.5, -0.35, 1}}};
  PlatformSpec spec{.home = Pose{Vector3(0, 0, 2)}};
  for (int i = 0; i < 8; ++i) {
    const double x = i < 4 ? -1 : 1, y = (i + 2) % 8 < 4 ? -1 : 1,
                 shift = (i + 1) % 4 < 2 ? -0.15 : 0.15;
    spec.legs.push_back(
        {.base = {x * (7.3 + shift), y * (5.3 - shift), 5.4}, .platform = corners[i]});
  }
  return Platform(spec);
}

TEST(SpareLegs, LargeTurnsAndJumpsEndInNoFalseMinimum) {
  const Platform platform = crane();
  PlatformTracker tracker(platform);
  Random random(4);
  const auto pose_turned_by = [&](double angle) {
    return Pose{Vector3(0, 0, 2) + random.in_cube(1).cwiseProduct(Vector3(6, 4, 2)),
                EulerOrder().rotation(random.in_cube(angle))};
  };
  for (int i = 0; i < 1500; ++i) {
    const Pose far = pose_turned_by(0.7), next = pose_turned_by(0.4);
    ASSERT_LT(pose_error(platform.fk(platform.ik(far).q).pose, far), 1e-9) << i;
    ASSERT_LT(pose_error(tracker.update(platform.ik(next).q).pose, next), 1e-9) << i;
  }
}

TEST(Tracker, TakesJumpsForNoCrossing) {
  for (const test::Family family :
       {test::Family::delta, test::Family::linear_delta, test::Family::planar_rrr}) {
    Random random(5);
    const Platform platform(test::random_spec(family, random));
    PlatformTracker tracker(platform);
    for (int i = 0; i < 3000; ++i) {
      const Pose pose = test::random_pose(platform, random, 4);
      if (!(platform.conditioning(pose) > 0.3)) continue;
      tracker.update(platform.ik(pose).q);
      ASSERT_FALSE(tracker.lost()) << family << ", sample " << i;
    }
  }
}

TEST(PlatformDesign, SimilarHexagonsAreRefused) {
  PlatformSpec spec = test::tran_vu_spec();
  for (Leg& leg : spec.legs) leg.platform = 0.55 * leg.base;
  EXPECT_THAT([&] { return Platform(spec); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("singular everywhere")));
}

TEST(PlatformDesign, AFaultNamesItsLeg) {
  PlatformSpec spec = test::tran_vu_spec();
  spec.legs[3].type = Slider{.rod = 0.1};
  EXPECT_THAT([&] { return Platform(spec); },
              testing::ThrowsMessage<PartError>("leg 4: it cannot reach the home pose"));
}

TEST(PlatformDesign, WithNoHomeFkNeedsAGuess) {
  PlatformSpec spec = test::tran_vu_spec();
  const Pose home = *std::exchange(spec.home, std::nullopt);
  const Platform platform(spec);
  const JointVector q = platform.ik(home).q;
  EXPECT_EQ(platform.fk(q).status, Status::bad_input);
  EXPECT_EQ(platform.fk(q, {.guess = home}).status, Status::ok);
  EXPECT_THROW(PlatformTracker{platform}, Error);
}

TEST(PlatformDesign, ACrankPastItsDeadPointIsNotOk) {
  Random random(1);
  const Platform delta(test::random_spec(test::Family::delta, random, 0));
  const auto at_angle = [&](double angle) {
    JointVector q(3);
    for (int i = 0; i < 3; ++i)
      q[i] = delta.spec().legs[i].sign * (angle - delta.spec().legs[i].zero);
    return delta.fk(q).status;
  };
  EXPECT_EQ(at_angle(1.5), Status::ok);
  EXPECT_EQ(at_angle(1.5 - 2 * pi), Status::ok);
  EXPECT_EQ(at_angle(2.0), Status::out_of_range);
}

}  // namespace
}  // namespace strutwork
