#include <strutwork/analysis/sizing.hpp>
#include <strutwork/core/error.hpp>

#include "core/scalar.hpp"
#include "support/expect.hpp"

namespace strutwork::test {
namespace {

/// One drive, with uneven steps and a sample that was not solved.
struct History {
  std::vector<double> t{0, 1, 3, 4}, q{0, 0.5, -0.2, 9}, qd{0, -2, 1, 9}, qdd{1, 0, -3, 9};
  std::vector<double> tau{10, 20, -30, 99};
  std::vector<Outcome> outcomes{
      {Status::ok}, {Status::out_of_range}, {Status::ok}, {Status::singular}};

  Sizing size(const Drive& drive) {
    return size_drives({&drive, 1}, t, {outcomes, tau, q, qd, qdd});
  }
};

TEST(Sizing, FindsPeaksTheirTimesAndMargins) {
  const Sizing sizing = History().size({.range = {-1, 0.4}, .speed = 3});
  const DriveSizing& needs = sizing.drives[0];
  EXPECT_DOUBLE_EQ(needs.stroke(), 0.7);
  EXPECT_THAT(needs.speed, testing::FieldsAre(2, 1));
  EXPECT_THAT(needs.acceleration, testing::FieldsAre(3, 3));
  EXPECT_THAT(needs.peak_force(), testing::FieldsAre(-30, 3));
  EXPECT_THAT(needs.power, testing::FieldsAre(40, 1));
  EXPECT_DOUBLE_EQ(needs.rms_force, sqrt((0.5 * 100 + 1.5 * 400 + 1.5 * 900) / 3.5));
  const std::vector<Margin> margins = needs.margins();
  ASSERT_EQ(margins.size(), 3);
  EXPECT_DOUBLE_EQ(margins[0].margin, 0.8);
  EXPECT_DOUBLE_EQ(margins[1].margin, 0.4 - 0.5);
  EXPECT_DOUBLE_EQ(margins[2].margin, 1);
  EXPECT_EQ(sizing.first_failure, Status::singular);
  EXPECT_EQ(sizing.failure_time, 4);
}

TEST(Sizing, IsOkOnlyIfEverySampleIsSolvedWithinLimits) {
  History history;
  EXPECT_FALSE(history.size({}).ok());
  history.outcomes[3].status = Status::ok;
  EXPECT_TRUE(history.size({.force = {-30, 99}}).ok());
  EXPECT_FALSE(history.size({.force = {-29, 99}}).ok());
  history.t[2] = 1;
  EXPECT_THROW(history.size({}), Error);
}

TEST(Oscillate, RatesAreThoseOfThePoses) {
  const std::vector<Oscillation> waves{{0, 0.1, 1}, {3, 0.3, 1.5, 1}, {4, 0.2, 1}, {5, 0.4, 2}};
  for (const char* order : {"ZYX", "XZY", "ZYZ"}) {
    const Pose centre{{0, 0, 1}, from_rotation_vector({0.2, 0.5, -0.1})};
    const SampledMotion motion = oscillate(centre, waves, EulerOrder(order));
    EXPECT_DOUBLE_EQ(motion.t.back(), 2);
    for (std::size_t i = 1; i + 1 < motion.t.size(); i += 37) {
      const double span = motion.t[i + 1] - motion.t[i - 1];
      const Vector6 velocity = difference(motion.poses[i + 1], motion.poses[i - 1]) / span;
      const Vector6 acceleration = (motion.velocities[i + 1] - motion.velocities[i - 1]) / span;
      EXPECT_LT((velocity - motion.velocities[i]).norm(), 2e-3);
      EXPECT_LT((acceleration - motion.accelerations[i]).norm(), 3e-2);
    }
  }
}

TEST(Oscillate, RefusesWhatItCannotSample) {
  EXPECT_THROW(oscillate({}, std::vector<Oscillation>{{0, 1, 0}}), Error);
  EXPECT_THROW(oscillate({}, std::vector<Oscillation>{{0, 1, 1}, {1, 1, 1e4}}), Error);
}

}  // namespace
}  // namespace strutwork::test
