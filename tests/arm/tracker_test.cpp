#include <strutwork/arm/tracker.hpp>

#include "core/scalar.hpp"
#include "support/arms.hpp"
#include "support/expect.hpp"

namespace strutwork::test {
namespace {

double largest_gap(const JointVector& a, const JointVector& b) {
  return (a - b).lpNorm<Eigen::Infinity>();
}

JointVector six(double a, double b, double c, double d, double e, double f) {
  return (Vector6() << a, b, c, d, e, f).finished();
}

TEST(ArmTracker, PassesThroughTheWristAndElbowSingularities) {
  const Arm arm = ur5();
  for (const int crossing : {2, 4}) {
    for (const double step : {1e-3, 7e-4, 0.02, 0.15}) {  // Some land on the singularity itself.
      const auto at = [&](double t) {
        JointVector q = six(0.3, -1, 1.2, 0.4, 1, 0) + t * six(0.5, 0.2, -0.3, 0.4, 0.3, 9);
        q[crossing] = 0.3 - t;
        return q;
      };
      ArmTracker tracker(arm, {}, at(0));
      for (int i = 0; i * step < 0.61; ++i) {
        const IkResult result = tracker.update(arm.fk(at(i * step)).pose);
        ASSERT_EQ(result.status, Status::ok) << crossing << ' ' << step << ' ' << i;
        ASSERT_LT(largest_gap(result.q, at(i * step)), std::max(1e-3, step))
            << crossing << ' ' << step << ' ' << i;
      }
    }
  }
}

TEST(ArmTracker, NeverCallsAJumpOk) {
  const Arm arm = ur5();
  const Pose singular = arm.fk(six(0.3, -1, 1.2, 0.4, 0, 0)).pose;
  for (const double near_miss : {1e-7, 1e-5, 1e-4, 1e-3}) {
    ArmTracker tracker(arm, {}, six(0.3, -1, 1.2, 0.4, 0.1, 0));
    JointVector last;
    int refused = 0;
    for (int i = -100; i <= 400; ++i) {
      const Vector3 tilt = singular.orientation * Vector3(near_miss, 1e-3 * i, 0);
      const IkResult result =
          tracker.update({singular.position, from_rotation_vector(tilt) * singular.orientation});
      refused += result.ok() ? 0 : 1;
      if (result.ok() && last.size() > 0) {
        ASSERT_LT(largest_gap(result.q, last), 0.2) << near_miss << ' ' << i;
      }
      last = result.ok() ? result.q : JointVector();
    }
    EXPECT_GT(refused, 0) << near_miss;
    EXPECT_EQ(last.size(), 6) << "it recovers beyond the singularity: " << near_miss;
  }
}

TEST(ArmTracker, RoundedTargetsDoNotMakeTheElbowFlutter) {
  const Arm arm = ur5();
  Random random(2);
  for (int trial = 0; trial < 40; ++trial) {
    const JointVector start = six(0.3, -1, 0.1, 0.4, 1, 0);
    JointVector step = random_joints(arm, random) / 4000;
    step[2] = -1e-3;
    ArmTracker tracker(arm, {}, start);
    JointVector last;
    for (int i = 0; i < 300; ++i) {
      Pose target = arm.fk(JointVector(start + i * step)).pose;
      target.position = (target.position * 1e6).array().round() / 1e6;
      const IkResult result = tracker.update(target);
      if (result.ok() && last.size() > 0) {
        ASSERT_LT(largest_gap(result.q, last), 0.01) << trial << ' ' << i;
      }
      last = result.ok() ? result.q : JointVector();
    }
    EXPECT_EQ(last.size(), 6) << trial;
  }
}

TEST(ArmTracker, RunsPastALimitAndBackWithoutChangingTurn) {
  const Arm arm = ur5();
  const auto at = [](int i) { return six(6 + std::sin(0.01 * i), -1, 1.2, 0.4, 1, 0); };
  ArmTracker tracker(arm, {}, at(0));
  for (int i = 0; i < 320; ++i) {
    const IkResult result = tracker.update(arm.fk(at(i)).pose);
    ASSERT_EQ(result.status, at(i)[0] > 2 * pi ? Status::out_of_range : Status::ok);
    ASSERT_LT(largest_gap(result.q, at(i)), 1e-7);
  }
}

TEST(ArmTracker, AFailedSampleChangesNothing) {
  const Arm arm = panda();
  const JointVector start = (JointVector(7) << 0, 0.3, 0, -1.5, 0, 1.8, 0).finished();
  ArmTracker steady(arm), upset(arm);
  ASSERT_EQ(steady.reset(start), Status::ok);
  ASSERT_EQ(upset.reset(start), Status::ok);
  EXPECT_EQ(upset.reset(JointVector::Zero(7)), Status::out_of_range);
  for (int i = 0; i < 5; ++i) {
    EXPECT_EQ(upset.update(Pose::invalid()).status, Status::bad_input);
    EXPECT_EQ(upset.update({{3, 0, 0}}).status, Status::unreachable);
    const Pose target = arm.fk(JointVector(start.array() + 0.01 * i)).pose;
    EXPECT_EQ(upset.update(target).q, steady.update(target).q);
  }
}

TEST(ArmTracker, ARedundantArmStopsWhenItsToolDoes) {
  const Arm arm = panda();
  const JointVector start = (JointVector(7) << 0, 0.3, 0, -1.5, 0, 1.8, 0).finished();
  for (const Aim aim : {Aim::orientation, Aim::direction, Aim::none}) {
    ArmTracker tracker(arm, {{aim}}, start);
    JointVector at_stop;
    for (int i = 0; i < 1000; ++i) {
      const Pose target = arm.fk(JointVector(start.array() + 2e-3 * std::min(i, 200))).pose;
      const IkResult result = tracker.update(target);
      ASSERT_EQ(result.status, Status::ok);
      ASSERT_LT(miss(arm, result.q, target, {aim}), 1.001e-9);
      if (i == 200) at_stop = result.q;
    }
    EXPECT_LT(largest_gap(tracker.q(), at_stop), 1e-4);
  }
}

JointVector seven(double a, double b, double c, double d, double e, double f, double g) {
  return (JointVector(7) << a, b, c, d, e, f, g).finished();
}

TEST(ArmTracker, CoarseStepsCarryOnThroughASingularity) {
  const Arm arm = ur5();
  const auto at = [](int i) -> JointVector {
    return six(0.3, -1, 1.2, 0.4, 0.9, 0) + i * six(0.05, 0.02, -0.03, 0.04, -0.2, 0.1);
  };
  ArmTracker tracker(arm, {}, at(0));
  for (int i = 0; i < 10; ++i) {
    const IkResult result = tracker.update(arm.fk(at(i)).pose);
    ASSERT_EQ(result.status, Status::ok) << i;
    ASSERT_LT(largest_gap(result.q, at(i)), 1e-6) << i;
  }
}

TEST(ArmTracker, ARedundantArmComesBackFromPastALimitSmoothly) {
  const Arm arm = panda();
  const auto at = [](int i) {
    const double swing = std::sin(pi * i / 1000);
    return seven(2.3 + 1.5 * swing, -1.1, -1.3, -1.4 + 0.4 * swing, -0.9, 1.8, 0.8);
  };
  ArmTracker tracker(arm, {}, at(0));
  JointVector last = at(0);
  int returns = 0;
  Status before = Status::ok;
  for (int i = 0; i <= 1000; ++i) {
    const IkResult result = tracker.update(arm.fk(at(i)).pose);
    ASSERT_TRUE(result.solved()) << i;
    if (before == Status::out_of_range) {
      ASSERT_LT(largest_gap(result.q, last), 0.01) << i;
      returns += result.ok();
    }
    last = result.q;
    before = result.status;
  }
  EXPECT_EQ(returns, 1);
}

TEST(ArmTracker, WithNoGuessAMotionStartsFarFromTheLimits) {
  const Arm arm = panda();
  Random random(5);
  const JointVector middle = seven(0, 0, 0, -1.57, 0, 1.87, 0);
  for (int trial = 0; trial < 30; ++trial) {
    const JointVector from = middle + (random_joints(arm, random) - middle) / 2;
    const JointVector step = (random_joints(arm, random) - middle) / 250;
    ArmTracker tracker(arm);
    for (int i = 0; i < 50; ++i) {
      const Pose target = arm.fk(JointVector(from + i * step)).pose;
      ASSERT_EQ(tracker.update(target).status, Status::ok) << trial << ' ' << i;
    }
  }
}

TEST(ArmTracker, ARedundantArmsRatesAreThoseOfItsPath) {
  const Arm arm = panda();
  const JointVector qd = seven(0.6, 0.3, -0.5, 0.4, 0.7, -0.3, 0.5), none;
  for (const double first_joint : {0.0, 2.8973}) {  // The second is held at its limit.
    for (const Aim aim : {Aim::orientation, Aim::direction, Aim::none}) {
      const JointVector start = seven(first_joint, 0.5, 0.3, -1.5, 0.2, 1.8, 0);
      const double h = 1e-4;
      ArmTracker tracker(arm, {{aim}, 1e-13}, start);
      std::vector<JointVector> path(7);
      for (int i = 0; i < 7; ++i) {
        path[i] = tracker.update(arm.fk(JointVector(start + i * h * qd)).pose).q;
      }
      const PoseRates tool = arm.pose_rates(JointVector(start + 5 * h * qd), qd, none);
      const JointRates rates = arm.joint_rates(path[5], tool.velocity, tool.acceleration, {aim});
      ASSERT_EQ(rates.status, Status::ok);
      EXPECT_LT(largest_gap(rates.qd, (path[6] - path[4]) / (2 * h)), 1e-3);
      EXPECT_LT(largest_gap(rates.qdd, (path[6] - 2 * path[5] + path[4]) / (h * h)), 3e-3);
    }
  }
}

TEST(ArmTracker, LeavesAFullStretch) {
  const Arm arm = three_link();
  ArmTracker tracker(arm, {{Aim::none}});
  ASSERT_EQ(tracker.reset(Vector3::Zero()), Status::ok);
  double elbow = 0;
  for (int i = 0; i < 20; ++i) {
    const IkResult result = tracker.update({{0.8 - 1e-3 * i, 0, 0.2}});
    ASSERT_EQ(result.status, Status::ok) << i;
    EXPECT_GE(result.q[2] * elbow, 0);
    elbow = result.q[2];
  }
  EXPECT_NEAR(std::abs(elbow), 2 * std::acos(0.781 / 0.8), 1e-7);
}

TEST(ArmTracker, CoarseWaypointsStayOnTheirBranch) {
  const Arm arm = ur5();
  Random random(1);
  const JointVector middle = six(0, -0.6, 1.4, -1, 1.5, 0);
  ArmTracker tracker(arm, {}, middle);
  for (int i = 0; i < 100; ++i) {
    const JointVector q = middle + random_joints(arm, random) / 14;
    const IkResult result = tracker.update(arm.fk(q).pose);
    ASSERT_EQ(result.status, Status::ok) << i;
    ASSERT_LT(largest_gap(result.q, q), 1e-7) << i;
  }
}

}  // namespace
}  // namespace strutwork::test
