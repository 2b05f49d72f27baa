#include <strutwork/core/error.hpp>
#include <strutwork/mechanism/solver.hpp>

#include "core/random.hpp"
#include "mechanism/linkages.hpp"
#include "support/allocations.hpp"
#include "support/expect.hpp"

namespace strutwork::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const JointVector at_rest;

void expect_four_bar_matches(const MechanismSpec& spec, double tolerance) {
  MechanismSolver solver{Mechanism(spec)};
  for (double angle = -7; angle < 7; angle += 0.13) {
    const ForceResult result =
        solver.inverse_dynamics(values({angle}), values({3 + angle}), values({-5}));
    const FourBar::Solution exact = FourBar().solve(angle, 3 + angle, -5);
    ASSERT_EQ(result.status, Status::ok) << angle;
    EXPECT_NEAR(result.tau[0], exact.torque, 30 * tolerance) << angle;
    EXPECT_NEAR(solver.configuration().q[2], exact.rocker_angle, tolerance) << angle;
  }
}

TEST(FourBar, MatchesItsClosedFormThoughItsLoopIsRedundant) {
  for (const auto& [type, redundant] : {std::pair{LoopType::point, 1}, {LoopType::hinge, 3}}) {
    const Mobility mobility = Mechanism(FourBar().spec(type)).mobility();
    EXPECT_EQ(mobility.freedoms, 1);
    EXPECT_EQ(mobility.redundant_equations, redundant);
    expect_four_bar_matches(FourBar().spec(type), 1e-11);
  }
}

TEST(FourBar, WorksInATiltedPlaneAndWithRoundedAxes) {
  MechanismSpec spec = FourBar().spec();
  const Pose tilt{{3, -2, 1}, from_rotation_vector({0.7, -1.1, 0.4})};
  for (const int link : {FourBar::crank_link, FourBar::rocker_link}) {
    spec.tree.links[link].joint.origin = tilt * spec.tree.links[link].joint.origin;
  }
  spec.gravity = tilt.orientation * spec.gravity;
  expect_four_bar_matches(spec, 1e-10);
  spec.tree.links[FourBar::coupler_link].joint.axis.x() = 1.5708 - pi / 2;
  expect_four_bar_matches(spec, 1e-4);
}

TEST(FourBar, AFixedJointEqualsNone) {
  MechanismSpec spec = FourBar().spec();
  const Pose mount{{0.3, 0.1, 0}, from_rotation_vector({0.2, 0.5, 1})};
  spec.tree.links[FourBar::coupler_link].body = bar(0.5, 0.7);
  spec.tree.links.push_back({"rest",
                             FourBar::coupler_link,
                             {.origin = mount},
                             transformed(bar(1.5, 0.7), mount.inverse())});
  expect_four_bar_matches(spec, 1e-11);
}

TEST(FourBar, StaticTorqueIsThePotentialsSlopeAndReactionsBalance) {
  MechanismSolver solver{Mechanism(FourBar().spec())};
  const auto energy = [&](double angle) { return solver.fk(values({angle})), solver.energy(); };
  const double slope = (energy(2 + 1e-5) - energy(2 - 1e-5)) / 2e-5;
  EXPECT_NEAR(solver.inverse_dynamics(values({2}), at_rest, at_rest).tau[0], slope, 1e-5);

  const Vector6 wrench{4, -7, 0, 0, 0, 0.5};
  const ForceResult held = solver.inverse_dynamics(values({2}), at_rest, at_rest, wrench);
  const Reactions reactions = solver.reactions();
  const Vector3 on_base = (reactions.joints[0] + reactions.joints[2]).head<3>();
  EXPECT_LT((on_base - Vector3(-4, 7 + 4.5 * 9.81, 0)).norm(), 1e-9);
  EXPECT_NEAR(reactions.joints[0][5], held.tau[0], 1e-9);
  // The coupler's moments about its first pin: the loop's force against its weight.
  const double b = FourBar().solve(2, 0, 0).coupler_angle;
  const Vector6& pin = reactions.loops[0];
  EXPECT_NEAR(pin[1] * std::cos(b) - pin[0] * std::sin(b), 9.81 * std::cos(b), 1e-9);
}

