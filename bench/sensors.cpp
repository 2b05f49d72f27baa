// Simulates redundant sensors, and checks fk's quick test of the assembly mode against the proved
// one.
#include <fmt/core.h>
#include <fmt/ostream.h>

#include <strutwork/platform/tracker.hpp>

#include "scoreboard.hpp"
#include "support/platforms.hpp"
#include "support/pose_error.hpp"

namespace strutwork::bench {
namespace {

using test::Family;

constexpr double noise = 1e-5;

struct Tally {
  long flagged = 0, placed = 0, misplaced = 0;
};

/// Solves noisy readings at random poses, with `fault` standard deviations added to leg `faulty`.
Tally simulate(const Platform& platform, Random& random, int count, int faulty, double fault) {
  const int n = platform.joint_count();
  std::vector<Pose> poses(count);
  std::vector<double> q(count * n);
  std::vector<Outcome> outcomes(count);
  for (Pose& pose : poses) pose = test::random_pose(platform, random, 3);
  platform.ik(poses, q, outcomes);
  for (int i = 0; i < count * n; ++i)
    q[i] += noise * (random.normal() + (i % n == faulty ? fault : 0));
  platform.fk(q, poses, outcomes);
  Tally tally;
  for (const Outcome& outcome : outcomes) {
    tally.flagged += !outcome.ok();
    tally.placed += outcome.suspect == faulty;
    tally.misplaced += outcome.suspect >= 0 && outcome.suspect != faulty;
  }
  return tally;
}

/// The least fault, in standard deviations, that is counted in 95% of samples: on the best and the
/// worst leg.
std::string smallest_fault(const Platform& platform, Random& random, long Tally::*counted,
                           long& misplaced) {
  constexpr int count = 200;
  constexpr double largest = 3000;
  double best = infinity, worst = 0;
  for (int leg = 0; leg < platform.joint_count(); ++leg) {
    double fault = 5;
    while (fault < largest) {
      const Tally tally = simulate(platform, random, count, leg, fault);
      misplaced += tally.misplaced;
      if (tally.*counted >= count * 95 / 100) break;
      fault *= tally.*counted < count / 2 ? 1.3 : 1.05;
    }
    best = std::min(best, fault);
    worst = std::max(worst, fault);
  }
  if (best >= largest) return "never";
  if (worst >= largest) return fmt::format("{:.0f}σ to over {}σ", best, largest);
  return fmt::format("{:.0f}σ to {:.0f}σ", best, worst);
}

void sensor_health() {
  fmt::print("\n### Sensor health\n\n");
  fmt::print("| legs | false alarms | fault caught | fault placed | wrong leg blamed |\n");
  fmt::print("| --- | --- | --- | --- | --- |\n");
  for (const Family family : {Family::shake_table, Family::cable, Family::twelve_legs}) {
    Random random(1);
    PlatformSpec spec = test::random_spec(family, random);
    for (Leg& leg : spec.legs) leg.noise = noise;
    const Platform platform(spec);
    constexpr int rounds = 200, count = 100000;
    long alarms = 0, misplaced = 0;
    for (int round = 0; round < rounds; ++round)
      alarms += simulate(platform, random, count, 0, 0).flagged;
    const std::string caught = smallest_fault(platform, random, &Tally::flagged, misplaced);
    const std::string placed = smallest_fault(platform, random, &Tally::placed, misplaced);
    fmt::print("| {} | {} in {} million | {} | {} | {} |\n", platform.joint_count(), alarms,
               rounds * count / 1000000, caught, placed, misplaced);
  }
}

void assembly_modes() {
  fmt::print("\n### Assembly mode: fk against the tracker's proved path, far from home\n\n");
  fmt::print(
      "| family | same pose | another pose | only fk solved | only the tracker | neither |\n");
  fmt::print("| --- | --- | --- | --- | --- | --- |\n");
  for (const Family family : test::families) {
    Random random(2);
    long same = 0, different = 0, unsolved[2][2] = {};
    for (int robot = 0; robot < 100; ++robot) {
      const Platform platform(test::random_spec(family, random, 0.1));
      PlatformTracker tracker(platform);
      for (int i = 0; i < 200;) {
        const JointResult joints =
            platform.ik(test::random_pose(platform, random, random.uniform(3, 14)));
        if (!joints.ok()) continue;
        ++i;
        tracker.reset(*platform.spec().home);
        const PoseResult quick = platform.fk(joints.q), proved = tracker.update(joints.q);
        ++unsolved[!quick.solved()][!proved.solved()];
        if (quick.solved() && proved.solved()) {
          ++(test::pose_error(quick.pose, proved.pose) < 1e-6 ? same : different);
        }
      }
    }
    fmt::print("| {} | {} | {} | {} | {} | {} |\n", fmt::streamed(family), same, different,
               unsolved[0][1], unsolved[1][0], unsolved[1][1]);
  }
}

}  // namespace
}  // namespace strutwork::bench

void strutwork::bench::run(const Arguments& /*arguments*/) {
  assembly_modes();
  sensor_health();
}
