// The design analyses with their defaults, on every core, and the real-time call for travel.
#include <fmt/core.h>

#include <chrono>
#include <numbers>
#include <strutwork/io/design.hpp>

#include "core/random.hpp"
#include "scoreboard.hpp"

namespace strutwork::bench {
namespace {

/// Of one run, as a user would wait for it.
template <class Work>
double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void measure(const std::string& name, const RobotFile& file) {
  const Platform& platform = std::get<Platform>(file.robot);
  WorkspaceSummary summary;
  const double analysis = seconds_for([&] { summary = summarize_workspace(platform); });

  std::vector<Oscillation> waves;
  for (const int k : platform.freedoms()) {  // They never repeat, so the motion is the longest.
    waves.push_back(
        {k, std::min(summary.travel[k].positive.distance, 1.0) / 10, std::sqrt(0.1 + 0.1 * k)});
  }
  Sizing sizing;
  const double size =
      seconds_for([&] { sizing = size_drives(file, oscillate(summary.start, waves)); });

  const Workspace workspace(platform);
  const double travel =
      nanoseconds(2 * platform.freedoms().size(), [&] { workspace.travel(summary.start); });
  const WorstPose& worst = summary.worst;
  fmt::print("| {} | {:.2f} s | ±{:.2f}% | {} | {:.2f} s, {} samples, {} unsolved | {:.0f} µs |\n",
             name, analysis, 100 * summary.volume.error / summary.volume.value,
             worst.singular ? "reachable" : (worst.proved ? "none, proved" : "none, sampled"), size,
             sizing.samples, sizing.unsolved, travel / 1e3);
}

/// The travel from home along `direction`, by small steps of inverse kinematics and then bisection.
double stepped_travel(const Platform& platform, const Vector6& direction) {
  double distance = 0;
  for (double step = 1e-4; step > 1e-15; step /= 2) {
    while (platform.ik(displaced(*platform.spec().home, direction * (distance + step))).ok()) {
      distance += step;
    }
  }
  return distance;
}

/// The volume within `reach` of home along each axis that inverse kinematics accepts.
Volume sampled_volume(const Platform& platform, double reach) {
  constexpr int samples = 10'000'000;
  Random random(1);
  double hits = 0;
  for (int sample = 0; sample < samples; ++sample) {
    hits += platform.ik({platform.spec().home->position + random.in_cube(reach)}).ok() ? 1 : 0;
  }
  const double share = std::pow(2 * reach, 3) / samples;
  return {hits * share, 2.58 * std::sqrt(hits) * share};
}

using Distance = std::function<double(const Vector6& direction)>;

void compare(const std::string& name, const Platform& platform, const Distance& distance,
             const Volume& expected) {
  const Workspace workspace(platform);
  double worst = 0;
  for (const int k : platform.freedoms()) {
    for (const double sign : {-1, 1}) {
      const Vector6 direction = sign * Vector6::Unit(k);
      const Travel travel = workspace.travel(*platform.spec().home, direction);
      worst = std::max(worst, std::abs(travel.distance - distance(direction)));
    }
  }
  const Volume volume = workspace.volume(*platform.spec().home);
  fmt::print("| {} | {:.0e} | {:.5g} ± {:.2g} | {:.5g} ± {:.2g} |\n", name, worst, volume.value,
             volume.error, expected.value, expected.error);
}

void compare_with_brute_force(const std::string& name, const RobotFile& file, double reach) {
  const Platform& platform = std::get<Platform>(file.robot);
  compare(
      name + ", brute force", platform,
      [&](const Vector6& direction) { return stepped_travel(platform, direction); },
      sampled_volume(platform, reach));
}

/// A point on three struts, of which one keeps it in half of a shell with radii of 1 and 2.
void compare_with_a_shell() {
  const Platform shell({.motion = Motion::translation,
                        .home = Pose{Vector3(0, 0, 1.5)},
                        .legs = {{.range = {1, 2}}, {.base = {5, 0, 0}}, {.base = {0, 5, 0}}}});
  compare("half a shell, closed form", shell,
          [](const Vector6& direction) { return direction[2] != 0 ? 0.5 : std::sqrt(1.75); },
          {14 * std::numbers::pi / 3});
}

RobotFile with_stroke(RobotFile file, const Range& range) {
  PlatformSpec spec = std::get<Platform>(file.robot).spec();
  for (Leg& leg : spec.legs) leg.range = range;
  file.robot = Platform(spec);
  return file;
}

}  // namespace
}  // namespace strutwork::bench

void strutwork::bench::run(const Arguments& /*arguments*/) {
  fmt::print(
      "\n### Workspace and sizing, on every core (target: 2 s each for a hexapod on two)\n\n"
      "| robot | `workspace` | volume's error | singularity | `size` | travel one way, one thread "
      "|\n"
      "| --- | --- | --- | --- | --- | --- |\n");
  for (const char* name :
       {"tran-vu", "rotary-hexapod", "slider-hexapod", "shake-table", "cable-robot", "delta"}) {
    measure(name, load_example(name));
  }
  const RobotFile rubin = load_robot(STRUTWORK_SOURCE_DIR "/tests/cases/rubin-camera.toml");
  measure("rubin-camera", rubin);
  for (const double stroke : {0.2, 0.3, 0.35}) {
    measure(fmt::format("tran-vu, stroke cut to {} m", stroke),
            with_stroke(load_example("tran-vu"), {1.5 - stroke / 2, 1.5 + stroke / 2}));
  }

  fmt::print(
      "\n### Travel and volume against references (target: volumes agree within their errors)\n\n"
      "| robot and reference | worst error in travel, m or rad | volume, m³ | reference, m³ |\n"
      "| --- | --- | --- | --- |\n");
  compare_with_a_shell();
  compare_with_brute_force("tran-vu", load_example("tran-vu"), 0.7);
  compare_with_brute_force("rubin-camera", rubin, 0.045);
}
