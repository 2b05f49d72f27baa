// Platform dynamics against conservation laws, with energy and momentum found from positions alone.
#include <strutwork/core/error.hpp>
#include <strutwork/platform/dynamics.hpp>

#include "core/scalar.hpp"
#include "support/allocations.hpp"
#include "support/expect.hpp"
#include "support/masses.hpp"

namespace strutwork::test {
namespace {

Vector6 random_free_vector(const Platform& platform, Random& random) {
  Vector6 rate = Vector6::Zero();
  for (const int k : platform.freedoms()) rate[k] = random.uniform(-1, 1);
  return rate;
}

/// The derivative at 0, by five points.
template <class Function>
auto slope_of(const Function& f) -> decltype(f(0.0)) {
  constexpr double h = 5e-4;
  return (8 * (f(h) - f(-h)) - (f(2 * h) - f(-2 * h))) / (12 * h);
}

struct PlacedBody {
  Body body;
  Pose frame;
};

Pose frame_from(const Vector3& origin, const Vector3& x, const Vector3& z) {
  Matrix3 axes;
  axes << x.normalized(), z.cross(x).normalized(), z.normalized();
  return {origin, Quaternion(axes)};
}

/// Every body of a machine. Rods in space are slender, so any spin serves for them.
std::vector<PlacedBody> place_bodies(const Platform& platform, const Pose& pose) {
  const PlatformSpec& spec = platform.spec();
  std::vector<PlacedBody> bodies;
  for (const Body& body : spec.bodies) {
    bodies.push_back({body, {pose * Vector3(-spec.pivot) + spec.pivot, pose.orientation}});
  }
  const JointVector q = platform.ik(pose).q;
  for (int i = 0; i < platform.joint_count(); ++i) {
    const LegPoints at = platform.leg_points(pose, i, q[i]);
    const Vector3 line = (at.platform - at.anchor).normalized();
    const auto rod_frame = [&](const Vector3& planar_z) {
      return frame_from(at.anchor, line,
                        spec.motion == Motion::planar ? planar_z : line.cross(Vector3::UnitX()));
    };
    if (const auto* strut = std::get_if<Strut>(&spec.legs[i].type)) {
      const Vector3 x = line.cross(strut->u_axis.value()).cross(line);
      bodies.push_back({strut->cylinder, frame_from(at.base, x, line)});
      bodies.push_back({strut->piston, frame_from(at.platform, x, line)});
    } else if (const auto* crank = std::get_if<Crank>(&spec.legs[i].type)) {
      Body turning = crank->crank_body;
      turning.inertia(2, 2) += crank->rotor_inertia;
      bodies.push_back({turning, frame_from(at.base, at.anchor - at.base, crank->axis)});
      bodies.push_back({crank->rod_body, rod_frame(crank->axis)});
    } else {
      const auto& slider = std::get<Slider>(spec.legs[i].type);
      bodies.push_back({slider.carriage, {at.anchor}});
      bodies.push_back({slider.rod_body, rod_frame(Vector3::UnitZ())});
    }
  }
  return bodies;
}

struct Totals {
  double energy = 0;
  Vector3 momentum = Vector3::Zero();
  double mass = 0;
};

Totals totals(const Platform& platform, const Pose& pose, const Vector6& velocity) {
  const std::vector<PlacedBody> now = place_bodies(platform, pose);
  const Vector rates = slope_of([&](double t) {
    const std::vector<PlacedBody> moved = place_bodies(platform, displaced(pose, velocity * t));
    Vector change(6 * now.size());
    for (std::size_t i = 0; i < now.size(); ++i) {
      const Pose centre{now[i].body.com};
      change.segment<6>(6 * i) = difference(moved[i].frame * centre, now[i].frame * centre);
    }
    return change;
  });
  Totals sum;
  for (std::size_t i = 0; i < now.size(); ++i) {
    const auto& [body, frame] = now[i];
    const Vector3 speed = rates.segment<3>(6 * i);
    const Vector3 spin = frame.orientation.conjugate() * rates.segment<3>(6 * i + 3);
    sum.energy += (body.mass * speed.squaredNorm() + spin.dot(body.inertia * spin)) / 2 -
                  body.mass * platform.spec().gravity.dot(frame * body.com);
    sum.momentum += body.mass * speed;
    sum.mass += body.mass;
  }
  return sum;
}

class Dynamics : public testing::TestWithParam<Family> {
 protected:
  Random random{7};
  PlatformSpec spec = with_masses(random_spec(GetParam(), random), random);
  Platform platform{spec};
  Pose pose = random_pose(platform, random);
  Vector6 velocity = random_free_vector(platform, random) * 0.5;
  Vector6 acceleration = random_free_vector(platform, random) * 3;
  Vector6 wrench = random_free_vector(platform, random) * 20;

