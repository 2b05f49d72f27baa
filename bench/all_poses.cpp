// Every pose of a platform: how surely, and how fast beside PHCpack's black-box solver.
#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "scoreboard.hpp"
#include "support/assemblies.hpp"

namespace strutwork::bench {
namespace {

using test::Assembly;
using Clock = std::chrono::steady_clock;

double nanoseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

void run_trials(int trials) {
  const int layouts = test::layout_names.size();
  int all_found = 0;
  double all_time = 0;
  for (int layout = 0; layout < layouts; ++layout) {
    Random random(100 + layout);
    const int count = (trials + layout) / layouts;
    int found = 0, complete = 0, singular = 0;
    double time = 0, worst = 0, worst_singular = 0;
    for (int trial = 0; trial < count; ++trial) {
      const auto [platform, pose, q] = random_assembly(static_cast<test::Layout>(layout), random);
      const Clock::time_point start = Clock::now();
      const AllPoses list = all_poses(platform, q);
      time += nanoseconds_since(start);
      // Rounding the readings moves a pose where m merge by the m-th root of the rounding.
      const bool merges = platform.conditioning(pose) < 1e-6;
      const double error = test::distance_to_list(pose, list, platform.size());
      found += error < (merges ? 1e-3 : 1e-8);
      complete += list.status == Status::ok;
      singular += merges;
      (merges ? worst_singular : worst) = std::max(merges ? worst_singular : worst, error);
    }
    std::string checks = fmt::format("{} lists complete; true pose in {} of {}, to {:.0e}",
                                     complete, found, count, worst);
    if (singular > 0)
      checks += fmt::format(", but {} singular ones to {:.0e}", singular, worst_singular);
    print({.work = fmt::format("all poses, {}", test::layout_names[layout]),
           .ours = time / count,
           .checks = checks});
    all_found += found;
    all_time += time;
  }
  print({.work = "all poses, every layout",
         .ours = all_time / trials,
         .checks = fmt::format("true pose in {} of {}", all_found, trials)});
}

/// A leg's equation in Cayley's parameters c, with u = position − c × position and w = c·u.
std::string leg_polynomial(const Leg& leg, double length) {
  const Vector3 gap = leg.platform - leg.base, sum = leg.platform + leg.base;
  std::string text =
      fmt::format("(w{:+.17e}*c0{:+.17e}*c1{:+.17e}*c2)^2\n", gap[0], gap[1], gap[2]);
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    text +=
        fmt::format("+(u{}{:+.17e}{:+.17e}*c{}{:+.17e}*c{})^2\n", i, gap[i], sum[k], j, -sum[j], k);
  }
  return text + fmt::format("-{:.17e}*(1+c0^2+c1^2+c2^2)", length * length);
}

/// Subtracting the first leg's equation from the others leaves PHCpack fewer paths to follow.
std::string polynomials(const Assembly& assembly) {
  const std::vector<Leg>& legs = assembly.platform.spec().legs;
  const std::string first = leg_polynomial(legs[0], assembly.q[0]);
  std::string text = "7\n" + first + ";\n";
  for (int i = 1; i < 6; ++i) {
    text += fmt::format("{}-({});\n", leg_polynomial(legs[i], assembly.q[i]), first);
  }
  return text + "w-c0*u0-c1*u1-c2*u2;\n";
}

/// PHCpack appends its solutions to its input, with a line such as "c0 : 0.1 0.0" for each unknown.
std::vector<Pose> read_real_roots(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::vector<Pose> poses;
  std::map<std::string, double> root;
  double imaginary = 0;
  for (std::string line; std::getline(file, line);) {
    std::string name, colon;
    double re = 0, im = 0;
    if (std::istringstream(line) >> name >> colon >> re >> im) {
      root[name] = re;
      imaginary += std::abs(im);
    } else if (name == "==") {
      const Vector3 c(root["c0"], root["c1"], root["c2"]), u(root["u0"], root["u1"], root["u2"]);
      const Vector3 position = (u + c.cross(u) + c * c.dot(u)) / (1 + c.squaredNorm());
      if (imaginary < 1e-7)
        poses.push_back({position, Quaternion(1, c[0], c[1], c[2]).normalized()});
      imaginary = 0;
    }
  }
  return poses;
}

/// Returns whether PHCpack could be run.
bool compare_with_phcpack(int platforms) {
  const auto folder =
      std::filesystem::temp_directory_path() / fmt::format("strutwork-phc-{}", getpid());
  const std::string command =
      fmt::format("cd '{}' && phc -b -0 system log </dev/null >/dev/null", folder.string());
  Random random(7);
  double ours = 0, theirs = 0, worst = 0;
  std::size_t our_roots = 0, their_roots = 0;
  int same = 0;
  for (int trial = 0; trial < platforms; ++trial) {
    const Assembly assembly = test::random_assembly(test::Layout::general, random);
    std::filesystem::create_directory(folder);
    std::ofstream(folder / "system") << polynomials(assembly);
    const Clock::time_point start = Clock::now();
    const bool ran = std::system(command.c_str()) == 0;
    theirs += nanoseconds_since(start) / platforms;
    const std::vector<Pose> roots = read_real_roots(folder / "system");
    std::filesystem::remove_all(folder);
    if (!ran) return false;

    AllPoses list;
    ours += nanoseconds(1, [&] { list = all_poses(assembly.platform, assembly.q); }) / platforms;
    double gap = 0;
    for (const Pose& root : roots) gap = std::max(gap, test::distance_to_list(root, list, 1));
    same += gap < 1e-8 && roots.size() == list.poses.size();
    worst = std::max(worst, gap);
    our_roots += list.poses.size();
    their_roots += roots.size();
  }
  print({"all poses, general hexapod", ours, "PHCpack `phc -b`", theirs, 1500,
         fmt::format("the same real roots on {} of {} platforms, to {:.0e}; ours {}, theirs {}",
                     same, platforms, worst, our_roots, their_roots)});
  return true;
}

void time_first_call() {
  Random random(1);
  const Assembly assembly = test::random_assembly(test::Layout::general, random);
  const Clock::time_point start = Clock::now();
  all_poses(assembly.platform, assembly.q);
  print({"all poses, a program's first call", nanoseconds_since(start)});
}

}  // namespace
}  // namespace strutwork::bench

/// The arguments, if any, are the number of trials and the number of platforms for PHCpack.
void strutwork::bench::run(const Arguments& arguments) {
  print_heading("Every pose for a set of readings");
  time_first_call();
  run_trials(!arguments.empty() ? std::stoi(arguments[0]) : 10'000);
  if (compare_with_phcpack(arguments.size() > 1 ? std::stoi(arguments[1]) : 20)) return;
  throw std::runtime_error("phc could not be run; install the package phcpack");
}
