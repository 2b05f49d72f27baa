#include "core/least_norm.hpp"

#include <Eigen/LU>
#include <vector>

#include "core/random.hpp"
#include "support/allocations.hpp"
#include "support/expect.hpp"

namespace strutwork {
namespace {

/// The least norm over every choice of drives held at a limit, or infinity if none is feasible.
double norm_by_enumeration(const JointMatrix& jacobian, const JointVector& load,
                           const std::vector<Range>& limits) {
  double best = infinity;
  for (int choice = 0; choice < std::pow(3, limits.size()); ++choice) {
    JointVector tau = JointVector::Zero(jacobian.rows());
    JointMatrix loose = jacobian;
    for (int i = 0, digits = choice; i < tau.size(); ++i, digits /= 3) {
      if (digits % 3 == 0) continue;
      tau[i] = digits % 3 == 1 ? limits[i].lower : limits[i].upper;
      loose.row(i).setZero();
    }
    const Eigen::Matrix2d gram = loose.transpose().lazyProduct(loose);
    const Eigen::Vector2d rest = load - jacobian.transpose().lazyProduct(tau);
    tau += loose.lazyProduct(gram.inverse() * rest);
    bool feasible = (jacobian.transpose().lazyProduct(tau) - load).norm() < 1e-8;
    for (int i = 0; i < tau.size(); ++i) {
      feasible = feasible && tau[i] >= limits[i].lower - 1e-9 && tau[i] <= limits[i].upper + 1e-9;
    }
    if (feasible) best = std::min(best, tau.norm());
  }
  return best;
}

TEST(LeastNormForces, MatchesEnumerationOfTheLimits) {
  Random random(1);
  int feasible = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const JointMatrix jacobian = JointMatrix::NullaryExpr(5, 2, [&] { return random.normal(); });
    const JointVector load = JointVector::NullaryExpr(2, [&] { return 2 * random.normal(); });
    std::vector<Range> limits(5);
    for (Range& range : limits) {
      range.lower = random.uniform(-2, 1);
      range.upper = range.lower + random.uniform(0, 3);
    }
    JointVector tau;
    Status status{};
    EXPECT_EQ(
        test::count_allocations([&] { status = least_norm_forces(jacobian, load, limits, tau); }),
        0);
    const double expected = norm_by_enumeration(jacobian, load, limits);
    ASSERT_EQ(status, expected < infinity ? Status::ok : Status::unreachable) << trial;
    if (status != Status::ok) continue;
    ++feasible;
    EXPECT_NEAR(tau.norm(), expected, 1e-7);
    EXPECT_LT((jacobian.transpose().lazyProduct(tau) - load).norm(), 1e-10);
  }
  EXPECT_THAT(feasible, testing::AllOf(testing::Gt(50), testing::Lt(250)));
}

TEST(LeastNormForces, DependentColumnsAreSingular) {
  JointVector tau;
  EXPECT_EQ(
      least_norm_forces(JointMatrix::Ones(3, 2), JointVector::Ones(2), std::vector<Range>(3), tau),
      Status::singular);
}

}  // namespace
}  // namespace strutwork
