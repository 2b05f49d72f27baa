#include <strutwork/core/error.hpp>

#include "core/scalar.hpp"
#include "support/arms.hpp"
#include "support/expect.hpp"

namespace strutwork::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Three joints in a plane, 1 m apart, of which the second follows the first.
ArmSpec coupled_fingers(double multiplier) {
  const Pose along{{1, 0, 0}};
  return {.tree = {
              {{"base"},
               {"a", 0, {"a", JointType::revolute}},
               {"b",
                1,
                {"b", JointType::revolute, along, Vector3::UnitZ(), {}, Mimic{1, multiplier, 0.1}}},
               {"c", 2, {"c", JointType::revolute, along}},
               {"tip", 3, {.origin = along}}}}};
}

TEST(ArmForward, ThreeLinkMatchesItsClosedForm) {
  const Arm arm = three_link();
  const Vector3 q(0.3, 0.7, -1.1);
  const double reach = 0.4 * (std::cos(q[1]) + std::cos(q[1] + q[2]));
  const Vector3 expected(reach * std::cos(q[0]), reach * std::sin(q[0]),
                         0.2 + 0.4 * (std::sin(q[1]) + std::sin(q[1] + q[2])));
  EXPECT_LT((arm.fk(q).pose.position - expected).norm(), 1e-15);
}

TEST(ArmForward, BothDhConventionsDescribeOneArm) {
  Random random(1);
  DhSpec standard{.base = {random.in_cube(1), random.rotation()}};
  DhSpec modified{.convention = DhConvention::modified, .base = standard.base};
  DhRow last;
  for (int j = 0; j < 6; ++j) {
    DhRow row{random.normal(), random.normal(), random.normal(), random.normal()};
    if (j == 2) row.joint.type = JointType::prismatic;
    standard.rows.push_back(row);
    modified.rows.push_back({last.a, last.alpha, row.d, row.theta, 0, row.joint});
    last = row;
  }
  modified.tool = {{last.a, 0, 0}, from_rotation_vector({last.alpha, 0, 0})};
  const Arm a(standard), b(modified);
  const JointVector q = random_joints(a, random);
  EXPECT_LT(pose_error(a.fk(q).pose, b.fk(q).pose), 1e-13);
}

TEST(ArmForward, SingleCallsAndBatchesMatchTheProductOfTheLinks) {
  Random random(2);
  for (const int joints : {1, 2, 5, 6, 7, 9, 12, max_joints}) {
    const Arm arm = random_arm(random, joints, true);
    Matrix q(joints, 19);
    for (int i = 0; i < q.cols(); ++i) q.col(i) = random_joints(arm, random);
    std::vector<Pose> poses(q.cols());
    std::vector<Outcome> outcomes(q.cols());
    arm.fk({q.data(), q.data() + q.size()}, poses, outcomes);
    for (int i = 0; i < q.cols(); ++i) {
      EXPECT_EQ(outcomes[i].status, Status::ok);
      EXPECT_LT(miss(arm, q.col(i), poses[i]), 1e-13);
      EXPECT_LT(miss(arm, q.col(i), arm.fk(q.col(i)).pose), 1e-13);
    }
  }
}

TEST(ArmForward, NearlyParallelAxesLoseNoAccuracy) {
  for (const double twist : {1e-15, 1e-12, 1e-8, pi - 1e-11, pi}) {
    const Arm arm(DhSpec{.rows = {{.a = 1, .alpha = twist, .beta = twist / 3}, {.a = 1}}});
    const Eigen::Vector2d q(0.4, -2);
    EXPECT_LT(miss(arm, q, arm.fk(q).pose), 1e-14);
  }
}

TEST(ArmForward, BadAndOutOfRangeRowsKeepToThemselves) {
  const std::vector<double> q{0, 0, 0, 0, not_a_number, 0, 2, 0, 0, 1e300, 0, 0};
  std::vector<Pose> poses(4);
  std::vector<Outcome> outcomes(4);
  three_link().fk(q, poses, outcomes);
  EXPECT_EQ(outcomes[0].status, Status::ok);
  EXPECT_EQ(outcomes[1].status, Status::bad_input);
  EXPECT_EQ(outcomes[2].status, Status::out_of_range);
  EXPECT_EQ(outcomes[3].status, Status::bad_input);
  EXPECT_NEAR(poses[2].position.x(), 0.8 * std::cos(2), 1e-15);
  EXPECT_TRUE(poses[3].position.array().isNaN().all());
  EXPECT_EQ(three_link().fk(Eigen::Vector2d(0, 0)).status, Status::bad_input);
  EXPECT_THROW(ur5().fk(q, poses, outcomes), Error);
}

TEST(ArmForward, RatesMatchDifferences) {
  Random random(3);
  for (const Arm& arm : {ur5(), random_arm(random, 8, true), Arm(coupled_fingers(-0.7))}) {
    const JointVector q = random_joints(arm, random), qd = random_joints(arm, random) / 4,
                      qdd = random_joints(arm, random);
    const double h = 1e-5;
    const auto at = [&](double t) -> JointVector { return q + t * qd + t * t / 2 * qdd; };
    const auto velocity = [&](double t) -> Vector6 { return arm.jacobian(at(t)) * (qd + t * qdd); };
    const PoseRates rates = arm.pose_rates(q, qd, qdd);
    const Vector6 moved = difference(arm.fk(at(h)).pose, arm.fk(at(-h)).pose);
    EXPECT_LT((rates.velocity - moved / (2 * h)).norm(), 1e-7);
    EXPECT_LT((rates.acceleration - (velocity(h) - velocity(-h)) / (2 * h)).norm(), 1e-6);

    const JointRates back = arm.joint_rates(q, rates.velocity, rates.acceleration);
    ASSERT_EQ(back.status, Status::ok);
    EXPECT_LE(back.qd.norm(), qd.norm() * (arm.freedoms() < arm.joint_count() ? 10 : 1 + 1e-9));
    const PoseRates again = arm.pose_rates(q, back.qd, back.qdd);
    EXPECT_LT((again.velocity - rates.velocity).norm(), 1e-10);
    EXPECT_LT((again.acceleration - rates.acceleration).norm(), 1e-9);
  }
}

