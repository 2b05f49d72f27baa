// The design analyses with their defaults, on every core, and the real-time call for travel.
#include <fmt/core.h>

#include <chrono>
#include <strutwork/io/design.hpp>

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

RobotFile with_stroke(RobotFile file, const Range& range) {
  PlatformSpec spec = std::get<Platform>(file.robot).spec();
  for (Leg& leg : spec.legs) leg.range = range;
  file.robot = Platform(spec);
  return file;
}

}  // namespace
}  // namespace strutwork::bench

int main() {
  using namespace strutwork;
  fmt::print(
      "\n### Workspace and sizing, on every core (target: 2 s each for a hexapod on two)\n\n"
      "| robot | `workspace` | volume's error | singularity | `size` | travel one way, one thread "
      "|\n"
      "| --- | --- | --- | --- | --- | --- |\n");
  for (const char* name :
       {"tran-vu", "rotary-hexapod", "slider-hexapod", "shake-table", "cable-robot", "delta"}) {
    bench::measure(name, load_example(name));
  }
  bench::measure("rubin-camera", load_robot(STRUTWORK_SOURCE_DIR "/tests/cases/rubin-camera.toml"));
  for (const double stroke : {0.2, 0.3, 0.35}) {
    bench::measure(
        fmt::format("tran-vu, stroke cut to {} m", stroke),
        bench::with_stroke(load_example("tran-vu"), {1.5 - stroke / 2, 1.5 + stroke / 2}));
  }
}
