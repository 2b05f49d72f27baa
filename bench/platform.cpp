// Platform kinematics beside LinuxCNC's genhexkins, on its default geometry and on other families.
#include <fmt/core.h>
#include <fmt/ostream.h>

#include <algorithm>
#include <chrono>
#include <strutwork/core/euler.hpp>
#include <strutwork/platform/tracker.hpp>

#include "core/scalar.hpp"
#include "peers/genhexkins.hpp"
#include "scoreboard.hpp"
#include "support/platforms.hpp"
#include "support/pose_error.hpp"

namespace strutwork::bench {
namespace {

constexpr double inch = 0.0254, degree = pi / 180;
constexpr std::size_t samples = 4000;

/// True poses with their readings, and a solver's answers.
struct Job {
  Job(Platform robot, const std::function<Pose(std::size_t)>& pose_at, double noise = 0)
      : platform(std::move(robot)), n(platform.joint_count()), q(samples * n) {
    for (std::size_t i = 0; i < samples; ++i) truth.push_back(pose_at(i));
    platform.ik(truth, q, outcomes);
    Random random(1);
    for (double& reading : q) reading += noise * random.normal();
  }

  Eigen::Map<const Eigen::VectorXd> row(std::size_t i) const { return {&q[i * n], n}; }

  Score timed(const std::function<void()>& work) const {
    const double time = nanoseconds(samples, work);
    return {.ours = time, .checks = checks()};
  }
  Score time_each(const auto& solve) {
    return timed([&] {
      for (std::size_t i = 0; i < samples; ++i) {
        const PoseResult result = solve(row(i));
        found[i] = result.pose;
        outcomes[i] = result;
      }
    });
  }
  Score time_single(const FkOptions& options = {}) {
    return time_each([&](const Joints& readings) { return platform.fk(readings, options); });
  }
  Score time_tracking() {
    PlatformTracker tracker(platform);
    return time_each([&](const Joints& readings) { return tracker.update(readings); });
  }
  Score time_batch() {
    return timed([&] { platform.fk(q, found, outcomes, {}, {.threads = 1}); });
  }

  /// Of the last answers: the worst error as a share of the robot's size, and the failures.
  std::string checks() const {
    double worst = 0;
    int failures = 0;
    for (std::size_t i = 0; i < samples; ++i) {
      if (!outcomes[i].ok()) {
        ++failures;
      } else {
        worst = std::max(worst, test::pose_error(found[i], truth[i], platform.size()));
      }
    }
    return fmt::format("error {:.0e}, {} failed", worst, failures);
  }

