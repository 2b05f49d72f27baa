#include <algorithm>
#include <strutwork/platform/tracker.hpp>

#include "support/allocations.hpp"
#include "support/expect.hpp"
#include "support/platforms.hpp"

namespace strutwork {
namespace {

using test::pose_error;

class EveryPlatform : public testing::TestWithParam<test::Family> {
 protected:
  /// Calls check(platform, pose) on random robots of the family, at random poses.
  void sample(const std::function<void(const Platform&, const Pose&)>& check) {
    for (int robot = 0; robot < 5; ++robot) {
      const Platform platform(test::random_spec(GetParam(), random));
      for (int i = 0; i < 10 && !HasFailure(); ++i)
        check(platform, test::random_pose(platform, random));
    }
  }

  Vector6 random_rate(const Platform& platform) {
    Vector6 rate = Vector6::Zero();
    for (const int k : platform.freedoms()) rate[k] = random.uniform(-1, 1);
    return rate;
  }

  Random random{7};
};

INSTANTIATE_TEST_SUITE_P(Kinematics, EveryPlatform, testing::ValuesIn(test::families),
                         testing::PrintToStringParamName());

TEST_P(EveryPlatform, IkPutsEveryJointOnItsLeg) {
  sample([](const Platform& platform, const Pose& pose) {
    const JointResult joints = platform.ik(pose);
    ASSERT_EQ(joints.status, Status::ok);
    const PlatformSpec& spec = platform.spec();
    for (int i = 0; i < platform.joint_count(); ++i) {
      const Leg& leg = spec.legs[i];
      const double g = leg.sign * joints.q[i] + leg.zero;
      const Vector3 joint =
          pose.position + spec.pivot + pose.orientation * (leg.platform - spec.pivot);
      Vector3 anchor = leg.base;
      double length = g;
      if (const auto* crank = std::get_if<Crank>(&leg.type)) {
        anchor += Eigen::AngleAxisd(g, crank->axis) * crank->arm;
        length = crank->rod;
        EXPECT_GT(crank->branch * crank->axis.dot((anchor - leg.base).cross(joint - anchor)), 0);
      } else if (const auto* slider = std::get_if<Slider>(&leg.type)) {
        anchor += g * slider->axis;
        length = slider->rod;
        EXPECT_GT(slider->branch * slider->axis.dot(joint - anchor), 0);
      }
      EXPECT_NEAR((joint - anchor).norm(), length, 1e-14);
      const LegPoints points = platform.leg_points(pose, i, joints.q[i]);
      EXPECT_LT((points.anchor - anchor).norm() + (points.platform - joint).norm(), 1e-14);
    }
  });
}

TEST_P(EveryPlatform, IkThenFkReturnsThePoseByBothMethods) {
  sample([](const Platform& platform, const Pose& pose) {
    for (const FkMethod method : {FkMethod::newton, FkMethod::matrix}) {
      const PoseResult result = platform.fk(platform.ik(pose).q, {method});
      ASSERT_EQ(result.status, Status::ok);
      EXPECT_LT(pose_error(result.pose, pose), 1e-12);
      EXPECT_LT(result.residual, 1e-13);
    }
  });
}

TEST_P(EveryPlatform, RatesMatchDifferencesInBothDirections) {
  sample([&](const Platform& platform, const Pose& pose) {
    const Vector6 velocity = random_rate(platform), acceleration = random_rate(platform);
    const auto joints = [&](double t) {
      return platform.ik(displaced(pose, velocity * t + acceleration * t * t / 2)).q;
    };
    const double h = 1e-5;
    const JointRates rates = platform.joint_rates(pose, velocity, acceleration);
    ASSERT_EQ(rates.status, Status::ok);
    EXPECT_TRUE(rates.qd.isApprox((joints(h) - joints(-h)) / (2 * h), 1e-7));
    EXPECT_TRUE(rates.qdd.isApprox((joints(h) - 2 * joints(0) + joints(-h)) / (h * h), 1e-4));
    EXPECT_TRUE(rates.qd.isApprox(platform.jacobian(pose) * velocity, 1e-13));

    const PoseRates back = platform.pose_rates(pose, joints(0), rates.qd, rates.qdd);
    ASSERT_EQ(back.status, Status::ok);
    EXPECT_LT((back.velocity - velocity).norm() + (back.acceleration - acceleration).norm(), 1e-10);
  });
}

TEST_P(EveryPlatform, ScaleAndLegOrderChangeNothing) {
  sample([&](const Platform& platform, const Pose& pose) {
    const double scale = random.uniform(0, 1) < 0.5 ? 1e-3 : 1e3;
    PlatformSpec spec = platform.spec();
    JointVector q = platform.ik(pose).q;
    spec.pivot *= scale;
    spec.home->position *= scale;
    for (int i = 0; i < q.size(); ++i) {
      Leg& leg = spec.legs[i];
      leg.base *= scale;
      leg.platform *= scale;
      if (auto* slider = std::get_if<Slider>(&leg.type)) slider->rod *= scale;
      if (auto* crank = std::get_if<Crank>(&leg.type)) {
        crank->rod *= scale;
        crank->arm *= scale;
      } else {
        leg.zero *= scale;
        q[i] *= scale;
      }
    }
    std::reverse(spec.legs.begin(), spec.legs.end());
    q.reverseInPlace();
    const Platform scaled(spec);
    const Pose expected{pose.position * scale, pose.orientation};
    EXPECT_LT(pose_error(scaled.fk(q).pose, expected, scale), 1e-12);
    EXPECT_NEAR(scaled.conditioning(expected), platform.conditioning(pose), 1e-10);
  });
}

TEST_P(EveryPlatform, APivotMovesOnlyTheDescription) {
  sample([&](const Platform& platform, const Pose& pose) {
    const Vector3 pivot = random.in_cube(3), own = platform.spec().pivot;
    const Pose moved = change_pivot(pose, own, pivot);
    const JointVector q = platform.ik(pose).q;
    const Platform other = platform.with_pivot(pivot);
    EXPECT_LT((other.ik(moved).q - q).norm(), 1e-13);
    EXPECT_LT(pose_error(other.fk(q).pose, moved), 1e-11);

    PlatformTracker tracker(platform);
    tracker.set_pivot(pivot);
    EXPECT_LT(pose_error(tracker.update(q).pose, moved), 1e-11);

    Vector6 velocity = random_rate(platform);
    const JointVector qd = platform.joint_rates(pose, velocity).qd;
    velocity.head<3>() += velocity.tail<3>().cross(pose.orientation * (pivot - own));
    EXPECT_LT((other.joint_rates(moved, velocity).qd - qd).norm(), 1e-12);
  });
}

TEST_P(EveryPlatform, BatchesMatchSingleCallsOnAnyNumberOfThreads) {
  const Platform platform(test::random_spec(GetParam(), random));
  const std::size_t count = 2053, n = platform.joint_count();
  std::vector<Pose> poses(count), one(count), many(count);
  for (std::size_t i = 0; i < count; ++i)
    poses[i] = test::random_pose(platform, random, i % 50 ? 1 : 8);
  poses[3] = Pose::invalid();
  std::vector<double> q(count * n);
  std::vector<Outcome> reached(count), solved(count);
  platform.ik(poses, q, reached);
  platform.fk(q, many, solved, {}, {.threads = 3});
  platform.fk(q, one, solved, {}, {.threads = 1});
  EXPECT_EQ(solved[3].status, Status::bad_input);
  for (std::size_t i = 0; i < count; ++i) {
    const Eigen::Map<const Eigen::VectorXd> row(&q[i * n], n);
    ASSERT_EQ(reached[i].status, platform.ik(poses[i]).status);
    if (reached[i].ok()) {
      ASSERT_LT((row - platform.ik(poses[i]).q).norm(), 1e-12);
    }
    const PoseResult single = platform.fk(row);
    ASSERT_EQ(solved[i].status, single.status) << i;
    if (!single.solved()) continue;
    ASSERT_LT(pose_error(one[i], single.pose), 1e-9);
    ASSERT_EQ(one[i].matrix(), many[i].matrix());
  }
}

TEST_P(EveryPlatform, SolvingAllocatesNothing) {
  const Platform platform(test::random_spec(GetParam(), random));
  PlatformTracker tracker(platform);
  const Pose pose = test::random_pose(platform, random);
  const Vector6 rate = random_rate(platform);
  const auto work = [&] {
    JointVector q = platform.ik(pose).q;
    platform.pose_rates(pose, q, platform.joint_rates(pose, rate, rate).qd, q);
    platform.jacobian(pose);
    platform.covariance(pose);
    for (const double fault : {0.0, 0.1, 50.0, not_a_number}) {
      q[0] += fault;
      platform.fk(q);
      platform.fk(q, {FkMethod::matrix, pose});
      tracker.update(q);
    }
    tracker.reset(pose);
  };
  EXPECT_EQ(test::count_allocations(work), 0);
}

}  // namespace
}  // namespace strutwork
