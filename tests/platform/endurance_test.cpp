#include <cstdlib>
#include <strutwork/platform/tracker.hpp>

#include "support/allocations.hpp"
#include "support/expect.hpp"
#include "support/platforms.hpp"

namespace strutwork {
namespace {

/// A smooth motion read by noisy, quantised sensors, with jumps, dropouts and wild values mixed in.
class RoughMotion {
 public:
  static constexpr double noise = 2e-6;

  explicit RoughMotion(const Platform& platform) : platform_(platform) {}

  void advance() {
    const double luck = random_.uniform(0, 1);
    time_ += luck < 0.002 ? random_.uniform(0, 10) : 1e-3;
    Vector6 swing = Vector6::Zero();
    for (const int k : platform_.freedoms()) {
      swing[k] = (k < 3 ? 0.05 : 0.1) * std::sin((2 + 0.7 * k) * time_);
    }
    pose = displaced(*platform_.spec().home, swing);
    q = platform_.ik(pose).q;
    for (double& reading : q)
      reading = noise * std::round(reading / noise + random_.uniform(-1, 1));

    dropout_ = luck > 0.9995 ? 50 : std::max(dropout_ - 1, 0);
    const bool glitch = luck > 0.5 && luck < 0.502;
    if (dropout_ > 0) q.setConstant(not_a_number);
    if (glitch) q[1] = luck < 0.501 || platform_.is_rotary(1) ? not_a_number : 1e3;
    spoilt = glitch || dropout_ > 0;
  }

  Pose pose;
  JointVector q;
  bool spoilt = false;

 private:
  const Platform& platform_;
  Random random_{3};
  double time_ = 0;
  int dropout_ = 0;
};

class Endurance : public testing::TestWithParam<test::Family> {};

INSTANTIATE_TEST_SUITE_P(Platform, Endurance, testing::ValuesIn(test::families),
                         testing::PrintToStringParamName());

// `make endurance` raises STRUTWORK_SAMPLES.
TEST_P(Endurance, TheTrackerStaysRightOnRoughReadings) {
  const char* wanted = std::getenv("STRUTWORK_SAMPLES");
  const long samples = wanted != nullptr ? std::atol(wanted) : 5000;
  Random random(9);
  const Platform platform(test::random_spec(GetParam(), random));
  PlatformTracker tracker(platform);
  RoughMotion motion(platform);
  long wrong = 0, refused = 0;
  const auto run = [&] {
    for (long i = 0; i < samples; ++i) {
      motion.advance();
      const PoseResult result = tracker.update(motion.q);
      wrong += result.solved() && test::pose_error(result.pose, motion.pose) > 100 * motion.noise;
      refused += !motion.spoilt && !result.ok();
    }
  };
  EXPECT_EQ(test::count_allocations(std::cref(run)), 0);
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(refused, 0);
  EXPECT_NEAR(tracker.pose().orientation.norm(), 1, 1e-15);
}

}  // namespace
}  // namespace strutwork