  Platform platform;
  int n;
  std::vector<double> q;
  std::vector<Pose> truth, found{samples};
  std::vector<Outcome> outcomes{samples};
};

/// Every axis swings by up to `shift` or `turn`, at 0.25 to 1 Hz; the samples repeat seamlessly.
Pose on_motion(const Platform& platform, std::size_t sample, double shift, double turn) {
  constexpr std::array<double, 6> hertz{0.5, 0.75, 1, 0.75, 0.5, 0.25};
  Vector6 swing = Vector6::Zero();
  for (const int k : platform.freedoms()) {
    swing[k] = (k < 3 ? shift : turn) * std::sin(2 * pi * hertz[k] * 1e-3 * sample + k);
  }
  return displaced(*platform.spec().home, swing);
}

Platform linuxcnc_hexapod() {
  const std::array<Vector3, 3> base{{{-22.95, 13.25, 0}, {22.95, 13.25, 0}, {0, -26.5, 0}}};
  const std::array<Vector3, 6> top{{{-1, 11.5, 0},
                                    {1, 11.5, 0},
                                    {10.459, -4.884, 0},
                                    {9.459, -6.616, 0},
                                    {-9.459, -6.616, 0},
                                    {-10.459, -4.884, 0}}};
  PlatformSpec spec{.home = Pose{Vector3(0, 0, 20 * inch)}};
  for (int i = 0; i < 6; ++i) {
    spec.legs.push_back({.base = base[(i + 1) / 2 % 3] * inch, .platform = top[i] * inch});
  }
  return Platform(spec);
}

Genhexkins::Pose to_peer(const Pose& pose) {
  const Vector3 p = pose.position / inch, angles = EulerOrder().angles(pose.orientation) / degree;
  return {p.x(), p.y(), p.z(), angles[2], angles[1], angles[0]};
}

/// Times genhexkins on the job, each call from home or from the last answer.
Score peer_score(const Genhexkins& peer, Job job, bool tracking) {
  std::vector<Genhexkins::Joints> joints(samples);
  std::vector<Genhexkins::Pose> answers(samples);
  for (std::size_t i = 0; i < samples * 6; ++i) joints[i / 6][i % 6] = job.q[i] / inch;
  const Genhexkins::Pose start = to_peer(tracking ? job.truth.back() : *job.platform.spec().home);
  const double time = nanoseconds(samples, [&] {
    for (std::size_t i = 0; i < samples; ++i) {
      answers[i] = tracking && i > 0 ? answers[i - 1] : start;
      job.outcomes[i].status =
          peer.forward(joints[i], answers[i]) ? Status::ok : Status::no_convergence;
    }
  });
  for (std::size_t i = 0; i < samples; ++i) {
    const Genhexkins::Pose& a = answers[i];
    job.found[i] = {Vector3(a[0], a[1], a[2]) * inch,
                    EulerOrder().rotation(Vector3(a[5], a[4], a[3]) * degree)};
  }
  return {.peer = "genhexkins", .theirs = time, .checks = job.checks()};
}

void compare(const std::string& work, const Score& ours, const Score& peer, double target) {
  print({work, ours.ours, peer.peer, peer.theirs, target, ours.checks + "; peer " + peer.checks});
}

/// The 99.99th percentile of single updates, the clock's own time included.
double slow_update(const Job& job) {
  PlatformTracker tracker(job.platform, {.guess = job.truth.back()});
  std::vector<double> times(250 * samples);
  for (std::size_t i = 0; i < times.size(); ++i) {
    const auto start = std::chrono::steady_clock::now();
    tracker.update(job.row(i % samples));
    times[i] =
        std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
  }
  const auto slow = times.end() - static_cast<std::ptrdiff_t>(times.size() / 10000);
  std::nth_element(times.begin(), slow, times.end());
  return *slow;
}

void time_ik(const Genhexkins& peer, Job& job) {
  std::vector<Genhexkins::Pose> poses;
  for (const Pose& pose : job.truth) poses.push_back(to_peer(pose));
  std::vector<Genhexkins::Joints> joints(samples);
  const double theirs = nanoseconds(samples, [&] {
    for (std::size_t i = 0; i < samples; ++i) peer.inverse(poses[i], joints[i]);
  });
  const auto report = [&](const std::string& work, const std::function<void()>& run) {
    const double ours = nanoseconds(samples, run);
    double gap = 0;
    for (std::size_t i = 0; i < samples * 6; ++i) {
      gap = std::max(gap, abs(job.q[i] / inch - joints[i / 6][i % 6]));
    }
    print({work, ours, "genhexkins", theirs, 0, fmt::format("they agree to {:.0e} in", gap)});
  };
  report("ik, one call", [&] {
    for (std::size_t i = 0; i < samples; ++i) {
      std::copy_n(job.platform.ik(job.truth[i]).q.data(), 6, &job.q[6 * i]);
    }
  });
  report("ik, batch", [&] { job.platform.ik(job.truth, job.q, job.outcomes, {.threads = 1}); });
}

void beside_genhexkins() {
  print_heading("Platform kinematics, LinuxCNC's hexapod");
  const Genhexkins peer;
  const Platform hexapod = linuxcnc_hexapod();
  const auto moving = [&](std::size_t i) { return on_motion(hexapod, i, 3 * inch, 10 * degree); };
  Job smooth(hexapod, moving), noisy(hexapod, moving, 1e-5);
  compare("tracking at 1 kHz", smooth.time_tracking(), peer_score(peer, smooth, true), 30);
  print({"tracking, 99.99th percentile", slow_update(smooth)});
  compare("tracking, 10 µm of noise", noisy.time_tracking(), peer_score(peer, noisy, true), 0);

  Random random(2);
  Job far(hexapod, [&](std::size_t) {
    return Pose{hexapod.spec().home->position + random.in_cube(5 * inch),
                EulerOrder().rotation(random.in_cube(20 * degree))};
  });
  const Score from_home = peer_score(peer, far, false);
  compare("one solve from home, ±5 in, ±20°", far.time_single(), from_home, 15);
  const std::string_view isa = instruction_set();
  compare("the same in a batch", far.time_batch(), from_home,
          isa == "avx512" ? 150
          : isa == "avx2" ? 80
                          : 0);
  compare("the same by `matrix`", far.time_single({FkMethod::matrix}), from_home, 3);
  time_ik(peer, far);
}

void other_families() {
  using test::Family;
  print_heading("Platform forward kinematics, other families");
  for (const Family family :
       {Family::delta, Family::planar_rrr, Family::rotary, Family::cable, Family::twelve_legs}) {
    Random random(3);
    const Platform platform(test::random_spec(family, random));
    const std::string name =
        fmt::format("{} ({} legs)", fmt::streamed(family), platform.joint_count());
    Job motion(platform, [&](std::size_t i) { return on_motion(platform, i, 0.05, 0.1); });
    Job far(platform, [&](std::size_t) { return test::random_pose(platform, random, 1.3); });
    const auto report = [&](const std::string& work, Score score) {
      score.work = name + work;
      print(score);
    };
    report(", tracking", motion.time_tracking());
    report(", from home", far.time_single());
    report(", batch", far.time_batch());
  }
}

}  // namespace
}  // namespace strutwork::bench

void strutwork::bench::run(const Arguments& /*arguments*/) {
  beside_genhexkins();
  other_families();
}
