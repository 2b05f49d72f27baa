// Arms from example-robot-data against KDL and Pinocchio, on one thread.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <chrono>
#include <strutwork/arm/to_mechanism.hpp>
#include <strutwork/arm/tracker.hpp>
#include <strutwork/io/robot_file.hpp>
#include <strutwork/mechanism/solver.hpp>

#include "peers/kdl.hpp"
#include "peers/pinocchio.hpp"
#include "scoreboard.hpp"
#include "support/arms.hpp"

namespace strutwork::bench {
namespace {

using test::Sampling;

const IkOptions timed_options{.tolerance = 1e-6};

struct Subject {
  std::string name;
  Arm arm;
  double kdl_target = 0;
};

Arm load_arm(const std::string& file, const std::string& tip, const std::string& base = "") {
  return std::get<Arm>(
      load_robot(STRUTWORK_ROBOT_DATA "/" + file, {.base = base, .tip = tip}).robot);
}

struct Samples {
  std::vector<double> rows;
  std::vector<Pose> poses;
  int joints;

  Samples(const Arm& arm, std::size_t count, Sampling sampling = Sampling::uniform)
      : joints(arm.joint_count()) {
    Random random(7);
    for (std::size_t i = 0; i < count; ++i) add(arm, test::random_joints(arm, random, sampling));
  }

  void add(const Arm& arm, const JointVector& q) {
    rows.insert(rows.end(), q.begin(), q.end());
    poses.push_back(arm.link_poses(q)[arm.tip_link()]);
  }
  std::size_t size() const { return poses.size(); }
  Eigen::Map<const Eigen::VectorXd> q(std::size_t i) const { return {&rows[i * joints], joints}; }
};

/// Counts the answers that are called solved, and checks each of them.
struct Audit {
  std::size_t tried = 0, solved = 0, wrong = 0;

  void add(const Arm& arm, const Pose& target, const std::optional<JointVector>& q,
           double tolerance) {
    ++tried;
    if (!q) return;
    ++solved;
    constexpr double rounding = 1e-14;
    if (!test::within_limits(arm, *q) || test::miss(arm, *q, target) > tolerance + rounding)
      ++wrong;
  }
  std::string text() const {
    return fmt::format("{} of {} solved, {} falsely", solved, tried, wrong);
  }
};

std::optional<JointVector> if_ok(const JointResult& result) {
  return result.ok() ? std::optional(result.q) : std::nullopt;
}

/// Our time for each target, and the audit of our answers.
template <class Solve>
Score score_ik(const std::string& work, const Arm& arm, const std::vector<Pose>& targets,
               double tolerance, const Solve& solve) {
  Audit audit;
  for (std::size_t i = 0; i < targets.size(); ++i)
    audit.add(arm, targets[i], if_ok(solve(i)), tolerance);
  const std::size_t timed = std::min<std::size_t>(targets.size(), 10000);
  const double ours = nanoseconds(timed, [&] {
    for (std::size_t i = 0; i < timed; ++i) benchmark::DoNotOptimize(solve(i));
  });
  return {.work = work, .ours = ours, .checks = audit.text()};
}

double compare_with_kdl(const Subject& subject, std::size_t count) {
  const Arm& arm = subject.arm;
  const Samples samples(arm, count);
  Score score =
      score_ik("ik with no guess, " + subject.name, arm, samples.poses, timed_options.tolerance,
               [&](std::size_t i) { return arm.ik(samples.poses[i], timed_options); });
  KdlWithRestarts kdl(arm, timed_options.tolerance);
  std::vector<std::optional<JointVector>> answers(samples.size());
  score.peer = "KDL LMA with restarts";
  score.target = subject.kdl_target;
  score.theirs = infinity;
  // A few hard targets make up much of its time, so it gets all of ours, but fewer passes.
  for (int pass = 0; pass < 2; ++pass) {
    Random random(8);
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < answers.size(); ++i) answers[i] = kdl.ik(samples.poses[i], random);
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    score.theirs = std::min(score.theirs, time.count() / static_cast<double>(answers.size()));
  }
  Audit audit;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    audit.add(arm, samples.poses[i], answers[i], timed_options.tolerance);
  }
  score.checks += "; KDL " + audit.text();
  print(score);
  return score.ours;
}

