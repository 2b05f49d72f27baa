#include <strutwork/core/differentiate.hpp>
#include <strutwork/core/error.hpp>

#include "core/random.hpp"
#include "support/expect.hpp"

namespace strutwork {
namespace {

/// A body that spins about its own x axis as that axis turns about z, sampled unevenly.
struct SampledTop {
  static constexpr double spin = 3, precession = 2;
  std::vector<double> t;
  std::vector<Pose> poses;
  std::vector<Vector6> velocities, accelerations;

  SampledTop(int count, double step) : velocities(count), accelerations(count) {
    Random random(1);
    for (int i = 0; i < count; ++i) {
      const double time = t.emplace_back(step * (i + random.uniform(-0.3, 0.3)));
      Pose pose{{std::sin(time), time * time, 0},
                from_rotation_vector({0, 0, precession * time}) *
                    from_rotation_vector({spin * time, 0, 0})};
      if (i % 3 == 0) pose.orientation.coeffs() *= -1;
      poses.push_back(pose);
    }
  }

  double error(int i) const {
    const double c = std::cos(precession * t[i]), s = std::sin(precession * t[i]);
    const Vector6 velocity{std::cos(t[i]), 2 * t[i], 0, spin * c, spin * s, precession};
    const Vector6 acceleration{-std::sin(t[i]),       2, 0, -spin * precession * s,
                               spin * precession * c, 0};
    return (velocities[i] - velocity).norm() + (accelerations[i] - acceleration).norm();
  }
};

TEST(Differentiator, MatchesAClosedFormAtUnevenStepsAndAtTheEnds) {
  SampledTop top(300, 0.01);
  Differentiator().next(top.t, top.poses, top.velocities, top.accelerations);
  for (int i = 0; i < 300; ++i) EXPECT_LT(top.error(i), 1e-6) << i;
}

TEST(Differentiator, ADwellIsAtRestRightUpToAMove) {
  std::vector<double> t, q, qd(12), qdd(12);
  std::vector<Pose> poses;
  for (int i = 0; i < 12; ++i) {
    t.push_back(i);
    poses.push_back({{q.emplace_back(std::pow(std::max(i - 5, 0), 3)), 0, 0}});
  }
  std::vector<Vector6> velocities(12), accelerations(12);
  Differentiator().next(t, q, {false}, qd, qdd);
  Differentiator().next(t, poses, velocities, accelerations);
  for (int i = 0; i < 5; ++i) {
    EXPECT_EQ(std::abs(qd[i]) + std::abs(qdd[i]), 0) << i;
    EXPECT_EQ(velocities[i].norm() + accelerations[i].norm(), 0) << i;
  }
  EXPECT_NEAR(qd[8], 27, 1e-10);
  EXPECT_NEAR(accelerations[8][0], 18, 1e-10);
}

TEST(Differentiator, GivesTheSameBlockByBlock) {
  SampledTop whole(40, 0.01), parts(40, 0.01);
  Differentiator().next(whole.t, whole.poses, whole.velocities, whole.accelerations);
  Differentiator differentiator;
  for (std::size_t first = 0; first < 40; first += 2) {
    const std::size_t seen = std::min<std::size_t>(2 + Differentiator::lookahead, 40 - first);
    differentiator.next({&parts.t[first], seen}, {&parts.poses[first], seen},
                        {&parts.velocities[first], 2}, {&parts.accelerations[first], 2});
  }
  EXPECT_EQ(parts.velocities, whole.velocities);
  EXPECT_EQ(parts.accelerations, whole.accelerations);
}

TEST(Differentiator, PassesOverABadSample) {
  SampledTop top(20, 0.01);
  top.poses[9] = Pose::invalid();
  Differentiator().next(top.t, top.poses, top.velocities, top.accelerations);
  for (int i = 0; i < 20; ++i) EXPECT_EQ(top.error(i) < 1e-6, i != 9) << i;
}

TEST(Differentiator, FollowsFastTurnsAndWrappedAngles) {
  std::vector<double> t, q, qd(9), qdd(9);
  std::vector<Pose> poses;
  for (int i = 0; i < 9; ++i) {
    t.push_back(i);
    q.push_back(std::remainder(1.3 * i, 2 * M_PI));
    poses.push_back({Vector3::Zero(), from_rotation_vector({0, 1.3 * i, 0})});
  }
  std::vector<Vector6> velocities(9), accelerations(9);
  Differentiator().next(t, poses, velocities, accelerations);
  Differentiator().next(t, q, {true}, qd, qdd);
  for (int i = 0; i < 9; ++i) {
    EXPECT_NEAR(velocities[i][4], 1.3, 1e-12);
    EXPECT_NEAR(qd[i], 1.3, 1e-12);
    EXPECT_NEAR(qdd[i], 0, 1e-12);
  }
}

TEST(Differentiator, RefusesTimeThatStandsStill) {
  SampledTop top(9, 0.01);
  top.t[5] = top.t[4];
  EXPECT_THROW(Differentiator().next(top.t, top.poses, top.velocities, top.accelerations),
               PartError);
}

}  // namespace
}  // namespace strutwork
