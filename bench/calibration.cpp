// How well and how quickly calibration recovers robots that were built with errors of 1 mm.
#include <fmt/core.h>

#include <strutwork/core/error.hpp>

#include "scoreboard.hpp"
#include "support/arms.hpp"
#include "support/measurements.hpp"
#include "support/platforms.hpp"

namespace strutwork::bench {
namespace {

template <class Robot>
void score_calibration(const std::string& name, const Robot& design, int rows,
                       bool positions_only) {
  constexpr double noise = 1e-5;
  constexpr int robots = 10;
  Random random(1);
  const auto fit = [&](const MeasurementPlan& data) {
    return calibrate(design, data.q, data.poses, {positions_only}, {.threads = 1}).robot;
  };
  double before = 0, exact = 0, noisy = 0;
  int refused = 0;
  MeasurementPlan data;
  for (int trial = 0; trial < robots; ++trial) {
    const Robot built = test::as_built(design, 1e-3, random);
    const MeasurementPlan unseen = test::exact_poses(built, 500, random);
    data = test::exact_poses(built, rows, random);
    before = std::max(before, test::rms_miss(design, unseen));
    try {
      exact = std::max(exact, test::rms_miss(fit(data), unseen) / design.size());
      data = test::with_noise(data, noise, random);
      noisy = std::max(noisy, test::rms_miss(fit(data), unseen));
    } catch (const Error&) {
      ++refused;
    }
  }
  print(
      {.work = fmt::format("{}, {} {}", name, rows, positions_only ? "positions" : "poses"),
       .ours = nanoseconds(1, [&] { fit(data); }),
       .checks = fmt::format("RMS on unseen poses, worst of {} robots: {:.1f} mm before; {:.0e} of "
                             "its size from exact data (target 1e-8); {:.1f} µm from 10 µm noise "
                             "(target 20); {} refused",
                             robots, 1e3 * before, exact, 1e6 * noisy, refused)});
}

}  // namespace
}  // namespace strutwork::bench

void strutwork::bench::run(const Arguments& /*arguments*/) {
  print_heading("Calibration, on one thread (target: 2 s for a hexapod)");
  Random random(2);
  const Platform hexapod(test::tran_vu_spec());
  const Platform rotary(test::random_spec(test::Family::rotary, random, 0));
  const Platform delta(test::random_spec(test::Family::delta, random, 0));
  const Arm arm = test::ur5();
  score_calibration("hexapod", hexapod, 50, false);
  score_calibration("hexapod", hexapod, 100, true);
  score_calibration("hexapod", hexapod, 1000, false);
  score_calibration("rotary hexapod", rotary, 50, false);
  score_calibration("delta", delta, 50, true);
  score_calibration("six-joint arm", arm, 50, false);
  score_calibration("six-joint arm", arm, 50, true);
  print(
      {"30 suggested poses for the hexapod", nanoseconds(1, [&] { suggest_poses(hexapod, 30); })});
}