/// Each joint swings at up to 1.8 rad/s.
void time_motion(const Subject& subject, double with_no_guess) {
  const Arm& arm = subject.arm;
  Samples motion(arm, 0);
  for (int i = 0; i < 5000; ++i) {
    JointVector q(arm.joint_count());
    for (int j = 0; j < q.size(); ++j) {
      const Range range = test::sampled_range(arm, j);
      q[j] =
          (range.lower + range.upper) / 2 + 0.7 + 0.45 * std::sin(i * 1e-3 * (1.5 + 0.4 * j) + j);
    }
    motion.add(arm, q);
  }
  ArmTracker tracker(arm, timed_options);
  Score score = score_ik("ik along a 1 kHz motion, " + subject.name, arm, motion.poses,
                         timed_options.tolerance, [&](std::size_t i) {
                           if (i == 0) tracker.reset(motion.q(0));
                           return tracker.update(motion.poses[i]);
                         });
  print({score.work, score.ours, "ours with no guess", with_no_guess, 3, score.checks});
}

void compare_with_pinocchio(const Subject& subject) {
  const Arm& arm = subject.arm;
  const Samples samples(arm, 1024);
  const std::size_t count = samples.size(), entries = 6 * arm.joint_count();
  Pinocchio peer(arm.spec().tree);
  std::vector<double> frames(12 * count), jacobians(entries * count);
  const double their_fk =
      nanoseconds(count, [&] { peer.fk(arm.tip_link(), samples.rows, frames); });
  const double their_jacobian =
      nanoseconds(count, [&] { peer.jacobian(arm.tip_link(), samples.rows, jacobians); });

  std::vector<Pose> poses(count);
  std::vector<Outcome> outcomes(count);
  const auto compare = [&](const char* work, double theirs, double target, const auto& run,
                           const auto& gap) {
    const double ours = nanoseconds(count, run);
    double worst = 0;
    for (std::size_t i = 0; i < count; ++i) worst = std::max(gap(i), worst);
    print({work + subject.name, ours, Pinocchio::name(), theirs, target,
           fmt::format("they differ by at most {:.1e}", worst)});
  };
  const auto pose_gap = [&](std::size_t i) {
    return (poses[i].matrix().topRows<3>() - Matrix::Map(&frames[12 * i], 3, 4)).norm();
  };
  const auto each_fk = [&] {
    for (std::size_t i = 0; i < count; ++i) poses[i] = arm.fk(samples.q(i)).pose;
  };
  const auto each_jacobian = [&] {
    for (std::size_t i = 0; i < count; ++i) benchmark::DoNotOptimize(arm.jacobian(samples.q(i)));
  };
  compare("fk, one call, ", their_fk, 2, each_fk, pose_gap);
  compare("Jacobian, one call, ", their_jacobian, 2, each_jacobian, [&](std::size_t i) {
    return (arm.jacobian(samples.q(i)) - Matrix::Map(&jacobians[entries * i], 6, samples.joints))
        .norm();
  });
  compare(
      "fk, batch, a pose, ", their_fk, 10, [&] { arm.fk(samples.rows, poses, outcomes, {1}); },
      pose_gap);
}

