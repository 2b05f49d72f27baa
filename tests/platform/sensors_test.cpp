#include <strutwork/platform/tracker.hpp>

#include "support/expect.hpp"
#include "support/platforms.hpp"

namespace strutwork {
namespace {

using test::Family;
using test::pose_error;

class Sensors : public testing::Test {
 protected:
  /// A robot whose sensors differ in quality by a factor of ten.
  Platform make(Family family) {
    PlatformSpec spec = test::random_spec(family, random);
    for (Leg& leg : spec.legs) leg.noise = random.uniform(1e-5, 1e-4);
    return Platform(spec);
  }

  JointVector read(const Platform& platform, const Pose& pose) {
    JointVector q = platform.ik(pose).q;
    for (int i = 0; i < q.size(); ++i) q[i] += *platform.spec().legs[i].noise * random.normal();
    return q;
  }

  Random random{5};
};

TEST_F(Sensors, RedundantLegsAreFittedByWeightedLeastSquares) {
  for (const Family family : {Family::shake_table, Family::cable, Family::twelve_legs}) {
    const Platform platform = make(family);
    for (const FkMethod method : {FkMethod::newton, FkMethod::matrix}) {
      const JointVector q = read(platform, test::random_pose(platform, random));
      const PoseResult result = platform.fk(q, {method});
      ASSERT_EQ(result.status, Status::ok);
      JointVector miss = platform.ik(result.pose).q - q;
      EXPECT_NEAR(result.residual, miss.cwiseAbs().maxCoeff(), 1e-7);
      for (int i = 0; i < q.size(); ++i) miss[i] /= std::pow(*platform.spec().legs[i].noise, 2);
      EXPECT_LT((platform.jacobian(result.pose).transpose() * miss).norm(), 1e-7 * miss.norm());
    }
  }
}

TEST_F(Sensors, CovarianceMatchesTheScatterOfNoisyPoses) {
  for (const Family family : {Family::rotary, Family::cable, Family::planar_rrr}) {
    const Platform platform = make(family);
    const Pose pose = test::random_pose(platform, random);
    constexpr int count = 3000;
    Matrix6 scatter = Matrix6::Zero();
    for (int i = 0; i < count; ++i) {
      const Vector6 error = difference(platform.fk(read(platform, pose)).pose, pose);
      scatter += error * error.transpose() / count;
    }
    EXPECT_TRUE(scatter.isApprox(platform.covariance(pose), 0.08)) << family;
  }
}

TEST_F(Sensors, OneSpareLegDetectsAFaultButCannotPlaceIt) {
  const Platform platform = make(Family::shake_table);
  JointVector q = read(platform, test::random_pose(platform, random));
  q[6] += 0.01;
  const PoseResult result = platform.fk(q);
  EXPECT_EQ(result.status, Status::inconsistent);
  EXPECT_EQ(result.suspect, -1);
  EXPECT_FALSE(result.solved());
}

TEST_F(Sensors, MoreSpareLegsPlaceTheFaultAndSolveWithoutIt) {
  for (const Family family : {Family::cable, Family::twelve_legs}) {
    const Platform platform = make(family);
    PlatformTracker tracker(platform);
    int placed = 0;
    for (int leg = 0; leg < platform.joint_count(); ++leg) {
      for (const double fault : {0.04, -0.3, 100.0}) {
        const Pose pose = test::random_pose(platform, random);
        JointVector q = platform.ik(pose).q;
        q[leg] += fault;
        for (const PoseResult& result : {platform.fk(q), tracker.update(q)}) {
          ASSERT_FALSE(result.ok());
          if (!result.solved()) continue;  // At some poses two of eight legs look alike.
          ++placed;
          ASSERT_EQ(result.status, Status::inconsistent);
          ASSERT_EQ(result.suspect, leg) << family << ' ' << fault;
          EXPECT_LT(pose_error(result.pose, pose), 1e-9);
        }
      }
    }
    EXPECT_GE(placed, family == Family::cable ? 40 : 72);
  }
}

TEST_F(Sensors, EmptyReadingsAreLeftOutWhileTheRestAreEnough) {
  const Platform platform = make(Family::cable);
  const Pose pose = test::random_pose(platform, random);
  JointVector q = platform.ik(pose).q;
  for (const int leg : {1, 4}) {
    q[leg] = not_a_number;
    const PoseResult result = platform.fk(q);
    EXPECT_EQ(result.status, Status::ok);
    EXPECT_LT(pose_error(result.pose, pose), 1e-11);
  }
  q[6] = not_a_number;
  EXPECT_EQ(platform.fk(q).status, Status::bad_input);
}

TEST_F(Sensors, BatchesJudgeReadingsAsSingleCallsDo) {
  const Platform platform = make(Family::twelve_legs);
  constexpr int count = 40;
  Matrix q(12, count);
  for (int i = 0; i < count; ++i) q.col(i) = read(platform, test::random_pose(platform, random));
  q(3, 9) += 0.01;
  q(5, 20) = not_a_number;
  std::vector<Pose> poses(count);
  std::vector<Outcome> outcomes(count);
  platform.fk({q.data(), 12 * count}, poses, outcomes);
  for (int i = 0; i < count; ++i) {
    EXPECT_EQ(outcomes[i].status, i == 9 ? Status::inconsistent : Status::ok);
    EXPECT_EQ(outcomes[i].suspect, i == 9 ? 3 : -1);
    EXPECT_LT(pose_error(poses[i], platform.fk(q.col(i)).pose), 1e-10);
  }
}

}  // namespace
}  // namespace strutwork