  Totals totals_at(double t) const {
    // The path's spin differs from velocity + acceleration·t only by terms in t².
    return totals(platform, displaced(pose, velocity * t + acceleration * (t * t / 2)),
                  velocity + acceleration * t);
  }
};

INSTANTIATE_TEST_SUITE_P(Families, Dynamics, testing::ValuesIn(families),
                         testing::PrintToStringParamName());

TEST_P(Dynamics, PowerIsEnergyGainedPlusLoss) {
  for (Leg& leg : spec.legs) {
    leg.damping = random.uniform(1, 5);
    leg.friction = random.uniform(1, 5);
  }
  const ForceResult result =
      PlatformDynamics(Platform(spec)).inverse(pose, velocity, acceleration, wrench);
  ASSERT_EQ(result.status, Status::ok);
  double loss = 0;
  for (int i = 0; i < platform.joint_count(); ++i) {
    loss += spec.legs[i].damping * square(result.qd[i]) + spec.legs[i].friction * abs(result.qd[i]);
  }
  const double gain = slope_of([&](double t) { return totals_at(t).energy; });
  EXPECT_NEAR(result.tau.dot(result.qd) + wrench.dot(velocity), gain + loss, 1e-6);

  const JointRates rates = platform.joint_rates(pose, velocity, acceleration);
  EXPECT_LT((result.q - platform.ik(pose).q).norm(), 1e-12);
  EXPECT_LT((result.qd - rates.qd).norm() + (result.qdd - rates.qdd).norm(), 1e-10);
}

TEST_P(Dynamics, StaticForcesAreThePotentialsGradient) {
  const JointVector tau = PlatformDynamics(platform).inverse(pose).tau;
  for (const int k : platform.freedoms()) {
    const double slope = slope_of([&](double s) {
      return totals(platform, displaced(pose, Vector6::Unit(k) * s), Vector6::Zero()).energy;
    });
    EXPECT_NEAR(platform.jacobian(pose).col(k).dot(tau), slope, 1e-7);
  }
}

TEST_P(Dynamics, TheMassMatrixGivesTheKineticEnergy) {
  const double kinetic =
      totals(platform, pose, velocity).energy - totals(platform, pose, Vector6::Zero()).energy;
  EXPECT_NEAR(velocity.dot(PlatformDynamics(platform).mass_matrix(pose) * velocity) / 2, kinetic,
              1e-8);
}

TEST_P(Dynamics, ForwardUndoesInverse) {
  const PlatformDynamics dynamics(platform);
  const JointVector tau = dynamics.inverse(pose, velocity, acceleration, wrench).tau;
  const PoseRates rates = dynamics.forward(pose, velocity, tau, wrench);
  ASSERT_EQ(rates.status, Status::ok);
  EXPECT_LT((rates.acceleration - acceleration).norm(), 1e-9);
}

TEST_P(Dynamics, TheBaseSuppliesTheChangeInMomentum) {
  const ReactionResult result =
      PlatformDynamics(platform).reactions(pose, velocity, acceleration, wrench);
  Vector3 force = wrench.head<3>() + totals_at(0).mass * spec.gravity;
  for (int i = 0; i < platform.joint_count(); ++i) force += result.legs[i].base_force;
  force -= slope_of([&](double t) { return totals_at(t).momentum; });
  if (spec.motion == Motion::planar) force.z() = 0;  // The plane bears this.
  EXPECT_LT(force.norm(), 1e-6);
}

TEST_P(Dynamics, JointsCarryOnlyWhatTheyCan) {
  const ReactionResult result =
      PlatformDynamics(platform).reactions(pose, velocity, acceleration, wrench);
  for (int i = 0; i < platform.joint_count(); ++i) {
    const Leg& leg = platform.spec().legs[i];
    const LegReaction& joints = result.legs[i];
    const LegPoints at = platform.leg_points(pose, i, result.q[i]);
    const double drive = result.tau[i] * leg.sign;
    if (const auto* strut = std::get_if<Strut>(&leg.type)) {
      const Vector3 line = (at.platform - at.base).normalized(), u = strut->u_axis.value();
      EXPECT_NEAR(joints.elbow_force.dot(line), drive, 1e-9);
      EXPECT_NEAR(joints.base_moment.dot(u), 0, 1e-9);
      EXPECT_NEAR(joints.base_moment.dot(line.cross(u)), 0, 1e-9);
    } else if (const auto* crank = std::get_if<Crank>(&leg.type)) {
      EXPECT_NEAR(joints.base_moment.dot(crank->axis),
                  drive - crank->rotor_inertia * result.qdd[i] * leg.sign, 1e-9);
    } else {
      EXPECT_NEAR(joints.base_force.dot(std::get<Slider>(leg.type).axis), drive, 1e-9);
    }
  }
}

TEST_P(Dynamics, ABatchMatchesSingleCalls) {
  constexpr std::size_t count = 21;
  const std::size_t n = platform.joint_count();
  std::vector<Pose> poses(count);
  for (Pose& each : poses) each = random_pose(platform, random);
  std::vector<Vector6> velocities(count, velocity), accelerations(count, acceleration);
  poses[3] = Pose::invalid();
  poses[9].position.x() = 1e7;
  velocities[12][0] = infinity;
  std::vector<Outcome> outcomes(count);
  std::vector<double> tau(count * n), qd(count * n);
  const PlatformDynamics dynamics(platform);
  dynamics.inverse({poses, velocities, accelerations},
                   {.outcomes = outcomes, .tau = tau, .qd = qd});
  for (std::size_t row = 0; row < count; ++row) {
    const ForceResult one = dynamics.inverse(poses[row], velocities[row], acceleration);
    ASSERT_EQ(outcomes[row].status, one.status) << row;
    EXPECT_EQ(one.ok(), row != 3 && row != 9 && row != 12);
    for (std::size_t i = 0; i < n; ++i) {
      EXPECT_THAT(tau[row * n + i], testing::NanSensitiveDoubleNear(one.tau[i], 1e-9));
      EXPECT_THAT(qd[row * n + i], testing::NanSensitiveDoubleNear(one.qd[i], 1e-11));
      EXPECT_EQ(std::isnan(one.tau[i]), !one.ok());
    }
  }
  tau.pop_back();
  EXPECT_THROW(dynamics.inverse({poses}, {outcomes, tau}), Error);
}

TEST_P(Dynamics, AllocatesNothing) {
  for (Leg& leg : spec.legs) leg.force = {-60, 60};
  const PlatformDynamics dynamics{Platform(spec)};
  const JointVector tau = JointVector::Ones(platform.joint_count());
  EXPECT_EQ(count_allocations([&] {
              dynamics.inverse(pose, velocity, acceleration, wrench);
              dynamics.reactions(pose, velocity, acceleration, wrench);
              dynamics.mass_matrix(pose);
              dynamics.forward(pose, velocity, tau, wrench);
            }),
            0);
}

}  // namespace
}  // namespace strutwork::test