/// Pinocchio's rnea has no damping or friction, so ours are taken off before they are compared.
void compare_with_rnea(const Subject& subject) {
  const Arm& arm = subject.arm;
  const Samples samples(arm, 1024);
  const std::vector<double> rates(samples.rows.rbegin(), samples.rows.rend());
  const auto rate = [&](std::size_t i) {
    return Vector::Map(&rates[i * samples.joints], samples.joints);
  };
  Pinocchio peer(arm.spec().tree, arm.spec().gravity);
  std::vector<double> expected(rates.size()), tau(rates.size());
  const double theirs =
      nanoseconds(samples.size(), [&] { peer.rnea(samples.rows, rates, rates, expected); });

  MechanismSolver solver(to_mechanism(arm));
  std::size_t failures = 0;
  const double ours = nanoseconds(samples.size(), [&] {
    failures = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const ForceResult result = solver.inverse_dynamics(samples.q(i), rate(i), rate(i));
      std::ranges::copy(result.tau, &tau[i * samples.joints]);
      failures += !result.solved();
    }
  });
  double worst = 0;
  for (std::size_t k = 0; k < tau.size(); ++k) {
    const Joint& joint = arm.joint(static_cast<int>(k % samples.joints));
    const double drag = joint.damping * rates[k] + std::copysign(joint.friction, rates[k]);
    worst = std::max(std::abs(tau[k] - drag - expected[k]), worst);
  }
  print({"inverse dynamics, " + subject.name, ours, Pinocchio::name() + " rnea", theirs, 0,
         fmt::format("{} failed; they differ by at most {:.1e}", failures, worst)});
}

/// At the default tolerance.
void count_successes(const Subject& subject) {
  const Arm& arm = subject.arm;
  for (const auto& [sampling, label] :
       {std::pair{Sampling::uniform, "random targets"},
        {Sampling::at_limits, "joints at limits"},
        {Sampling::at_right_angles, "joints at multiples of 90°"}}) {
    const Samples samples(arm, 100'000, sampling);
    print(score_ik(fmt::format("{}, {}", subject.name, label), arm, samples.poses,
                   IkOptions().tolerance, [&](std::size_t i) { return arm.ik(samples.poses[i]); }));
  }
  const Samples samples(arm, 2000);
  print(score_ik(subject.name + ", a guess 0.05 rad off", arm, samples.poses, IkOptions().tolerance,
                 [&](std::size_t i) {
                   return arm.ik(samples.poses[i], JointVector(samples.q(i).array() + 0.05));
                 }));

  std::vector<Pose> unreachable;
  for (Random random(9); unreachable.size() < 100;) {
    const Pose target{random.in_cube(arm.size() / 2), random.rotation()};
    if (!arm.ik(target).solved()) unreachable.push_back(target);
  }
  const double refusal = nanoseconds(unreachable.size(), [&] {
    for (const Pose& target : unreachable) benchmark::DoNotOptimize(arm.ik(target));
  });
  print({subject.name + ", unreachable targets nearby", refusal});
}

}  // namespace
}  // namespace strutwork::bench

void strutwork::bench::run(const Arguments& /*arguments*/) {
  const std::vector<Subject> subjects{
      {"UR5", load_arm("ur_description/urdf/ur5_robot.urdf", "tool0"), 150},
      {"Panda", load_arm("panda_description/urdf/panda.urdf", "panda_link8"), 600},
      {"Kinova", load_arm("kinova_description/robots/kinova.urdf", "j2s6s200_end_effector"), 0}};
  print_heading("Arms, at a tolerance of 1e-6");
  for (const Subject& subject : subjects) {
    time_motion(subject, compare_with_kdl(subject, 5000));
    compare_with_pinocchio(subject);
    compare_with_rnea(subject);
  }
  print_heading("Other arms, at a tolerance of 1e-6");
  for (const Subject& subject : std::vector<Subject>{
           {"finger, 3 joints",
            load_arm("finger_edu_description/robots/finger_edu.urdf", "finger_tip_link")},
           {"SO-101, 5 joints",
            load_arm("so_arm_description/urdf/so101.urdf", "gripper_frame_link")},
           {"Z1, 6 joints", load_arm("z1_description/urdf/z1.urdf", "link06")},
           {"Baxter, 7 joints", load_arm("baxter_description/urdf/baxter.urdf", "left_hand_link")},
           {"TIAGo, 8 joints", load_arm("tiago_description/robots/tiago.urdf", "arm_tool_link")},
           {"Talos foot to foot, 12 joints", load_arm("talos_data/robots/talos_reduced.urdf",
                                                      "right_sole_link", "left_sole_link")}}) {
    compare_with_kdl(subject, 300);
    compare_with_rnea(subject);
  }
  print_heading("Arm ik at a tolerance of 1e-9, where 99.99% must be solved and none falsely");
  for (const Subject& subject : subjects) count_successes(subject);
}
