// Closed-chain inverse dynamics: our whole job against Pinocchio's rnea alone on the opened tree.
#include <fmt/core.h>

#include <strutwork/io/motion.hpp>
#include <strutwork/mechanism/solver.hpp>
#include <strutwork/platform/dynamics.hpp>
#include <strutwork/platform/to_mechanism.hpp>

#include "peers/opened_tree.hpp"
#include "scoreboard.hpp"

namespace strutwork::bench {
namespace {

const std::filesystem::path source_dir = STRUTWORK_SOURCE_DIR;

/// A lap of a closed path at 1 kHz, with exact rates. Each freedom swings about home, by `reach`
/// metres or three times as many radians, once or twice a lap.
MotionRows lap(const Platform& platform, double seconds, double reach) {
  MotionRows motion{{static_cast<std::size_t>(1000 * seconds)}};
  for (std::size_t row = 0; row < motion.count; ++row) {
    const double t = motion.t.emplace_back(1e-3 * row);
    Pose& pose = motion.poses.emplace_back(*platform.spec().home);
    Vector6& velocity = motion.velocity.emplace_back(Vector6::Zero());
    Vector6& acceleration = motion.acceleration.emplace_back(Vector6::Zero());
    for (const int k : platform.freedoms()) {
      const double rate = (1 + k / 2 % 2) * 2 * M_PI / seconds, size = k < 3 ? reach : 3 * reach;
      const double value = size * std::sin(rate * t + k),
                   speed = size * rate * std::cos(rate * t + k);
      const Vector3 axis =
          k < 3 ? Vector3::Unit(k) : Vector3(pose.orientation * Vector3::Unit(k - 3));
      pose = displaced(pose, k < 3 ? Vector6(value * Vector6::Unit(k))
                                   : (Vector6() << 0, 0, 0, value * axis).finished());
      if (k >= 3) acceleration.tail<3>() += velocity.tail<3>().cross(speed * axis);
      velocity.segment<3>(k / 3 * 3) += speed * axis;
      acceleration.segment<3>(k / 3 * 3) -= rate * rate * value * axis;
    }
  }
  return motion;
}

struct Reference {
  MotionRows motion;
  std::vector<double> tau;
};

/// A case's table, whose forces are from Lagrange's equations at 80 digits.
Reference reference(const std::string& name, const RobotFile& file) {
  TableReader table(source_dir / "tests/cases" / (name + ".dynamics.csv"), table_layout(file), {});
  MotionReader reader(table);
  table.select(Quantity::tau);
  const InputRows rows = table.read_all();
  return {reader.next(rows, rows.count), rows.tau};
}

/// The largest difference, as a share of the peak force.
double share_of_peak(const std::vector<double>& found, const std::vector<double>& expected) {
  const auto size = std::ssize(expected);
  const Eigen::Map<const Vector> a(found.data(), size), b(expected.data(), size);
  return (a - b).cwiseAbs().maxCoeff<Eigen::PropagateNaN>() / b.cwiseAbs().maxCoeff();
}

/// Times the general engine as it tracks a motion, lap after lap.
struct Tracking {
  std::vector<double> tau;
  double time = 0;
  std::size_t failures = 0, passes = 0;

  Tracking(const Mechanism& mechanism, const MotionRows& motion)
      : tau(motion.count * mechanism.joint_count()) {
    MechanismSolver solver(mechanism);
    const double step = motion.t[1] - motion.t[0];
    time = nanoseconds(motion.count, [&] {
      failures = passes = 0;
      for (std::size_t row = 0; row < motion.count; ++row) {
        solver.anticipate(step);
        const ForceResult result = solver.inverse_dynamics(motion.poses[row], motion.velocity[row],
                                                           motion.acceleration[row]);
        motion.row(tau, row) = result.tau;
        failures += !result.ok();
        passes += result.iterations;
      }
    });
  }

  std::string checks(std::size_t count) const {
    return fmt::format("{} failed; {:.2f} passes a sample", failures,
                       static_cast<double>(passes) / count);
  }
};

/// Times the platform's own dynamics. Both ways give every joint's value, rates and force.
struct FastPath {
  std::vector<double> tau;
  double time = 0;
  std::ptrdiff_t failures = 0;

