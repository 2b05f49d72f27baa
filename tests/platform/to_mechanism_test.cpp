// The platform's fast paths and the general engine share no dynamics, so each checks the other.
#include <strutwork/mechanism/simulator.hpp>
#include <strutwork/mechanism/solver.hpp>
#include <strutwork/platform/dynamics.hpp>
#include <strutwork/platform/to_mechanism.hpp>

#include "support/expect.hpp"
#include "support/masses.hpp"

namespace strutwork::test {
namespace {

/// Adds losses of every kind. If `spinless`, struts lose their u_axis and rods gain spin inertia,
/// which must count for nothing.
PlatformSpec with_losses(PlatformSpec spec, bool spinless, Random& random) {
  for (Leg& leg : spec.legs) {
    leg.damping = random.uniform(0, 5);
    leg.friction = random.uniform(0, 2);
    const auto add = [&]<class Type>(Type& type) {
      if constexpr (std::is_same_v<Type, Strut>) {
        type.u1_damping = random.uniform(0, 1);
        type.u2_damping = spinless ? type.u1_damping : random.uniform(0, 1);
        if (!spinless) return;
        type.u_axis.reset();
        type.cylinder = {2, {0, 0, 0.2}, Vector3(0.05, 0.05, 0.02).asDiagonal()};
        type.piston = {1, {0, 0, -0.2}, Vector3(0.03, 0.03, 0.01).asDiagonal()};
      } else {
        type.elbow_damping = random.uniform(0, 1);
        type.platform_damping = random.uniform(0, 1);
        type.rod_body.inertia(0, 0) += spinless ? 0.01 : 0;
      }
    };
    std::visit(add, leg.type);
  }
  return spec;
}

Vector6 random_rate(const Platform& platform, Random& random) {
  Vector6 rate = Vector6::Zero();
  for (const int k : platform.freedoms()) rate[k] = random.uniform(-2, 2);
  return rate;
}

class BothRoutes : public ::testing::TestWithParam<Family> {
 protected:
  Platform design(bool spinless) {
    return Platform(
        with_losses(with_masses(random_spec(GetParam(), random_), random_), spinless, random_));
  }

  Random random_{7};
};

TEST_P(BothRoutes, AgreeOnJointsForcesAndMass) {
  for (const bool spinless : {false, true}) {
    const Platform platform = design(spinless);
    const PlatformDynamics fast(platform);
    MechanismSolver general(to_mechanism(platform));
    const Mobility& mobility = general.mechanism().mobility();
    EXPECT_EQ(mobility.freedoms, std::ssize(platform.freedoms()));
    EXPECT_EQ(mobility.redundant_drives, platform.joint_count() - mobility.freedoms);

    for (int sample = 0; sample < 10; ++sample) {
      const Pose pose = random_pose(platform, random_);
      const Vector6 velocity = random_rate(platform, random_),
                    acceleration = random_rate(platform, random_);
      const Vector6 wrench = 10 * random_rate(platform, random_);
      const ForceResult expected = fast.inverse(pose, velocity, acceleration, wrench);
      const ForceResult found = general.inverse_dynamics(pose, velocity, acceleration, wrench);
      ASSERT_EQ(expected.status, Status::ok);
      ASSERT_EQ(found.status, Status::ok);
      EXPECT_LT((found.q - expected.q).norm(), 1e-10);
      EXPECT_LT((found.qdd - expected.qdd).norm(), 1e-9 * expected.qdd.norm());
      EXPECT_LT((found.tau - expected.tau).norm(), 1e-9 * expected.tau.norm());
      EXPECT_LT((general.task_mass_matrix() - fast.mass_matrix(pose)).norm(), 1e-8);

      general.reset();
      const ForceResult from_joints =
          general.inverse_dynamics(expected.q, expected.qd, expected.qdd, wrench);
      EXPECT_LT((from_joints.tau - expected.tau).norm(), 1e-9 * expected.tau.norm());
      EXPECT_LT(pose_error(general.pose(), pose), 1e-10);
    }
  }
}

TEST_P(BothRoutes, ForwardDynamicsOfOneUndoesInverseDynamicsOfTheOther) {
  const Platform platform = design(false);
  const Pose pose = random_pose(platform, random_);
  const Vector6 velocity = random_rate(platform, random_),
                acceleration = random_rate(platform, random_);
  Simulator simulator(to_mechanism(platform));
  ASSERT_EQ(simulator.start(pose, velocity).status, Status::ok);
  const MotionState state =
      simulator.state({PlatformDynamics(platform).inverse(pose, velocity, acceleration).tau});
  EXPECT_LT((state.acceleration - acceleration).norm(), 1e-8);
}

TEST_P(BothRoutes, AgreeOnTheForcesInTheLegsJoints) {
  const Platform platform = design(false);
  const Pose pose = random_pose(platform, random_);
  const Vector6 velocity = random_rate(platform, random_),
                acceleration = random_rate(platform, random_);
  MechanismSolver general(to_mechanism(platform));
  ASSERT_EQ(general.inverse_dynamics(pose, velocity, acceleration).status, Status::ok);
  const Reactions found = general.reactions();
  const ReactionResult expected =
      PlatformDynamics(platform).reactions(pose, velocity, acceleration);
  const int held = platform.spec().motion == Motion::planar ? 2 : 3;  // The rest is indeterminate.
  for (int leg = 0; leg < platform.joint_count(); ++leg) {
    EXPECT_LT((found.loops[leg].head(held) + expected.legs[leg].platform_force.head(held)).norm(),
              1e-7);
  }
}

INSTANTIATE_TEST_SUITE_P(, BothRoutes, ::testing::ValuesIn(families),
                         ::testing::PrintToStringParamName());

TEST(ToMechanism, CablesOnlyPullByEitherRoute) {
  Random random(2);
  PlatformSpec spec = random_spec(Family::cable, random);
  spec.bodies = {{10, Vector3::Zero(), 0.1 * Matrix3::Identity()}};
  for (Leg& leg : spec.legs) {
    leg.sign = 1;
    leg.force = {-500, -12};
  }
  const Platform platform(spec);
  const Vector6 still = Vector6::Zero(), sideways{25, 0, 0, 0, 0, 0}, upwards{0, 0, 200, 0, 0, 0};
  MechanismSolver general(to_mechanism(platform));
  const ForceResult found = general.inverse_dynamics(*spec.home, still, still, sideways);
  ASSERT_EQ(found.status, Status::ok);
  EXPECT_NEAR(found.tau.maxCoeff(), -12, 1e-9);
  EXPECT_LT((found.tau - PlatformDynamics(platform).inverse(*spec.home, still, still, sideways).tau)
                .norm(),
            1e-8);
  EXPECT_EQ(general.inverse_dynamics(*spec.home, still, still, upwards).status,
            Status::unreachable);
}

}  // namespace
}  // namespace strutwork::test