TEST(ArmForward, RatesOfADirectionIgnoreTheSpinAboutIt) {
  Random random(4);
  const Arm arm = random_arm(random, 5);
  const JointVector q = random_joints(arm, random), qd = random_joints(arm, random),
                    qdd = random_joints(arm, random);
  const PoseRates rates = arm.pose_rates(q, qd, qdd);
  const Vector3 pointer = arm.fk(q).pose.orientation * Vector3::UnitZ();
  Vector6 velocity = rates.velocity, acceleration = rates.acceleration;
  velocity.tail<3>() += 2 * pointer;
  acceleration.tail<3>() += 2 * rates.velocity.tail<3>().cross(pointer) + 3 * pointer;
  const JointRates found = arm.joint_rates(q, velocity, acceleration, {Aim::direction});
  EXPECT_LT((found.qd - qd).norm() + (found.qdd - qdd).norm(), 1e-8);
  EXPECT_EQ(arm.joint_rates(q, velocity).status, Status::unreachable);
}

TEST(ArmForward, AJointAtRestOnItsLimitCanAccelerateAway) {
  const Arm arm = three_link();
  const Vector3 q(-pi / 2, 0.3, 1), qdd(2, 0, 0);
  const PoseRates tool = arm.pose_rates(q, Vector3::Zero(), qdd);
  const JointRates found = arm.joint_rates(q, tool.velocity, tool.acceleration, {Aim::none});
  ASSERT_EQ(found.status, Status::ok);
  EXPECT_LT((found.qdd - qdd).norm(), 1e-12);
}

TEST(ArmForward, AStretchedArmCannotMoveOutwards) {
  const Task position{Aim::none};
  const Vector6 none = Vector6::Zero();
  const Arm arm = three_link();
  EXPECT_EQ(arm.joint_rates(Vector3::Zero(), Vector6::Unit(0), none, position).status,
            Status::singular);
  // Here the elbow would turn at 500,000 rad/s.
  EXPECT_EQ(arm.joint_rates(Vector3(0, 0, 1e-5), Vector6::Unit(0), none, position).status,
            Status::singular);
  EXPECT_EQ(arm.freedoms(), 3);
  EXPECT_EQ(panda().freedoms(), 6);
  EXPECT_EQ(ur5().freedoms({Aim::direction}), 5);
}

TEST(ArmChain, AMimicIsNotAJointOfItsOwn) {
  const Arm arm(coupled_fingers(0.5));
  ASSERT_EQ(arm.joint_count(), 2);
  const Eigen::Vector2d q(5, 0.3);  // Half of this is not half of any other turn of it.
  const Pose pose = arm.fk(q).pose;
  EXPECT_NEAR(pose.position.x(), std::cos(5) + std::cos(7.6) + std::cos(7.9), 1e-14);
  const IkResult result = arm.ik(pose);
  ASSERT_EQ(result.status, Status::ok);
  EXPECT_LT(miss(arm, result.q, pose), 1e-9);
}

TEST(ArmChain, AMimicsLimitsBindItsLeader) {
  ArmSpec spec = coupled_fingers(-2);
  spec.tree.links[2].joint.range = {-0.9, 2.1};
  const Range range = Arm(spec).joint(0).range;
  EXPECT_DOUBLE_EQ(range.lower, -1);
  EXPECT_DOUBLE_EQ(range.upper, 0.5);
}

TEST(ArmChain, AnyLinkCanBeTheBase) {
  Random random(5);
  const Arm forwards = random_arm(random, 6, true);
  ArmSpec spec = forwards.spec();
  std::swap(spec.base, spec.tip);
  const Arm backwards(spec);
  const JointVector q = random_joints(forwards, random);
  EXPECT_LT(pose_error(backwards.fk(JointVector(q.reverse())).pose, forwards.fk(q).pose.inverse()),
            1e-13);
}

TEST(ArmChain, UnusableDesignsAreNamed) {
  const auto refuses = [](const auto& change, const char* cause) {
    ArmSpec spec = coupled_fingers(1);
    change(spec, spec.tree.links);
    EXPECT_THAT([&] { return Arm(spec); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  refuses([](auto& spec, auto&) { spec.tip = "hand"; }, "the links are base, a, b, c, tip");
  refuses([](auto& spec, auto&) { spec.base = "c"; }, "no joint moves");
  refuses([](auto&, auto& links) { links.push_back({"camera", 1}); }, "tip, camera");
  refuses([](auto&, auto& links) { links[1].joint.axis.setZero(); }, "axis has no direction");
  refuses([](auto&, auto& links) { links[1].joint.range = {1, 0}; }, "lower limit");
  refuses([](auto&, auto& links) { links[1].joint.mimic = Mimic{2}; }, "mimics itself");
  refuses([](auto&, auto& links) { links[1].parent = 2; }, "after its parent");
  Random random(6);
  EXPECT_THAT([&] { return random_arm(random, max_joints + 1); },
              ThrowsMessage<Error>(HasSubstr("only 32")));
}

}  // namespace
}  // namespace strutwork::test
