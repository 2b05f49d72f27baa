#include <strutwork/arm/tracker.hpp>

#include "core/scalar.hpp"
#include "support/allocations.hpp"
#include "support/arms.hpp"
#include "support/expect.hpp"

namespace strutwork::test {
namespace {

const IkOptions position_only{{Aim::none}};

void expect_solves(const Arm& arm, Random& random, int targets, Sampling sampling,
                   const IkOptions& options = {}) {
  for (int i = 0; i < targets; ++i) {
    const JointVector q = random_joints(arm, random, sampling);
    const Pose target = arm.fk(q).pose;
    const IkResult result = arm.ik(target, options);
    ASSERT_EQ(result.status, Status::ok) << q.transpose();
    ASSERT_TRUE(within_limits(arm, result.q));
    ASSERT_LT(miss(arm, result.q, target, options.task), options.tolerance + 1e-14);
  }
}

/// The signs of the three factors of a UR5's determinant, which tell its branches apart.
Eigen::Array3d ur5_factors(const JointVector& q) {
  const double shoulder = -0.425 * std::cos(q[1]) - 0.39225 * std::cos(q[1] + q[2]) +
                          0.09465 * std::sin(q[1] + q[2] + q[3]);
  return {shoulder, std::sin(q[2]), std::sin(q[4])};
}

TEST(ArmIk, SolvesUsualAndHardTargetsWithinLimits) {
  Random random(1);
  for (const Arm& arm : {ur5(), panda(), three_link()}) {
    for (const Sampling sampling :
         {Sampling::uniform, Sampling::at_limits, Sampling::at_right_angles}) {
      expect_solves(arm, random, 200, sampling);
    }
  }
}

TEST(ArmIk, SolvesEveryTaskOnArmsOfAnyLengthAndSize) {
  Random random(2);
  for (const int joints : {1, 2, 3, 4, 5, 6, 7, 8, 12, 20}) {
    for (const double link_length : {0.003, 0.3, 10.0}) {
      const Arm arm = random_arm(random, joints, link_length != 0.3, link_length);
      for (const Task& task :
           {Task{}, Task{Aim::direction}, Task{Aim::none}, Task{Aim::none, {true, true, false}},
            Task{Aim::orientation, {false, false, false}}}) {
        expect_solves(arm, random, 8, Sampling::uniform, {task});
      }
    }
  }
}

TEST(ArmIk, ResolvesTinyRotations) {
  const Arm arm = ur5();
  const JointVector q = JointVector::Constant(6, 1);
  const Pose target = displaced(arm.fk(q).pose, 1e-12 * Vector6::Unit(4));
  const IkResult result = arm.ik(target, q, {.tolerance = 2e-14});
  ASSERT_EQ(result.status, Status::ok);
  EXPECT_LT(miss(arm, result.q, target), 3e-14);
}

TEST(ArmIk, AHalfTurnIsNotMistakenForNone) {
  const Arm turntable(DhSpec{.rows = {{.d = 1}}});
  for (const Aim aim : {Aim::orientation, Aim::direction}) {
    const Pose upside_down{{0, 0, 1}, Quaternion(0, 1, 0, 0)};
    EXPECT_EQ(turntable.ik(upside_down, JointVector::Zero(1), {{aim}}).status, Status::unreachable);
  }
  const IkResult result = turntable.ik({{0, 0, 1}, Quaternion(0, 0, 0, 1)}, JointVector::Zero(1));
  ASSERT_EQ(result.status, Status::ok);
  EXPECT_NEAR(std::abs(result.q[0]), pi, 1e-9);
}

TEST(ArmIk, AnUnboundedSlideReachesAnyDistance) {
  const Arm arm(DhSpec{.rows = {{.a = 0.1}, {.joint = {.type = JointType::prismatic}}}});
  const IkResult result = arm.ik({{0, 0.1, 50}}, position_only);
  ASSERT_EQ(result.status, Status::ok);
  EXPECT_NEAR(result.q[1], 50, 1e-9);
}

TEST(ArmIk, AnUnreachableTargetGivesTheNearestPose) {
  const Arm arm = three_link();
  for (const double beyond : {1e-6, 0.01, 5.0, 1e4}) {
    const IkResult result = arm.ik({{0.8 + beyond, 0, 0.2}}, position_only);
    EXPECT_EQ(result.status, Status::unreachable);
    EXPECT_TRUE(result.q.array().isNaN().all());
    EXPECT_TRUE(within_limits(arm, result.nearest_q));
    EXPECT_NEAR(result.residual, beyond, 1e-3 * beyond);
    EXPECT_LT((result.nearest_pose.position - Vector3(0.8, 0, 0.2)).norm(), 0.01) << beyond;
  }
  EXPECT_EQ(arm.ik({{1e60, 0, 0}}).status, Status::unreachable);
}

TEST(ArmIk, ASolutionPastALimitIsGivenAsSuch) {
  const Arm arm = three_link();
  const Vector3 q(2, 0.3, 0.4);
  const IkResult result = arm.ik(arm.fk(q).pose);
  EXPECT_EQ(result.status, Status::out_of_range);
  EXPECT_LT((result.q - q).norm(), 1e-8);
}

TEST(ArmIk, RefusesBadInput) {
  const Arm arm = ur5();
  const Pose target = arm.fk(JointVector::Ones(6)).pose;
  EXPECT_EQ(arm.ik(Pose::invalid()).status, Status::bad_input);
  EXPECT_EQ(arm.ik(target, JointVector::Ones(5)).status, Status::bad_input);
  EXPECT_EQ(arm.ik(target, JointVector::Constant(6, infinity)).status, Status::bad_input);
  EXPECT_EQ(arm.ik(target, IkOptions{.tolerance = 0}).status, Status::bad_input);
  EXPECT_EQ(arm.ik(pointing(target.position, Vector3::Zero()), IkOptions{{Aim::direction}}).status,
            Status::bad_input);
}

TEST(ArmIk, AnyGuessKeepsItsBranchAndItsTurns) {
  const Arm arm = ur5();
  Random random(3);
  for (int tried = 0; tried < 100;) {
    const JointVector q = random_joints(arm, random) / 2, guess = random_joints(arm, random) / 2;
    if (ur5_factors(guess).abs().minCoeff() < 0.05 || ur5_factors(q).abs().minCoeff() < 0.05)
      continue;
    ++tried;
    const IkResult result = arm.ik(arm.fk(q).pose, guess);
    if ((ur5_factors(q) * ur5_factors(guess) > 0).all()) {
      ASSERT_EQ(result.status, Status::ok);
    }
    if (result.status == Status::singular) continue;
    ASSERT_EQ(result.status, Status::ok);
    EXPECT_TRUE((ur5_factors(result.q) * ur5_factors(guess) > 0).all());
    EXPECT_LE((result.q - guess).lpNorm<Eigen::Infinity>(), pi);
  }
}

TEST(ArmIk, ASolutionAtALimitKeepsTheGuesssTurn) {
  const Arm arm = ur5();
  Random random(6);
  for (int i = 0; i < 100; ++i) {
    JointVector q = Vector6(2 * pi, -1, 1.2, 0.4, 1, -2 * pi), guess = q;
    for (double& value : guess) value += random.uniform(-0.05, 0.05);
    const IkResult result = arm.ik(arm.fk(q).pose, guess);
    ASSERT_EQ(result.status, Status::ok);
    ASSERT_LT((result.q - q).norm(), 1e-7);
  }
}

TEST(ArmIk, AGuessChoosesTheElbowEvenPastALimit) {
  const Arm arm = three_link();
  const Pose target = arm.fk(Vector3(0.5, 0.1, -1.2)).pose;
  const IkResult up = arm.ik(target, Vector3(-1, 1, -0.3), position_only);
  EXPECT_EQ(up.status, Status::ok);
  EXPECT_LT((up.q - Vector3(0.5, 0.1, -1.2)).norm(), 1e-7);
  const IkResult down = arm.ik(target, Vector3(-1, 0, 0.3), position_only);
  EXPECT_EQ(down.status, Status::out_of_range);
  EXPECT_LT((down.q - Vector3(0.5, -1.1, 1.2)).norm(), 1e-7);
}

TEST(ArmIk, ASingularGuessBelongsToEveryBranch) {
  const Arm arm = ur5();
  Random random(4);
  for (int i = 0; i < 30; ++i) {
    const Pose target = arm.fk(random_joints(arm, random)).pose;
    JointVector upright = JointVector::Zero(6);
    upright[1] = upright[3] = -pi / 2;
    EXPECT_EQ(arm.ik(target, upright).status, Status::ok);
  }
}

TEST(ArmIk, BatchesRepeatSingleCallsOnAnyNumberOfThreads) {
  const Arm arm = panda();
  Random random(5);
  std::vector<Pose> targets(600);
  for (Pose& target : targets) target = arm.fk(random_joints(arm, random)).pose;
  targets[7].position.x() = 9;
  std::vector<double> q(7 * targets.size()), nearest(q.size());
  std::vector<Outcome> outcomes(targets.size());
  arm.ik(targets, q, outcomes, {}, {3}, {}, nearest);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const IkResult single = arm.ik(targets[i]);
    ASSERT_EQ(outcomes[i].status, single.status);
    ASSERT_EQ(JointVector::Map(&nearest[7 * i], 7), single.ok() ? single.q : single.nearest_q);
    ASSERT_EQ(std::isnan(q[7 * i]), i == 7);
  }
}

TEST(ArmIk, RefiningGivesEachDistinctSolutionOnce) {
  const Arm arm = three_link();
  const Pose target = arm.fk(Vector3(0.2, 0.9, -0.8)).pose;
  std::vector<double> starts;
  for (int i = 0; i < 21; ++i) starts.insert(starts.end(), {0.01 * i, 0.5, i < 20 ? -0.6 : 0.6});
  std::array<JointResult, 4> solutions;
  ASSERT_EQ(arm.refine_all(target, starts, solutions, position_only), 2);
  EXPECT_NEAR(solutions[0].q[2] * solutions[1].q[2], -0.64, 1e-7);
  const JointResult first = arm.refine(target, starts, position_only);
  EXPECT_EQ(first.q, solutions[0].q);
  EXPECT_GT(first.iterations, 0);
  EXPECT_EQ(arm.refine({{5, 0, 0}}, starts, position_only).status, Status::no_convergence);
}

TEST(ArmIk, RealTimeCallsAllocateNothing) {
  const Arm arm = ur5();
  const JointVector q = JointVector::Constant(6, 1), far = JointVector::Constant(6, -2);
  const Pose target = arm.fk(q).pose;
  ArmTracker tracker(arm);
  std::array<JointResult, 2> solutions;
  EXPECT_EQ(count_allocations([&] {
              arm.joint_rates(q, arm.pose_rates(q, q, q).velocity);
              arm.ik(target, far);
              arm.ik({{0, 0, 0.5}}, q);
              arm.refine_all(target, {far.data(), 6}, solutions);
              for (const Pose& pose : {target, target, arm.fk(far).pose, Pose()})
                tracker.update(pose);
            }),
            0);
}

}  // namespace
}  // namespace strutwork::test
