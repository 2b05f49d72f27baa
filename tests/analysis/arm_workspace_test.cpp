#include <strutwork/analysis/arm_workspace.hpp>
#include <strutwork/core/error.hpp>

#include "core/scalar.hpp"
#include "support/expect.hpp"

namespace strutwork::test {
namespace {

TEST(ArmWorkspace, TwoLinksSweepAnAnnulus) {
  const Pose tilted{{0, 0, 0}, from_rotation_vector({0.3, 0.2, 0})};
  const Arm arm(DhSpec{.rows = {{.a = 0.5}, {.a = 0.3}}, .base = tilted});
  const ArmWorkspace summary = summarize_workspace(arm, {.effort = 0.2});
  EXPECT_NEAR(summary.reach.value, 0.8, 1e-9);
  EXPECT_EQ(summary.volume.dimensions, 2);
  EXPECT_NEAR(summary.volume.value, pi * (0.64 - 0.04), summary.volume.error);
  EXPECT_LT(summary.volume.error, 0.05);
  // The measure is a1·a2·|sin q2|.
  const double best = 0.5 * 0.3 / square(arm.size());
  EXPECT_NEAR(summary.best_manipulability.value, best, 1e-9);
  EXPECT_NEAR(summary.mean_manipulability, best * 2 / pi, 0.05 * best);
}

TEST(ArmWorkspace, ALimitedWaistSweepsPartOfAShell) {
  DhSpec dh{.rows = {{.alpha = pi / 2, .d = 0.4}, {.a = 0.5}, {.a = 0.3}}};
  dh.rows[0].joint.range = {0, pi / 4};  // Reaching over backwards doubles it.
  const Arm arm(dh);
  const ArmWorkspace summary = summarize_workspace(arm, {.effort = 0.2});
  EXPECT_NEAR(summary.reach.value, 1.2, 1e-9);
  EXPECT_NEAR(summary.radial_reach.value, 0.8, 1e-9);
  EXPECT_NEAR(summary.lower.z(), -0.4, 1e-9);
  EXPECT_NEAR(summary.volume.value, pi / 3 * (0.512 - 0.008), summary.volume.error);
  EXPECT_LT(summary.volume.error, 0.04);
  EXPECT_FALSE(workspace_boundary(arm, {.effort = 0.1}).triangles.empty());
}

TEST(ArmWorkspace, ASlideNeedsARange) {
  EXPECT_THROW(
      summarize_workspace(Arm(DhSpec{.rows = {{.joint = {.type = JointType::prismatic}}}})), Error);
}

}  // namespace
}  // namespace strutwork::test