TEST(FourBar, StopsAtADeadPointAndThenCarriesOn) {
  MechanismSpec spec = FourBar().spec();
  spec.driven = {FourBar::rocker_link};
  MechanismSolver solver{Mechanism(spec)};
  const double dead = pi - std::acos((0.36 + 0.25 - 0.81) / 0.6);
  EXPECT_EQ(solver.inverse_dynamics(values({dead + 1e-3}), at_rest, at_rest).status, Status::ok);
  const std::vector<double> kept = solver.configuration().q;
  const ForceResult near = solver.inverse_dynamics(values({dead + 1e-10}), at_rest, at_rest);
  EXPECT_EQ(near.status, Status::singular);
  EXPECT_TRUE(std::isnan(near.tau[0]));
  EXPECT_EQ(solver.fk(values({dead - 0.1})).status, Status::unreachable);
  EXPECT_EQ(solver.fk(values({not_a_number})).status, Status::bad_input);
  EXPECT_EQ(solver.fk(values({1, 2})).status, Status::bad_input);
  EXPECT_EQ(solver.configuration().q, kept);
  ASSERT_EQ(solver.fk(values({FourBar().solve(1.5, 0, 0).rocker_angle})).status, Status::ok);
  EXPECT_NEAR(solver.configuration().q[0], 1.5, 1e-10);
}

TEST(FourBar, AParallelogramAssemblesFromFlatAndPassesThroughIt) {
  MechanismSpec spec = FourBar{0.2, 0.6, 0.2, 0.6}.spec();
  spec.home.clear();
  EXPECT_EQ(Mechanism(spec).mobility().freedoms, 1);

  spec.home = {0, 1, -1, 1};
  MechanismSolver solver{Mechanism(spec)};
  for (double angle = 1; angle > -8; angle -= 0.07) {
    ASSERT_EQ(solver.fk(values({angle})).status, Status::ok) << angle;
    EXPECT_NEAR(solver.configuration().q[2], angle, 1e-9);
  }
}

TEST(FourBar, AWholePoseFindsTheCrankOrIsRefused) {
  MechanismSpec spec = FourBar().spec();
  spec.task = {FourBar::coupler_link, {{0.3, 0.2, 0}}};
  MechanismSolver forward{Mechanism(spec)}, back = forward;
  for (double angle = -2; angle < 4; angle += 0.25) {
    Pose pose = forward.fk(values({angle})).pose;
    back.reset();
    const JointResult found = back.ik(pose);
    ASSERT_EQ(found.status, Status::ok) << angle;
    EXPECT_NEAR(nearest_turn(found.q[0], angle), angle, 1e-9);
    pose.position.z() = 0.01;
    EXPECT_EQ(back.ik(pose).status, Status::unreachable);
  }
}

TEST(Mechanism, NamesTheLoopThatCannotClose) {
  EXPECT_THAT(
      [] {
        Mechanism(FourBar{0.2, 0.7, 0.5, 2}.spec());
      },
      ThrowsMessage<Error>(HasSubstr("loop \"pin\" stays open by 0.6 m")));
}

TEST(Mechanism, ReportsUnderAndOverActuation) {
  MechanismSpec spec = five_bar();
  spec.driven = {1};
  MechanismSolver loose{Mechanism(spec)};
  EXPECT_EQ(loose.mechanism().mobility().undriven, 1);
  EXPECT_EQ(loose.fk(values({2})).status, Status::singular);
  EXPECT_EQ(loose.inverse_dynamics(Pose{{0, 0.5, 0}}).status, Status::singular);

  spec.driven = {1, 3, 2};
  MechanismSolver tight{Mechanism(spec)};
  EXPECT_EQ(tight.mechanism().mobility().redundant_drives, 1);
  JointVector q = tight.ik({{0.1, 0.45, 0}}).q;
  tight.reset();
  EXPECT_LT((tight.fk(q).pose.position - Vector3(0.1, 0.45, 0)).norm(), 1e-10);
  q[2] += 0.01;
  EXPECT_EQ(tight.fk(q).status, Status::inconsistent);
}

