#include <strutwork/analysis/workspace.hpp>
#include <strutwork/core/error.hpp>

#include "core/scalar.hpp"
#include "support/allocations.hpp"
#include "support/expect.hpp"
#include "support/platforms.hpp"

namespace strutwork::test {
namespace {

const SearchOptions quick{.effort = 0.1};
const Pose hexapod_home{Vector3(0, 0, 1.3785)};

PlatformSpec changed_hexapod(const std::function<void(Leg&)>& change) {
  PlatformSpec spec = tran_vu_spec();
  for (Leg& leg : spec.legs) change(leg);
  return spec;
}

Workspace hexapod_with(const std::function<void(Leg&)>& change) {
  return Workspace(Platform(changed_hexapod(change)));
}

/// How far apart the ends of each of the hexapod's legs are, seen from above.
double hexapod_offset() {
  const Leg leg = tran_vu_spec().legs[0];
  return (leg.platform - leg.base).norm();
}

/// A point on three struts. One is short, and holds it in a shell between radii of 1 and 2; the
/// others' bases are far off, so that they only cut the shell in two at the singular plane z = 0.
PlatformSpec half_shell() {
  return {.motion = Motion::translation,
          .home = Pose{Vector3(0, 0, 1.5)},
          .legs = {{.type = Strut(), .range = {1, 2}},
                   {.type = Strut(), .base = {5, 0, 0}},
                   {.type = Strut(), .base = {0, 5, 0}}}};
}

TEST(Travel, HeaveMatchesPythagoras) {
  const AxisTravel z = Workspace(Platform(tran_vu_spec())).travel(hexapod_home)[2];
  EXPECT_NEAR(z.positive.distance, sqrt(square(1.7) - square(hexapod_offset())) - 1.3785, 1e-10);
  EXPECT_NEAR(z.negative.distance, 1.3785 - sqrt(square(1.3) - square(hexapod_offset())), 1e-10);
  EXPECT_EQ(z.positive.obstacle.limit, Limit::upper_stroke);
  EXPECT_EQ(z.negative.obstacle.limit, Limit::lower_stroke);
}

TEST(Travel, StopsAtASingularityOrNever) {
  const TravelTable table = hexapod_with([](Leg& leg) { leg.range = {}; }).travel(hexapod_home);
  EXPECT_EQ(table[5].positive.obstacle.limit, Limit::singularity);
  EXPECT_NEAR(table[5].positive.distance, pi / 2, 1e-5);  // Fichter's singularity.
  EXPECT_EQ(table[2].negative.obstacle.limit, Limit::singularity);
  EXPECT_NEAR(table[2].negative.distance, 1.3785, 1e-5);
  EXPECT_EQ(table[2].positive.distance, infinity);
}

TEST(Travel, StopsAtACone) {
  const double lean = std::atan(hexapod_offset() / 1.3785);
  const Travel down = hexapod_with([&](Leg& leg) {
                        leg.base_cone = {lean + 0.02, Vector3::UnitZ()};
                      }).travel(hexapod_home, -Vector6::Unit(2));
  EXPECT_EQ(down.obstacle.limit, Limit::base_cone);
  EXPECT_NEAR(down.pose.position.z(), hexapod_offset() / std::tan(lean + 0.02), 1e-9);

  const Travel up = hexapod_with([](Leg& leg) {
                      leg.platform_cone.angle = 0.03;
                    }).travel(hexapod_home, Vector6::Unit(2));
  EXPECT_EQ(up.obstacle.limit, Limit::platform_cone);
  EXPECT_NEAR(up.pose.position.z(), hexapod_offset() / std::tan(lean - 0.03), 1e-9);
}

TEST(Travel, CannotStepThroughAThinLeg) {
  // Two cables that cross, seen along y. They meet when the platform has moved by 0.05 along −y.
  PlatformSpec spec = half_shell();
  spec.legs.push_back({.base = {-1, -0.9, 0}, .platform = {1, -1, 0}, .diameter = 1e-4});
  spec.legs.push_back({.base = {3, -1, 0}, .platform = {-3, -1, 1.5}, .diameter = 1e-4});
  const Workspace workspace{Platform(spec)};
  // They cross 0.8 and 0.4 of the way along, so their gap is 0.02 + (0.8 − 0.4)·y.
  const Travel travel = workspace.travel(spec.home.value(), -Vector6::Unit(1));
  EXPECT_EQ(travel.obstacle.limit, Limit::clearance);
  EXPECT_EQ(travel.obstacle.leg, 3);
  EXPECT_EQ(travel.obstacle.other_leg, 4);
  EXPECT_NEAR(travel.distance, (0.02 - 1e-4) / 0.4, 2e-6);
}

TEST(Travel, StopsAtTheOneEndOfACranksRange) {
  Random random(1);
  PlatformSpec spec = random_spec(Family::delta, random, 0);
  const Pose home = spec.home.value(), stop{home.position + Vector3(0, 0, 0.05)};
  const double start = Platform(spec).ik(home).q[0], end = Platform(spec).ik(stop).q[0];
  for (const double width : {1.0, 2 * pi, infinity}) {
    spec.legs[0].range = end < start ? Range{end, end + width} : Range{end - width, end};
    EXPECT_NEAR(Workspace(Platform(spec)).travel(home, Vector6::Unit(2)).distance, 0.05, 1e-9);
  }
}

TEST(Travel, ReportsAnUnusableStart) {
  const Workspace workspace{Platform(tran_vu_spec())};
  const Travel travel = workspace.travel(Pose{Vector3(0, 0, 2)}, Vector6::Unit(0));
  EXPECT_EQ(travel.status, Status::out_of_range);
  EXPECT_EQ(travel.distance, 0);
  EXPECT_EQ(workspace.travel(Pose::invalid(), Vector6::Unit(0)).status, Status::bad_input);
  EXPECT_THROW(workspace.volume(Pose{Vector3(0, 0, 2)}), Error);
}

class FamilyTravel : public testing::TestWithParam<Family> {};
INSTANTIATE_TEST_SUITE_P(Families, FamilyTravel, testing::ValuesIn(families),
                         testing::PrintToStringParamName());

TEST_P(FamilyTravel, EndsWhereInverseKinematicsFirstFails) {
  Random random(5);
  PlatformSpec spec = random_spec(GetParam(), random);
  const JointVector home = Platform(spec).ik(spec.home.value()).q;
  for (int i = 0; i < home.size(); ++i) spec.legs[i].range = {home[i] - 0.3, home[i] + 0.4};
  const Platform platform(spec);
  const Workspace workspace(platform);
  const Pose start = random_pose(platform, random, 0.3);
  TravelTable table;
  EXPECT_EQ(count_allocations([&] { table = workspace.travel(start); }), 0);
  for (const int k : platform.freedoms()) {
    const Travel& travel = table[k].positive;
    ASSERT_EQ(travel.status, Status::ok);
    const auto at = [&](double distance) { return displaced(start, Vector6::Unit(k) * distance); };
    for (int step = 0; step <= 100; ++step) {
      ASSERT_TRUE(platform.ik(at((travel.distance - 1e-9) * step / 100)).ok()) << k;
    }
    if (travel.obstacle.limit == Limit::singularity) {
      EXPECT_LT(platform.conditioning(travel.pose), 1e-5);
    } else {
      EXPECT_FALSE(platform.ik(at(travel.distance + 1e-9)).ok()) << k;
    }
  }
}

TEST(Volume, CountsOnlyTheHalfOfAShellThatHoldsHome) {
  const Volume volume = Workspace(Platform(half_shell())).volume(half_shell().home.value(), quick);
  EXPECT_NEAR(volume.value, 2 * pi / 3 * 7, volume.error);
  EXPECT_LT(volume.error, 0.06 * volume.value);
}

TEST(Volume, IsInfiniteWithNoRanges) {
  const Workspace workspace = hexapod_with([](Leg& leg) { leg.range = {}; });
  EXPECT_EQ(workspace.volume(hexapod_home).value, infinity);
  EXPECT_TRUE(workspace.boundary(hexapod_home).vertices.empty());
}

TEST(Volume, OfAPlanarPlatformIsAnArea) {
  Random random(2);
  PlatformSpec spec = random_spec(Family::planar_struts, random, 0);
  const double length = (spec.legs[0].platform - spec.legs[0].base).norm();
  for (Leg& leg : spec.legs) {
    leg = {.base = leg.base, .platform = leg.platform, .range = {0, length * std::sqrt(3.0)}};
  }
  // Each leg holds the position in a disc through the others' centres: a Reuleaux triangle.
  const Workspace workspace{Platform(spec)};
  const Volume area = workspace.volume(Pose(), quick);
  EXPECT_EQ(area.dimensions, 2);
  EXPECT_NEAR(area.value, (pi - std::sqrt(3.0)) / 2 * 3 * square(length), area.error);
  EXPECT_FALSE(workspace.boundary(Pose(), quick).edges.empty());
}

TEST(Volume, DoesNotStepOverACranksStop) {
  Random random(1);
  PlatformSpec spec = random_spec(Family::linear_delta, random, 0);
  spec.legs[0] = random_spec(Family::delta, random, 0).legs[0];
  const double at_home = Platform(spec).ik(spec.home.value()).q[0];
  const auto volume = [&](const Range& range) {
    spec.legs[0].range = range;
    return Workspace(Platform(spec)).volume(spec.home.value(), quick);
  };
  const Volume all = volume({}), below = volume({-infinity, at_home + 0.01}),
               above = volume({at_home - 0.01, infinity});
  EXPECT_NEAR(below.value + above.value, all.value, 0.05 * all.value);
}

TEST(Boundary, EnclosesTheVolume) {
  const Workspace workspace{Platform(tran_vu_spec())};
  const Boundary boundary = workspace.boundary(hexapod_home, {.effort = 0.5});
  double enclosed = 0;
  for (const auto& [a, b, c] : boundary.triangles) {
    enclosed += boundary.vertices[a].dot(boundary.vertices[b].cross(boundary.vertices[c])) / 6;
  }
  EXPECT_NEAR(enclosed / workspace.volume(hexapod_home, quick).value, 1, 0.03);

  double farthest = 0;
  for (const Segment& segment : boundary.slice(1, 0)) farthest = max(farthest, segment[0].z());
  EXPECT_NEAR(farthest, sqrt(square(1.7) - square(hexapod_offset())), 0.02);
}

TEST(WorstPose, FindsTheWorstCornerOfTheStrokes) {
  // Near this stroke, one corner's conditioning falls suddenly to 0.
  const Range stroke{1.36, 1.64};
  const Workspace workspace = hexapod_with([&](Leg& leg) { leg.range = stroke; });
  double least = 1;
  for (int corner = 0; corner < 64; ++corner) {
    JointVector q(6);
    for (int i = 0; i < 6; ++i) q[i] = (corner >> i & 1) != 0 ? stroke.upper : stroke.lower;
    least = min(least, workspace.platform().conditioning(workspace.platform().fk(q).pose));
  }
  const WorstPose worst = workspace.worst_pose(hexapod_home, {.effort = 0.2});
  EXPECT_NEAR(worst.conditioning, least, 1e-3);
  EXPECT_FALSE(worst.singular);
}

TEST(WorstPose, ProvesAShortStrokeRegular) {
  const Workspace workspace = hexapod_with([](Leg& leg) { leg.range = {1.42, 1.58}; });
  const WorstPose worst = workspace.worst_pose(hexapod_home, {.effort = 0.3});
  EXPECT_TRUE(worst.proved && !worst.singular);
}

TEST(WorstPose, ShowsAReachableSingularity) {
  const Workspace workspace = hexapod_with([](Leg& leg) { leg.range = {1.1, 2.0}; });
  const WorstPose worst = workspace.worst_pose(hexapod_home, quick);
  EXPECT_TRUE(worst.singular);
  EXPECT_TRUE(workspace.platform().ik(worst.pose).ok());
  EXPECT_LT(workspace.platform().conditioning(worst.pose), 1e-5);
}

TEST(WorstPose, HitsASingularityOfRedundantLegs) {
  // A box on eight crossed cables. Its singularities are threads, which no sign change shows.
  PlatformSpec spec{.home = Pose{Vector3(0, 0, 0.8)}};
  for (const double x : {-1, 1}) {
    for (const double y : {-1, 1}) {
      spec.legs.push_back({.base = {x, 0.75 * y, 1.6}, .platform = {0.05 * x, 0.11 * y, -0.06}});
      spec.legs.push_back({.base = {x, 0.75 * y, 0}, .platform = {0.11 * x, 0.05 * y, 0.06}});
    }
  }
  for (Leg& leg : spec.legs) leg.range = {1.25, 1.62};
  const Platform platform(spec);
  const WorstPose worst = Workspace(platform).worst_pose(spec.home.value(), quick);
  EXPECT_TRUE(worst.singular && platform.ik(worst.pose).ok());
  EXPECT_LT(platform.conditioning(worst.pose), 1.1e-5);
}

TEST(BoxFit, TurnsOnTheExactTravel) {
  const Workspace workspace{Platform(tran_vu_spec())};
  PoseBox box = PoseBox::at(hexapod_home);
  box.lower -= Vector6(0.03, 0.03, 0, 0.02, 0.02, 0.05);
  box.upper += Vector6(0.03, 0.03, 0, 0.02, 0.02, 0.05);
  double room = infinity;
  for (int corner = 0; corner < 64; ++corner) {
    Vector6 at;
    for (int k = 0; k < 6; ++k) at[k] = (corner >> k & 1) ? box.upper[k] : box.lower[k];
    room = min(room, workspace.travel(box.pose(at), Vector6::Unit(2)).distance);
  }
  box.upper[2] += room - 1e-6;
  const BoxFit inside = workspace.fit(hexapod_home, box);
  EXPECT_TRUE(inside.fits && inside.proved);

  box.upper[2] += 2e-6;
  const BoxFit outside = workspace.fit(hexapod_home, box);
  EXPECT_FALSE(outside.fits);
  EXPECT_EQ(outside.obstacle.limit, Limit::upper_stroke);
  EXPECT_EQ(workspace.platform().ik(outside.pose).status, Status::out_of_range);
}

TEST(BoxFit, LooksBeyondTheCorners) {
  const Workspace workspace{Platform(half_shell())};
  const Pose home = half_shell().home.value();
  const auto fit = [&](double low, double high) {
    return workspace.fit(home, {{-0.6, -0.5, low, 0, 0, 0}, {0.7, 0.8, high, 0, 0, 0}}, quick);
  };
  EXPECT_TRUE(fit(1.001, 1.2).fits);
  EXPECT_EQ(fit(0.999, 1.2).obstacle.limit, Limit::lower_stroke);  // In the middle of a face.
  EXPECT_FALSE(fit(-1.2, -1.1).fits);  // Within every stroke, but in the mirror image.

  const BoxFit across = workspace.fit(home, {{1.2, 0, -0.1, 0, 0, 0}, {1.3, 0.1, 0.23, 0, 0, 0}});
  EXPECT_EQ(across.obstacle.limit, Limit::singularity);
  EXPECT_NEAR(across.pose.position.z(), 0, 1e-4);

  // The straight way to this box passes through the hole.
  EXPECT_TRUE(workspace.fit(Pose{Vector3(-1.1, 0, 0.3)}, PoseBox::at({{1.1, 0, 0.3}}), quick).fits);
}

TEST(Precision, HeaveMatchesTheClosedForm) {
  const Platform platform(changed_hexapod([](Leg& leg) {
    leg.stiffness = 2e7;
    leg.resolution = 1e-6;
  }));
  const double cosine = 1.3785 / std::hypot(1.3785, hexapod_offset());
  const Precision result = precision(platform, hexapod_home);
  EXPECT_NEAR(result.stiffness.value()[2], 6 * 2e7 * square(cosine), 1e-3);
  EXPECT_NEAR(result.resolution.value()[2], 1e-6 / cosine, 1e-15);
  EXPECT_FALSE(result.noise);
}

}  // namespace
}  // namespace strutwork::test
