#include <strutwork/core/error.hpp>
#include <strutwork/learn/mlp.hpp>

#include "learn/samples.hpp"
#include "support/allocations.hpp"
#include "support/arms.hpp"
#include "support/expect.hpp"

namespace strutwork {
namespace {

constexpr Task position_only{Aim::none};

/// The three-link arm, with a shoulder that can take both elbows nearly everywhere.
const Trained<MlpNetwork>& elbow_mlp() {
  static const Trained<MlpNetwork> trained = [] {
    DhSpec rows = test::three_link().dh().value();
    rows.rows[1].joint.range = {-1.5, 1.5};
    return train_mlp(Arm(rows), {{}, MlpPreset::branches, position_only, 150});
  }();
  return trained;
}

TEST(Mlp, LearnsAndReturnsBothElbows) {
  const MlpNetwork& network = elbow_mlp().network;
  EXPECT_LT(elbow_mlp().unseen.raw_position.mean, 0.02);
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const Vector3 q(random.uniform(-1.4, 1.4), random.uniform(-0.8, 0), random.uniform(0.5, 1.3));
    const Vector3 other_elbow(q[0], q[1] + q[2], -q[2]);  // The two links are equal.
    JointResult solutions[max_heads];
    ASSERT_EQ(network.ik_all(network.arm().fk(q).pose, solutions, {position_only}), 2);
    const int up = solutions[0].q[2] > 0 ? 0 : 1;
    EXPECT_LT((solutions[up].q - q).norm() + (solutions[1 - up].q - other_elbow).norm(), 1e-7);
  }
}

TEST(Mlp, ProposalsAreTheFormulaOfItsSpec) {
  const MlpNetwork& network = elbow_mlp().network;
  const Pose target{{0.5, 0.2, 0.4}};
  std::vector<double> values{0.5, 0.2, 0.4};
  for (const Layer& layer : network.spec().layers) {
    std::vector<double> next(layer.bias.begin(), layer.bias.end());
    for (int j = 0; j < layer.outputs; ++j) {
      for (int i = 0; i < layer.inputs; ++i)
        next[j] += values[i] * layer.weights[i * layer.outputs + j];
      if (&layer != &network.spec().layers.back()) next[j] /= 1 + std::exp(-next[j]);
    }
    values = next;
  }
  std::vector<double> proposed(network.heads() * 3);
  network.propose(target, proposed);
  EXPECT_THAT(proposed, testing::Pointwise(testing::DoubleNear(1e-4), values));
}

TEST(Mlp, RawAnswerIsOkOnlyWithinItsTolerance) {
  const MlpNetwork& network = elbow_mlp().network;
  const Pose target{{0.6, 0.2, 0.4}};
  const IkResult strict = network.raw_ik(target, {position_only});
  EXPECT_EQ(strict.status, Status::no_convergence);
  const double miss = test::miss(network.arm(), strict.nearest_q, target, position_only);
  EXPECT_NEAR(strict.residual, miss, 1e-12);
  EXPECT_EQ(network.raw_ik(target, {position_only, 2 * miss}).status, Status::ok);
  EXPECT_EQ(network.raw_ik(target, {position_only, 0.99 * miss}).status, Status::no_convergence);
}

TEST(Mlp, FarTargetsGetTheExactSolversStatus) {
  const MlpNetwork& network = elbow_mlp().network;
  Random random(2);
  std::vector<Pose> targets{Pose::invalid(), {{1e60, 0, 0}}};
  while (targets.size() < 203) targets.push_back({random.in_cube(targets.size() < 20 ? 1e3 : 0.8)});
  std::vector<double> q(targets.size() * 3);
  std::vector<Outcome> outcomes(targets.size());
  network.ik(targets, q, outcomes, {position_only});
  for (std::size_t row = 0; row < targets.size(); ++row) {
    const IkResult single = network.ik(targets[row], {position_only});
    EXPECT_EQ(single.status, network.arm().ik(targets[row], {position_only}).status);
    EXPECT_EQ(single.status, outcomes[row].status);
    EXPECT_FALSE(network.raw_ik(targets[row], {position_only}).solved());
    if (!single.ok()) continue;
    EXPECT_EQ(single.q, Vector3(&q[row * 3]));
    EXPECT_LT(test::miss(network.arm(), single.q, targets[row], position_only), 1e-9);
    EXPECT_TRUE(test::within_limits(network.arm(), single.q));
  }
}

TEST(Mlp, ArticlesRecipeHasItsShapeAndLearns) {
  const auto [network, unseen, left_out] =
      train_mlp(test::three_link(), {{}, MlpPreset::article, {}, 2400});
  std::vector<int> widths;
  for (const Layer& layer : network.spec().layers) widths.push_back(layer.inputs);
  EXPECT_THAT(widths, testing::ElementsAre(6, 32, 64, 128, 32));
  EXPECT_EQ(network.heads(), 1);
  EXPECT_EQ(network.spec().record.samples, 2400);
  EXPECT_EQ(unseen.samples, 600);
  EXPECT_LT(unseen.raw_position.mean, 0.06);
  EXPECT_EQ(network.ik({{0.6, 0.2, 0.4}}, {position_only}).status, Status::bad_input);
  EXPECT_THROW(network.require_task(position_only), Error);
}

TEST(Mlp, SeedAloneDecidesTheNetworkOnAnyArmAndTask) {
  Random random(3);
  const Arm arm = test::random_arm(random, 5, true);
  const auto train = [&](std::uint64_t seed, int threads) {
    return train_mlp(arm, {{.seed = seed, .execution = {threads}}, {}, {Aim::direction}, 5})
        .network;
  };
  const MlpNetwork network = train(1, 1);
  EXPECT_EQ(network.spec().layers[1].weights, train(1, 3).spec().layers[1].weights);
  EXPECT_NE(network.spec().layers[1].weights, train(2, 1).spec().layers[1].weights);
  const Pose target = arm.fk(test::random_joints(arm, random)).pose;
  EXPECT_LT(test::miss(arm, network.ik(target, {{Aim::direction}}).q, target, {Aim::direction}),
            1e-8);
}

TEST(Mlp, SamplesOfASmallBoxAreInItAndOnSeveralBranches) {
  PoseBox box;
  box.lower << 0.4, 0.1, 0.3, 3.1, -0.05, 0;
  box.upper << 0.41, 0.11, 0.31, 3.2, 0.05, 0;
  Random random(4);
  const Pairs pairs = sample_arm(test::ur5(), box, 200, random);
  int elbows_up = 0;
  for (std::size_t row = 0; row < 200; ++row) {
    const Pose& pose = pairs.poses[row];
    EXPECT_LT((pose.position - Vector3(0.405, 0.105, 0.305)).cwiseAbs().maxCoeff(), 0.00501);
    EXPECT_LT((pose.orientation * Vector3::UnitZ()).z(), -0.99);
    EXPECT_LT(test::miss(test::ur5(), joints_of(pairs, row), pose), 1e-12);
    elbows_up += joints_of(pairs, row)[2] > 0 ? 1 : 0;
  }
  EXPECT_NEAR(elbows_up, 100, 50);
}

TEST(Mlp, RefusesAnotherArmAndMalformedLayers) {
  MlpSpec spec = elbow_mlp().network.spec();
  DhSpec rows = test::three_link().dh().value();
  EXPECT_NO_THROW(MlpNetwork(Arm(rows), spec));  // Its limits differ, but not its geometry.
  EXPECT_THROW(MlpNetwork(test::ur5(), spec), Error);
  rows.tool.position.z() = 1e-6;
  EXPECT_THROW(MlpNetwork(Arm(rows), spec), Error);
  spec.layers[1].weights.pop_back();
  EXPECT_THROW(MlpNetwork(test::three_link(), spec), Error);
}

TEST(Mlp, SolvingAllocatesNothing) {
  const MlpNetwork& network = elbow_mlp().network;
  const Pose targets[]{{{0.6, 0.2, 0.4}}, {{5, 0, 0}}};
  JointResult solutions[4];
  double q[6];
  Outcome outcomes[2];
  EXPECT_EQ(test::count_allocations([&] {
              for (const Pose& target : targets) {
                network.ik(target, {position_only});
                network.raw_ik(target, {position_only});
                network.ik_all(target, solutions, {position_only});
              }
              network.ik(targets, q, outcomes, {position_only}, {1});
            }),
            0);
}

}  // namespace
}  // namespace strutwork