TEST(FiveBar, KeepsItsElbowsAcrossTheWorkspace) {
  MechanismSolver solver{Mechanism(five_bar())};
  Random random(3);
  for (int i = 0; i < 200; ++i) {
    const Vector3 point(random.uniform(-0.8, 0.8), random.uniform(-0.8, 0.8), 0);
    const double left = (point + Vector3(0.1, 0, 0)).norm(),
                 right = (point - Vector3(0.1, 0, 0)).norm();
    const bool reachable = std::max(left, right) < 0.7 && std::min(left, right) > 0.1;
    solver.reset();
    ASSERT_EQ(solver.ik({point}).status, reachable ? Status::ok : Status::unreachable) << point;
    if (!reachable) continue;
    EXPECT_NEAR(solver.configuration().q[1], -std::acos((left * left - 0.25) / 0.24), 1e-9);
    EXPECT_NEAR(solver.configuration().q[3], std::acos((right * right - 0.25) / 0.24), 1e-9);
  }
}

TEST(FiveBar, IsSingularWhereItsForearmsLineUp) {
  MechanismSpec spec = five_bar();
  spec.tree.links[1].joint.origin.position.x() = -0.2;
  spec.tree.links[3].joint.origin.position.x() = 0.2;
  MechanismSolver solver{Mechanism(spec)};
  const double height = std::sqrt(0.09 - 0.04);
  EXPECT_EQ(solver.inverse_dynamics(Pose{{0, height + 1e-2, 0}}).status, Status::ok);
  EXPECT_EQ(solver.inverse_dynamics(Pose{{0, height + 1e-6, 0}}).status, Status::singular);
  EXPECT_EQ(solver.ik({{0, height + 1e-6, 0}}).status, Status::ok);
}

TEST(FiveBar, MassMatricesGiveTheKineticEnergy) {
  MechanismSolver solver{Mechanism(five_bar())};
  const Vector6 velocity{0.3, -0.5, 0, 0, 0, 0};
  ASSERT_EQ(solver.ik({{0.15, 0.4, 0}}).status, Status::ok);
  const double potential = solver.energy();
  const JointVector qd = solver.joint_rates(velocity).qd;
  const double kinetic = solver.energy() - potential;
  EXPECT_NEAR(velocity.dot(solver.task_mass_matrix() * velocity) / 2, kinetic, 1e-10);
  EXPECT_NEAR(qd.dot(solver.joint_mass_matrix() * qd) / 2, kinetic, 1e-10);
  EXPECT_LT((solver.pose_rates(qd, at_rest).velocity - velocity).head<3>().norm(), 1e-12);
}

TEST(Mechanism, TwoAnglesLeaveTheThirdFree) {
  MechanismSpec spec{.driven = {1, 2}, .task = LinkFrame{2}, .freedoms = {3, 4}};
  add_hinge(spec, add_hinge(spec, 0, Vector3::Zero(), Vector3::UnitX()), {0, 0, 1},
            Vector3::UnitY());
  MechanismSolver solver{Mechanism(spec)};
  Pose pose = solver.fk(values({0.6, -0.8})).pose;
  pose.orientation = from_rotation_vector({0, 0, 2}) * pose.orientation;
  solver.reset();
  EXPECT_LT((solver.ik(pose).q - values({0.6, -0.8})).norm(), 1e-10);
}

TEST(Mechanism, AMimicJointLoadsItsLeader) {
  MechanismSpec spec{.driven = {1}, .gravity = {0, -10, 0}};
  add_hinge(spec, 0, Vector3::Zero(), Vector3::UnitZ(), bar(3, 1));
  add_hinge(spec, 0, {2, 0, 0}, Vector3::UnitZ(), bar(6, 1));
  spec.tree.links[2].joint.mimic = Mimic{1, -0.5, 0.2};
  MechanismSolver solver{Mechanism(spec)};
  EXPECT_NEAR(solver.inverse_dynamics(values({9}), values({1}), values({2})).tau[0],
              2 * (1 + 2 * 0.25) + 15 * std::cos(9) - 15 * std::cos(0.2 - 4.5), 1e-12);
}

