// The tracker near and through singularities, where all_poses() shows that it has a choice.
#include <Eigen/LU>
#include <strutwork/platform/tracker.hpp>

#include "core/scalar.hpp"
#include "support/assemblies.hpp"
#include "support/expect.hpp"
#include "support/platforms.hpp"

namespace strutwork::test {
namespace {

/// Where a straight motion from home first meets a singularity, as a multiple of `direction`.
std::optional<double> first_singularity(const Platform& platform, const Vector6& direction) {
  const auto side = [&](double share) {
    const PlatformJacobian all =
        platform.jacobian(displaced(*platform.spec().home, share * direction));
    const std::span<const int> freedoms = platform.freedoms();
    return Matrix(all(Eigen::all, std::vector(freedoms.begin(), freedoms.end()))).determinant();
  };
  double before = 0, after = 0.02;
  for (; side(before) * side(after) > 0; after += 0.02) {
    before = after;
    if (after > 2) return std::nullopt;
  }
  if (std::isnan(side(after))) return std::nullopt;
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (before + after) / 2;
    (side(before) * side(middle) > 0 ? before : after) = middle;
  }
  return platform.conditioning(displaced(*platform.spec().home, before * direction)) < 1e-6
             ? std::optional(before)
             : std::nullopt;
}

// Each motion swings out from home and back, and turns short of a singularity or beyond it.
TEST(Tracker, IsNeverOkOnAnotherAssemblyMode) {
  Random random(10);
  int motions = 0, rivals = 0;
  for (int trial = 0; motions < 120; ++trial) {
    const Family family =
        std::array{Family::stewart, Family::slider, Family::planar_struts}[trial % 3];
    const Platform platform(random_spec(family, random));
    const Vector6 direction = difference(random_pose(platform, random, 8), *platform.spec().home);
    const std::optional<double> singular = first_singularity(platform, direction);
    if (!singular) continue;
    const double beyond = std::array{-0.1, -0.01, -0.001, 0.01, 0.1, 0.3}[motions % 6];
    const int samples = std::array{30, 100, 301, 1000}[motions++ / 6 % 4];
    SCOPED_TRACE(testing::Message()
                 << family << ", " << beyond << " beyond, " << samples << " samples");

    PlatformTracker tracker(platform);
    for (int sample = 1; sample <= samples; ++sample) {
      const double share = *singular * (1 + beyond) * square(std::sin(pi * sample / samples));
      const Pose pose = displaced(*platform.spec().home, share * direction);
      const JointVector q = platform.ik(pose).q;
      const PoseResult tracked = tracker.update(q);
      if (beyond <= -0.1 || share < 0.5 * *singular * (2 * sample < samples)) {
        EXPECT_TRUE(tracked.ok()) << sample;
      }
      if (tracked.ok() && pose_error(tracked.pose, pose) > 1e-7) {
        ADD_FAILURE() << "ok but " << pose_error(tracked.pose, pose) << " off, at sample "
                      << sample;
        break;
      }
      if (sample != samples / 2 || !q.allFinite()) continue;
      const AllPoses found = all_poses(platform, q);
      EXPECT_LT(distance_to_list(pose, found, 1), 1e-7);
      rivals += std::ranges::count_if(found.poses, [&](const AssemblyMode& mode) {
        return pose_error(mode.pose, pose) > 1e-7 && pose_error(mode.pose, pose) < 0.05;
      });
    }
  }
  EXPECT_GT(rivals, 40) << "the motions must come near enough for there to be a wrong pose to take";
}

}  // namespace
}  // namespace strutwork::test
