#include <strutwork/core/error.hpp>
#include <strutwork/learn/rbf.hpp>

#include "support/allocations.hpp"
#include "support/expect.hpp"
#include "support/platforms.hpp"

namespace strutwork {
namespace {

using test::pose_error;
using testing::HasSubstr;
using testing::ThrowsMessage;

const RbfNetwork& small_rbf() {
  static const RbfNetwork network = train_rbf(Platform(test::tran_vu_spec()), {{}, 120}).network;
  return network;
}

JointVector legs_at(const Platform& platform, double x, double turn) {
  return platform.ik({{x, 0.05, 1.4}, from_rotation_vector({0.02, turn, turn})}).q;
}

class RbfOfFamily : public testing::TestWithParam<test::Family> {};

TEST_P(RbfOfFamily, FindsThePoseThatMadeTheReadings) {
  Random random(3);
  const Platform platform(test::random_spec(GetParam(), random));
  const RbfNetwork network = train_rbf(platform, {{}, 56}).network;
  const RbfNetwork moved(platform.with_pivot({0.1, 0.2, 0}), network.spec());
  for (int trial = 0; trial < 30; ++trial) {
    const Pose pose = test::random_pose(platform, random, 0.6);
    const JointVector q = platform.ik(pose).q;
    const PoseResult looped = network.fk(q);
    EXPECT_EQ(looped.status, Status::ok);
    EXPECT_LT(pose_error(looped.pose, pose), 1e-6);
    EXPECT_LT(pose_error(moved.fk(q).pose, moved.platform().fk(q).pose), 1e-6);
    for (const FkMethod method : {FkMethod::newton, FkMethod::matrix}) {
      EXPECT_LT(pose_error(network.fk(q, method).pose, pose), 1e-9);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Families, RbfOfFamily, testing::ValuesIn(test::families));

TEST(Rbf, ForwardIsTheFormulaOfItsSpec) {
  const RbfSpec& spec = small_rbf().spec();
  const JointVector q = legs_at(small_rbf().platform(), 0.1, 0.05);
  const Vector u = spec.input_map.lazyProduct(q - spec.input_offset);
  Vector6 y = spec.linear.lazyProduct(u) + spec.bias;
  for (int k = 0; k < spec.centres.rows(); ++k) {
    y += spec.weights.col(k) * std::exp(-(u - spec.centres.row(k).transpose()).squaredNorm());
  }
  EXPECT_LT((small_rbf().forward(q) - y).norm(), 1e-7);
  EXPECT_LT(pose_error(small_rbf().propose(q), displaced(spec.origin, y)), 1e-7);
}

TEST(Rbf, RawPassIsOkOnlyWithinItsTolerance) {
  const RbfNetwork& network = small_rbf();
  const JointVector q = legs_at(network.platform(), 0.1, 0.05);
  const double miss = (network.platform().ik(network.propose(q)).q - q).cwiseAbs().maxCoeff();
  const PoseResult strict = network.fk(q, {.passes = 1, .tolerance = 0.99 * miss});
  EXPECT_EQ(strict.status, Status::no_convergence);
  EXPECT_DOUBLE_EQ(strict.residual, miss);
  const PoseResult loose = network.fk(q, {.passes = 1, .tolerance = 1.01 * miss});
  EXPECT_EQ(loose.status, Status::ok);
  EXPECT_EQ(loose.iterations, 1);
  EXPECT_GT(network.fk(q, {.factor = 0.5}).iterations, network.fk(q).iterations);
  EXPECT_EQ(network.fk(q, {.factor = 2}).status, Status::bad_input);
}

TEST(Rbf, FarReadingsGetNewtonsAnswerOrAFailure) {
  const RbfNetwork& network = small_rbf();
  Random random(4);
  int solved = 0, failed = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const double reach = std::pow(10, random.uniform(-1, 1));
    JointVector q(6);
    for (double& length : q) length = 1.5 + random.uniform(-reach, reach);
    const PoseResult exact = network.platform().fk(q), looped = network.fk(q);
    EXPECT_EQ(network.fk(q, FkMethod::newton).status, exact.status);
    ++(looped.solved() ? solved : failed);
    if (!looped.solved()) continue;
    EXPECT_EQ(looped.status, exact.status);
    EXPECT_LT(pose_error(looped.pose, exact.pose), 1e-5);
  }
  EXPECT_GT(solved, 100);
  EXPECT_GT(failed, 100);
  EXPECT_EQ(network.fk(JointVector::Constant(6, not_a_number)).status, Status::bad_input);
  EXPECT_FALSE(network.fk(JointVector::Constant(6, 1e300)).solved());
  EXPECT_EQ(network.fk(JointVector::Zero(5)).status, Status::bad_input);
}

TEST(Rbf, NetworkOfAnotherAssemblyModeIsNeverOk) {
  PlatformSpec below = test::tran_vu_spec();
  below.home = Pose{{0, 0, -1.3785}};
  const RbfNetwork network(Platform(below), small_rbf().spec());
  const JointVector q = legs_at(network.platform(), 0.1, 0.05);
  EXPECT_EQ(network.fk(q).status, Status::no_convergence);
  EXPECT_LT(network.fk(q, FkMethod::newton).pose.position.z(), -1);
}

TEST(Rbf, NoisyRedundantLegsAreFittedAndFaultyOnesNamed) {
  Random random(5);
  const Platform platform(test::random_spec(test::Family::twelve_legs, random));
  const RbfNetwork network = train_rbf(platform, {{}, 56}).network;
  JointVector q = platform.ik(test::random_pose(platform, random, 0.5)).q;
  for (double& length : q) length += 2e-5 * random.normal();
  EXPECT_EQ(network.fk(q).status, Status::ok);
  EXPECT_LT(pose_error(network.fk(q).pose, platform.fk(q).pose), 1e-8);
  q[4] += 0.01;
  EXPECT_EQ(network.fk(q).status, Status::inconsistent);
  EXPECT_EQ(network.fk(q).suspect, 4);
}

TEST(Rbf, SampleRuleLearnsAndStopsAtItsErrorLimit) {
  const Platform& platform = small_rbf().platform();
  const Trained<RbfNetwork> trained = train_rbf(platform, {{}, 40, SampleRule{.epochs = 10}});
  const std::vector<CurvePoint>& curve = trained.network.spec().record.curve;
  ASSERT_EQ(curve.size(), 10);
  EXPECT_LT(curve.back().error, curve.front().error);
  EXPECT_GT(trained.unseen.solved, 9500);
  EXPECT_EQ(train_rbf(platform, {{}, 40, SampleRule{.max_error = 1e9}})
                .network.spec()
                .record.curve.size(),
            1);
  EXPECT_THAT(
      [&] {
        train_rbf(platform, {{}, 40, SampleRule{.rate = 50}});
      },
      ThrowsMessage<Error>(HasSubstr("diverged")));
}

TEST(Rbf, LearnsAMeasuredMachineAndLeavesOtherModesOut) {
  const Platform& platform = small_rbf().platform();
  Random random(6);
  RbfOptions options;
  for (int row = 0; row < 1000; ++row) {
    Pose pose = test::random_pose(platform, random);
    if (row < 7) pose = {{0.01 * row, 0, -1.4}};
    for (const double length : platform.ik(pose).q) options.measured.q.push_back(length);
    options.measured.poses.push_back({pose.position + Vector3(0.003, 0, 0), pose.orientation});
  }
  const Trained<RbfNetwork> trained = train_rbf(platform, options);
  EXPECT_EQ(trained.left_out, 7);
  EXPECT_LT(trained.unseen.raw_position.mean, 5e-4);
  EXPECT_NEAR(trained.unseen.refined_position.mean, 0.003, 1e-6);
}

TEST(Rbf, SeedAloneDecidesTheNetwork) {
  const auto weights = [](std::uint64_t seed, int threads) {
    const RbfOptions options{{.seed = seed, .execution = {threads}}, 120};
    return train_rbf(small_rbf().platform(), options).network.spec().weights;
  };
  EXPECT_TRUE(weights(1, 3) == small_rbf().spec().weights);
  EXPECT_FALSE(weights(2, 1) == small_rbf().spec().weights);
}

TEST(Rbf, RefusesAnotherGeometryButNotOtherLimits) {
  PlatformSpec spec = test::tran_vu_spec();
  spec.legs[0].range.upper = 1.6;
  EXPECT_NO_THROW(RbfNetwork(Platform(spec), small_rbf().spec()));
  spec.legs[3].platform.x() += 1e-6;
  EXPECT_THAT([&] { RbfNetwork(Platform(spec), small_rbf().spec()); },
              ThrowsMessage<Error>(HasSubstr("leg 4")));
}

TEST(Rbf, SolvingAllocatesNothing) {
  const RbfNetwork& network = small_rbf();
  const JointVector q = legs_at(network.platform(), 0.1, 0.05), far = q * 3;
  Pose pose;
  Outcome outcome;
  EXPECT_EQ(test::count_allocations([&] {
              for (const JointVector* readings : {&q, &far}) {
                network.fk(*readings);
                network.fk(*readings, FkMethod::newton);
              }
              network.fk({q.data(), 6}, {&pose, 1}, {&outcome, 1}, RbfLoop(), {1});
            }),
            0);
  EXPECT_EQ(pose.position, network.fk(q).pose.position);
}

}  // namespace
}  // namespace strutwork
