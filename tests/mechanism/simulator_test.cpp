#include <strutwork/mechanism/simulator.hpp>
#include <strutwork/mechanism/solver.hpp>

#include "mechanism/linkages.hpp"
#include "support/allocations.hpp"
#include "support/expect.hpp"

namespace strutwork::test {
namespace {

TEST(Simulator, ForwardDynamicsUndoesInverseDynamics) {
  MechanismSpec spatial = spatial_four_bar(LoopType::weld, 0.05);
  spatial.tree.links[1].joint.friction = 0.4;
  for (const MechanismSpec& spec : {FourBar().spec(), five_bar(), spatial}) {
    const Mechanism mechanism(spec);
    const int count = mechanism.joint_count();
    const JointVector q = values({2, 1}).head(count), qd = values({1.5, -2}).head(count);
    const JointVector qdd = values({-3, 4}).head(count);
    const Vector6 wrench{1, 2, 3, 0.1, 0.2, 0.3};
    const ForceResult needed = MechanismSolver(mechanism).inverse_dynamics(q, qd, qdd, wrench);
    ASSERT_EQ(needed.status, Status::ok);
    Simulator simulator(mechanism);
    ASSERT_EQ(simulator.start(q, qd).status, Status::ok);
    EXPECT_LT((simulator.state({needed.tau, wrench}).qdd - qdd).norm(), 1e-9);
  }
}

/// Driven at its rocker, the crank takes it through dead points, so the coordinates must change.
TEST(Simulator, KeepsEnergyAndClosedLoopsThroughDeadPoints) {
  MechanismSpec planar = FourBar().spec();
  planar.driven = {FourBar::rocker_link};
  for (const MechanismSpec& spec : {planar, spatial_four_bar(LoopType::weld, 0.05)}) {
    Simulator simulator{Mechanism(spec)};
    ASSERT_EQ(simulator.start(values({1.6}), values({5})).status, Status::ok);
    const double energy = simulator.energy(), crank = simulator.configuration().q[0];
    const Load none{values({0})};
    for (int i = 0; i < 10; ++i) {
      const MotionState state = simulator.advance(0.15, none, none);
      ASSERT_EQ(state.status, Status::ok);
      EXPECT_LT(state.residual, 1e-10);
    }
    EXPECT_NEAR(simulator.energy(), energy, 1e-6);
    EXPECT_GT(std::abs(simulator.configuration().q[0] - crank), 3);
  }
}

MechanismSpec flywheel(double friction) {
  MechanismSpec spec{.driven = {1}};
  add_hinge(spec, 0, Vector3::Zero(), Vector3::UnitZ(), bar(6, 1));  // 2 kg·m².
  spec.tree.links[1].joint.friction = friction;
  return spec;
}

TEST(Simulator, RampsTheLoadEvenly) {
  Simulator simulator{Mechanism(flywheel(0))};
  const MotionState state = simulator.advance(2, {values({0})}, {values({12})});
  EXPECT_NEAR(state.q[0], 4, 1e-12);
  EXPECT_NEAR(state.qd[0], 6, 1e-12);
  EXPECT_NEAR(state.qdd[0], 6, 1e-12);
}

TEST(Simulator, CoulombFrictionStopsAJointAndHoldsIt) {
  Simulator simulator{Mechanism(flywheel(5))};
  simulator.start(values({0}), values({1}));
  const Load push{values({1})};
  EXPECT_NEAR(simulator.advance(0.25, push, push).qd[0], 0.5, 1e-12);
  const MotionState stuck = simulator.advance(0.75, push, push);
  EXPECT_NEAR(stuck.q[0], 0.25, 1e-7);
  EXPECT_NEAR(stuck.qd[0], 0, 1e-8);
}

TEST(Simulator, RefusesBadLoadsAndMasslessFreedoms) {
  MechanismSpec spec = flywheel(0);
  Simulator simulator{Mechanism(spec)};
  EXPECT_EQ(simulator.state({values({not_a_number})}).status, Status::bad_input);
  EXPECT_EQ(simulator.advance(-1, {values({0})}, {values({0})}).status, Status::bad_input);
  spec.tree.links[1].body = {};
  EXPECT_EQ(Simulator(Mechanism(spec)).state({values({1})}).status, Status::singular);
}

TEST(Simulator, AdvancingAllocatesNothing) {
  MechanismSpec spec = spatial_four_bar(LoopType::point);
  spec.tree.links[2].joint.friction = 0.1;
  Simulator simulator{Mechanism(spec)};
  const Load load{values({2})};
  Status status = Status::bad_input;
  EXPECT_EQ(count_allocations([&] { status = simulator.advance(0.3, load, load).status; }), 0);
  EXPECT_EQ(status, Status::ok);
}

}  // namespace
}  // namespace strutwork::test
