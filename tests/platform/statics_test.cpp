// Platform forces that can be worked out by hand, and their statuses.
#include <strutwork/core/error.hpp>
#include <strutwork/platform/dynamics.hpp>

#include "core/scalar.hpp"
#include "support/expect.hpp"
#include "support/masses.hpp"

namespace strutwork::test {
namespace {

PlatformSpec loaded_hexapod() {
  PlatformSpec spec = tran_vu_spec();
  spec.bodies = {{.mass = 100}};
  return spec;
}

TEST(HexapodStatics, SixLegsShareAWeight) {
  const Platform platform(loaded_hexapod());
  const ForceResult result = PlatformDynamics(platform).inverse(platform.spec().home.value());
  for (int i = 0; i < 6; ++i) EXPECT_NEAR(result.tau[i], 981.0 / 6 * result.q[i] / 1.3785, 1e-10);
}

TEST(HexapodStatics, NoHugeForceIsOkNearASingularity) {
  PlatformSpec spec = loaded_hexapod();
  for (Leg& leg : spec.legs) leg.range = {};
  const PlatformDynamics dynamics{Platform(spec)};
  const auto turned = [&](double gap) {
    return dynamics.inverse(displaced(spec.home.value(), Vector6::Unit(5) * (pi / 2 - gap)));
  };
  EXPECT_EQ(turned(0.02).status, Status::ok);
  for (const double gap : {1e-4, 1e-8, 0.0, -1e-6}) {
    EXPECT_EQ(turned(gap).status, Status::singular);
    EXPECT_TRUE(turned(gap).tau.hasNaN());
  }
}

TEST(HexapodStatics, EachLimitGivesOutOfRange) {
  const auto status = [](const std::function<void(Leg&)>& limit) {
    PlatformSpec spec = loaded_hexapod();
    limit(spec.legs[4]);
    const ForceResult result =
        PlatformDynamics(Platform(spec)).inverse(spec.home.value(), Vector6::Unit(2));
    EXPECT_TRUE(result.tau.allFinite());
    return result.status;
  };
  EXPECT_EQ(status([](Leg& leg) { leg.force = {0, 200}; }), Status::ok);
  EXPECT_EQ(status([](Leg& leg) { leg.force = {0, 100}; }), Status::out_of_range);
  EXPECT_EQ(status([](Leg& leg) { leg.speed = 0.5; }), Status::out_of_range);
  EXPECT_EQ(status([](Leg& leg) { leg.range.upper = 1.4; }), Status::out_of_range);
}

TEST(HexapodDynamics, AMasslessPlatformHasNoAcceleration) {
  const PlatformSpec spec = tran_vu_spec();
  const PlatformDynamics dynamics{Platform(spec)};
  EXPECT_EQ(dynamics.forward(spec.home.value(), Vector6::Zero(), JointVector::Ones(6)).status,
            Status::singular);
}

TEST(HexapodDynamics, AStrutWithNoUAxisMustBeRound) {
  PlatformSpec spec = loaded_hexapod();
  Strut strut{.cylinder = {3, {0, 0, 0.4}, Vector3(0.2, 0.2, 0).asDiagonal()}};
  const Vector6 velocity(0.3, -0.2, 0.1, 0.5, 0.4, -0.6);
  const auto forces = [&] {
    spec.legs[0].type = strut;
    return PlatformDynamics(Platform(spec)).inverse(spec.home.value(), velocity, velocity).tau;
  };
  const JointVector without = forces();
  strut.u_axis = Vector3::UnitY();  // A slender body does not mind how it spins.
  EXPECT_LT((forces() - without).norm(), 1e-10);
  strut.u_axis.reset();
  strut.cylinder.com.x() = 0.01;
  EXPECT_THROW(forces(), PartError);
}

/// A 10 kg point at the origin, on cables that pull along ±x, ±y and up.
PlatformSpec hanging_point() {
  PlatformSpec spec{.motion = Motion::translation, .home = Pose(), .bodies = {{.mass = 10}}};
  for (const Vector3& base : {Vector3(1, 0, 0), Vector3(-1, 0, 0), Vector3(0, 1, 0),
                              Vector3(0, -1, 0), Vector3(0, 0, 1)}) {
    spec.legs.push_back({.type = Strut(), .base = base, .force = {-200, -5}});
  }
  return spec;
}

TEST(RedundantLegs, CablesOnlyPull) {
  const PlatformDynamics dynamics{Platform(hanging_point())};
  const Vector6 zero = Vector6::Zero();
  const ForceResult pushed = dynamics.inverse(Pose(), zero, zero, Vector6::Unit(0) * 30);
  ASSERT_EQ(pushed.status, Status::ok);
  EXPECT_LT((pushed.tau - Eigen::Vector<double, 5>(-5, -35, -5, -5, -98.1)).norm(), 1e-10);

  const ForceResult too_fast = dynamics.inverse(Pose(), zero, Vector6::Unit(2) * -12);
  EXPECT_EQ(too_fast.status, Status::unreachable);
  EXPECT_TRUE(too_fast.tau.hasNaN());
}

TEST(RedundantLegs, CranksShareTorqueByLeastNorm) {
  Random random(3);
  PlatformSpec spec = with_masses(random_spec(Family::delta, random), random);
  spec.legs.push_back(with_masses(random_spec(Family::delta, random), random).legs[0]);
  const Platform platform(spec);
  const Pose pose = random_pose(platform, random);
  // The least norm lies in the span of the Jacobian's columns.
  const Eigen::Matrix<double, 4, 3> jacobian = platform.jacobian(pose).leftCols<3>();
  const Eigen::Vector4d tau = PlatformDynamics(platform).inverse(pose).tau;
  const Vector3 weights = (jacobian.transpose() * jacobian).inverse() * jacobian.transpose() * tau;
  EXPECT_LT((jacobian * weights - tau).norm(), 1e-10 * tau.norm());
}

}  // namespace
}  // namespace strutwork::test