/// Drives the first joint along a smooth path, and compares work with energy and losses.
void expect_energy_balance(const MechanismSpec& spec, double tolerance) {
  MechanismSolver solver{Mechanism(spec)};
  constexpr int steps = 1000;
  constexpr double h = 1.0 / steps;
  double work = 0, first_energy = 0;
  for (int i = 0; i <= steps; ++i) {
    const double t = i * h;
    solver.anticipate(h);
    const ForceResult result =
        solver.inverse_dynamics(values({t + 3 * t * t}), values({1 + 6 * t}), values({6}));
    ASSERT_EQ(result.status, Status::ok) << t;
    const double simpson = i == 0 || i == steps ? 1 : 2 + 2 * (i % 2);
    work += simpson * h / 3 * (result.tau.dot(result.qd) - solver.dissipation());
    if (i == 0) first_energy = solver.energy();
  }
  EXPECT_NEAR(work, solver.energy() - first_energy, tolerance);
}

TEST(Mechanism, WorkIsEnergyPlusLossesWithAnIdleRod) {
  for (const LoopType type : {LoopType::point, LoopType::weld}) {
    MechanismSpec spec = spatial_four_bar(type);
    const Mobility mobility = Mechanism(spec).mobility();
    EXPECT_EQ(mobility.freedoms, 2);
    EXPECT_EQ(mobility.idle, 1);
    EXPECT_EQ(mobility.undriven, 0);
    spec.tree.links[1].joint.friction = 0.3;
    spec.tree.links[1].joint.rotor_inertia = 0.02;
    spec.tree.links[2].joint.damping = 0.2;
    spec.dampers = {{5, 2, 0.1}};
    expect_energy_balance(spec, 1e-8);
    expect_energy_balance(spatial_four_bar(type, 0.05), 1e-5);
  }
}

TEST(Mechanism, AnticipationSavesIterationsAndChangesNoAnswer) {
  MechanismSolver told{Mechanism(FourBar().spec())}, untold = told;
  for (int i = 0; i < 500; ++i) {
    told.anticipate(i == 300 ? 0.7 : 1e-3);
    const JointVector q = values({2e-3 * i}), qd = values({2});
    const ForceResult quick = told.inverse_dynamics(q, qd, at_rest);
    EXPECT_NEAR(quick.tau[0], untold.inverse_dynamics(q, qd, at_rest).tau[0], 1e-9);
    EXPECT_TRUE(quick.iterations == 1 || i < 2 || i == 300 || i == 301) << i;
  }
}

TEST(Mechanism, SolvingAllocatesNothing) {
  for (MechanismSpec spec : {FourBar().spec(), spatial_four_bar(LoopType::weld)}) {
    spec.task = {1, {{0.1, 0, 0}}};
    MechanismSolver solver{Mechanism(spec)};
    int solved = 0;
    const auto work = [&] {
      for (double angle = 0; angle < 7; angle += 0.5) {
        const Pose pose = solver.fk(values({angle})).pose;
        const PoseRates rates = solver.pose_rates(values({1}), at_rest);
        solver.reset();
        solver.ik({{9, 9, 9}});
        solved += solver.inverse_dynamics(pose, rates.velocity, rates.acceleration).ok();
      }
    };
    EXPECT_EQ(count_allocations(work), 0);
    EXPECT_EQ(solved, 14);
  }
}

TEST(Mechanism, BatchesDoNotDependOnTheThreads) {
  MechanismSolver solver{Mechanism(spatial_four_bar(LoopType::point, 0.05))};
  const auto forces = [&](int threads) {
    std::vector<double> tau(600);
    const auto solve = [&](MechanismSolver& own, std::size_t i) {
      tau[i] = own.inverse_dynamics(values({0.01 * i}), at_rest, at_rest).tau[0];
    };
    solver.for_each(tau.size(), false, solve, {threads});
    return tau;
  };
  EXPECT_EQ(forces(1), forces(3));
}

}  // namespace
}  // namespace strutwork::test
