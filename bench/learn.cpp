// Training networks, and solving with them beside the exact solvers.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <strutwork/io/network_file.hpp>
#include <strutwork/io/table.hpp>

#include "core/scalar.hpp"
#include "learn/samples.hpp"
#include "scoreboard.hpp"
#include "support/arms.hpp"

namespace strutwork::bench {
namespace {

constexpr std::size_t sample_count = 2000;
const Execution one_core{1}, two_cores{2};

const char* verdict(bool met) { return met ? "met" : "MISSED"; }

/// What `work` returns, and the nanoseconds of its one run.
template <class Work>
auto timed_once(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  auto result = work();
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  return std::pair(std::move(result), time.count());
}

std::string raw_errors(const Evaluation& unseen) {
  const Errors& position = unseen.raw_position;
  return fmt::format(
      "raw: mean {:.3g} mm, median {:.3g} mm and {:.2g}°, 99th percentile {:.3g} mm, worst {:.3g} "
      "mm",
      1e3 * position.mean, 1e3 * position.median, unseen.raw_angle.median * 180 / pi,
      1e3 * position.p99, 1e3 * position.worst);
}

/// A solver's time and errors on some samples.
struct Run {
  double time = 0;
  double iterations = 0;  ///< Those spent on all samples, for each that was solved.
  std::string checks;
};

/// solve(row) gives a result, and miss(result, row) its error in metres.
template <class Solve, class Miss>
Run run_solver(const Solve& solve, const Miss& miss) {
  double solved = 0, iterations = 0, total = 0, worst = 0;
  for (std::size_t row = 0; row < sample_count; ++row) {
    const auto result = solve(row);
    iterations += result.iterations;
    if (!result.ok()) continue;
    ++solved;
    total += miss(result, row);
    worst = std::max(worst, miss(result, row));
  }
  const double time = nanoseconds(sample_count, [&] {
    for (std::size_t row = 0; row < sample_count; ++row) solve(row);
  });
  return {time, iterations / solved,
          fmt::format("{:.2f}% ok, {:.2f} iterations, mean {:.1e} mm, worst {:.1e} mm",
                      100 * solved / sample_count, iterations / solved, 1e3 * total / solved,
                      1e3 * worst)};
}

void compare(const std::string& work, const Run& ours, const std::string& peer, const Run& theirs) {
  print({work, ours.time, peer, theirs.time, 0, ours.checks + "; peer: " + theirs.checks});
}

void score_paper_table(const RobotFile& file, const RbfNetwork& network) {
  TableReader table(STRUTWORK_SOURCE_DIR "/tests/cases/tran-vu.exact.csv", table_layout(file), {});
  table.select(Quantity::q);
  table.select(Quantity::pose);
  InputRows rows = table.read_all();
  const Pairs pairs{rows.q, rows.poses};
  const Evaluation found = evaluate(network, pairs);
  const double time = nanoseconds(rows.count, [&] {
    for (std::size_t row = 0; row < rows.count; ++row) network.fk(joints_of(pairs, row));
  });
  print({.work = "tran-vu, the loop on the paper's ten rows",
         .ours = time,
         .checks = fmt::format("at most {} passes and {:.1e} mm; 4 passes to 0.001 mm {}",
                               found.iterations.worst, 1e3 * found.refined_position.worst,
                               verdict(found.solved == 10 && found.iterations.worst <= 4 &&
                                       found.refined_position.worst <= 1e-6))});
}

void score_rbf_solving(const RbfNetwork& network) {
  const Platform& platform = network.platform();
  Random random(7);
  const Pairs pairs = sample_platform(platform, network.start(), {}, sample_count, random);
  const auto run = [&](const auto& solver, const auto& how) {
    return run_solver([&](std::size_t row) { return solver.fk(joints_of(pairs, row), how); },
                      [&](const PoseResult& result, std::size_t row) {
                        return (result.pose.position - pairs.poses[row].position).norm();
                      });
  };
  const Run newton = run(platform, FkOptions());
  const std::string peer = "Newton from home";
  compare("tran-vu, one checked pass, to 5 mm", run(network, RbfLoop{1, 1, 5e-3}), peer, newton);
  compare("tran-vu, the correcting loop", run(network, RbfLoop()), peer, newton);
  compare("tran-vu, Newton from the network", run(network, FkMethod::newton), peer, newton);

  std::vector<Pose> poses(sample_count);
  std::vector<Outcome> outcomes(sample_count);
  const auto batch = [&](const auto& solver, const auto& how) {
    return nanoseconds(sample_count, [&] { solver.fk(pairs.q, poses, outcomes, how, one_core); });
  };
  print({"tran-vu, the loop in a batch", batch(network, RbfLoop()), "Newton in a batch",
         batch(platform, FkOptions())});
}

void score_rbf() {
  const RobotFile file = load_example("tran-vu");
  const auto& platform = std::get<Platform>(file.robot);
  RbfOptions options{{.execution = two_cores}};
  const auto [fitted, time] = timed_once([&] { return train_rbf(platform, options); });
  print({.work = "tran-vu, training by least squares",
         .ours = time,
         .checks =
             fmt::format("{}; 0.3 mm {}; 2 s {}", raw_errors(fitted.unseen),
                         verdict(fitted.unseen.raw_position.mean <= 3e-4), verdict(time <= 2e9))});
  options.rule.emplace();
  const auto [ruled, rule_time] = timed_once([&] { return train_rbf(platform, options); });
  print({.work = "tran-vu, training by the paper's rule",
         .ours = rule_time,
         .checks = fmt::format("{}; {:.1f} passes", raw_errors(ruled.unseen),
                               ruled.unseen.iterations.mean)});
  score_paper_table(file, fitted.network);
  score_rbf_solving(fitted.network);
}

void score_article() {
  const auto [article, time] = timed_once([] {
    return train_mlp(test::three_link(), {{.execution = two_cores}, MlpPreset::article});
  });
  // Debian's PyTorch belongs to Debian's interpreter.
  FILE* peer =
      popen("/usr/bin/python3 '" STRUTWORK_SOURCE_DIR "/bench/peers/article_torch.py'", "r");
  double seconds = 0, error = 0;
  const bool ran = peer && std::fscanf(peer, "%lf %lf", &seconds, &error) == 2;
  if (peer) pclose(peer);
  print({"three-link, training by the article's recipe", time, ran ? "PyTorch" : "", 1e9 * seconds,
         ran ? 5.0 : 0.0,
         raw_errors(article.unseen) +
             (ran ? fmt::format("; peer: mean {:.3g} mm", 1e3 * error) : "; PyTorch did not run")});
}

void score_three_link() {
  const auto [usual, time] =
      timed_once([] { return train_mlp(test::three_link(), {{.execution = two_cores}}); });
  print({.work = "three-link, training by default",
         .ours = time,
         .checks = fmt::format("{}; 1 mm in 30 s {}", raw_errors(usual.unseen),
                               verdict(usual.unseen.raw_position.mean <= 1e-3 && time <= 30e9))});
}

void score_elbows() {
  DhSpec rows = test::three_link().dh().value();
  rows.rows[1].joint.range = {-pi / 2, pi / 2};
  const Arm arm(rows);
  const Task position{Aim::none};
  const auto [trained, time] = timed_once([&] {
    return train_mlp(arm, {{.execution = two_cores}, {}, position});
  });
  Random random(8);
  int with_two = 0, found_both = 0;
  for (std::size_t trial = 0; trial < sample_count; ++trial) {
    const JointVector q = test::random_joints(arm, random);
    const Vector3 other_elbow(q[0], q[1] + q[2], -q[2]);
    if (!test::within_limits(arm, other_elbow)) continue;
    JointResult solutions[max_heads];
    const std::span found(solutions, trained.network.ik_all(arm.fk(q).pose, solutions, {position}));
    const auto has = [&](const Joints& wanted) {
      return std::ranges::any_of(found, [&](auto& one) { return (one.q - wanted).norm() < 1e-3; });
    };
    ++with_two;
    found_both += has(q) && has(other_elbow) ? 1 : 0;
  }
  print({.work = "three-link with a ±90° shoulder, training on positions",
         .ours = time,
         .checks = fmt::format("{}; both elbows for {} of {} targets that have two",
                               raw_errors(trained.unseen), found_both, with_two)});
}

void score_mlp_solving(const std::string& name, const MlpNetwork& network) {
  const Arm& arm = network.arm();
  Random random(9);
  const std::vector<Pose> targets = sample_arm(arm, {}, sample_count, random).poses;
  const std::vector<double> starts = sample_arm(arm, {}, sample_count * network.heads(), random).q;
  std::vector<double> proposals(network.heads() * arm.joint_count());
  const auto run = [&](const auto& solve) {
    return run_solver(solve, [&](const JointResult& result, std::size_t row) {
      return test::miss(arm, result.q, targets[row], {Aim::none});
    });
  };
  Run learned = run([&](std::size_t row) {
    network.propose(targets[row], proposals);
    return arm.refine(targets[row], proposals);
  });
  const Run blind = run([&](std::size_t row) {
    return arm.refine(targets[row], {&starts[row * proposals.size()], proposals.size()});
  });
  learned.checks += fmt::format("; half the peer's iterations {}",
                                verdict(2 * learned.iterations <= blind.iterations));
  compare(name + ", refining 16 proposals", learned, "16 random starts", blind);
  compare(name + ", ik from the network",
          run([&](std::size_t row) { return network.ik(targets[row]); }), "ik with no network",
          run([&](std::size_t row) { return arm.ik(targets[row]); }));

  std::vector<double> q(sample_count * arm.joint_count());
  std::vector<Outcome> outcomes(sample_count);
  const auto batch = [&](const auto& solver) {
    return nanoseconds(sample_count, [&] { solver.ik(targets, q, outcomes, {}, one_core); });
  };
  print({name + ", ik from the network in a batch", batch(network), "ik in a batch", batch(arm)});
}

void score_arm(const std::string& name, const Arm& arm) {
  const auto [trained, time] =
      timed_once([&] { return train_mlp(arm, {{.execution = two_cores}}); });
  print({.work = name + ", training by default",
         .ours = time,
         .checks =
             fmt::format("{}; a median of 20 mm in 5 minutes {}", raw_errors(trained.unseen),
                         verdict(trained.unseen.raw_position.median <= 0.02 && time <= 300e9))});
  score_mlp_solving(name, trained.network);
}

}  // namespace
}  // namespace strutwork::bench

/// Arguments name the parts to run; by default, all.
void strutwork::bench::run(const Arguments& arguments) {
  print_heading("Learned solvers: training on two cores, solving on one");
  const auto wanted = [&](std::string_view part) {
    return arguments.empty() || std::ranges::count(arguments, part) > 0;
  };
  if (wanted("rbf")) score_rbf();
  if (wanted("three-link")) score_three_link();
  if (wanted("elbows")) score_elbows();
  if (wanted("ur5")) score_arm("UR5", test::ur5());
  if (wanted("panda")) score_arm("Panda", test::panda());
  if (wanted("article")) score_article();
}