  FastPath(const Platform& platform, const MotionRows& motion, bool batch)
      : tau(motion.count * platform.joint_count()) {
    const PlatformDynamics dynamics(platform);
    std::vector<Outcome> outcomes(motion.count);
    std::vector<double> q(tau), qd(tau), qdd(tau);
    time = nanoseconds(motion.count, [&] {
      if (batch) return dynamics.inverse(motion.samples(), {outcomes, tau, q, qd, qdd}, {1});
      for (std::size_t row = 0; row < motion.count; ++row) {
        const ForceResult result =
            dynamics.inverse(motion.poses[row], motion.velocity[row], motion.acceleration[row]);
        motion.row(tau, row) = result.tau;
        outcomes[row].status = result.status;
      }
    });
    failures = std::ssize(outcomes) - std::ranges::count_if(outcomes, &Outcome::ok);
  }
};

void compare(const std::string& name, double seconds, double reach,
             const std::string& hand_written = "") {
  const RobotFile file = load_robot(source_dir / "tests/cases" / (name + ".toml"));
  const Platform& platform = std::get<Platform>(file.robot);
  const MotionRows motion = lap(platform, seconds, reach);
  const Reference exact = reference(name, file);

  OpenedTree peer(platform, motion);
  const double rnea = nanoseconds(motion.count, [&] { peer.rnea(); });
  const std::string peer_name = Pinocchio::name() + " rnea alone";

  for (const bool batch : {false, true}) {
    const FastPath timed(platform, motion, batch), checked(platform, exact.motion, batch);
    print(
        {name + (batch ? ", platform, batch" : ", platform, one call"), timed.time, peer_name, rnea,
         batch ? 12 : 2.5,
         fmt::format(
             "{} failed; power {:.0e} of peak from the peer's; forces {:.0e} of peak from exact",
             timed.failures, peer.power_error(timed.tau), share_of_peak(checked.tau, exact.tau))});
  }

  std::vector<std::pair<std::string, Mechanism>> routes{{"converted", to_mechanism(platform)}};
  if (!hand_written.empty()) {
    routes.emplace_back("hand-written", std::get<Mechanism>(load_example(hand_written).robot));
  }
  for (const auto& [route, mechanism] : routes) {
    const std::string work = fmt::format("{}, general engine ({}, {} joints)", name, route,
                                         mechanism.moving_links().size());
    const Tracking fine(mechanism, motion), coarse(mechanism, exact.motion);
    print({work + ", tracking at 1 kHz", fine.time, peer_name, rnea, 1 / 1.4,
           fine.checks(motion.count) +
               fmt::format("; power {:.0e} of peak from the peer's", peer.power_error(fine.tau))});
    print({fmt::format("{}, tracking at {:.0f} Hz", work,
                       1 / (exact.motion.t[1] - exact.motion.t[0])),
           coarse.time, peer_name, rnea, 0,
           coarse.checks(exact.motion.count) + fmt::format("; forces {:.0e} of peak from exact",
                                                           share_of_peak(coarse.tau, exact.tau))});
  }
}

/// A robot with no exact table, so the two routes check each other.
void compare_example(const std::string& name, double reach) {
  const Platform platform = std::get<Platform>(load_example(name).robot);
  const MotionRows motion = lap(platform, 2, reach);
  OpenedTree peer(platform, motion);
  const double rnea = nanoseconds(motion.count, [&] { peer.rnea(); });
  const std::string peer_name = Pinocchio::name() + " rnea alone";
  const Tracking general(to_mechanism(platform), motion);
  for (const bool batch : {false, true}) {
    const FastPath fast(platform, motion, batch);
    print({name + (batch ? ", platform, batch" : ", platform, one call"), fast.time, peer_name,
           rnea, 0,
           fmt::format("{} failed; forces {:.0e} of peak from the general engine's", fast.failures,
                       share_of_peak(fast.tau, general.tau))});
  }
  print({name + ", general engine, tracking at 1 kHz", general.time, peer_name, rnea, 0,
         general.checks(motion.count) +
             fmt::format("; power {:.0e} of peak from the peer's", peer.power_error(general.tau))});
}

}  // namespace
}  // namespace strutwork::bench

void strutwork::bench::run(const Arguments& /*arguments*/) {
  print_heading("Closed-chain inverse dynamics");
  compare("do-3rrr", 3, 0.04, "do-3rrr-mechanism");
  compare("stewart", 2, 0.08);
  print_heading("Inverse dynamics of other platforms");
  compare_example("delta", 0.03);
  compare_example("rotary-hexapod", 0.004);
  compare_example("slider-hexapod", 0.02);
  compare_example("shake-table", 0.005);
  compare_example("cable-robot", 0.1);
}
