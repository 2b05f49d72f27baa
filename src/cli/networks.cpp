#include "cli/networks.hpp"

#include <strutwork/arm/tracker.hpp>
#include <strutwork/io/files.hpp>
#include <strutwork/io/network_file.hpp>

#include "cli/kinematics.hpp"

namespace strutwork::cli {
namespace {

void check_network_use(const NetworkArguments& net, const std::string& guess,
                       const std::string& output) {
  if (!guess.empty()) throw Error("--net gives the first guess, so it cannot go with --guess");
  refuse_to_overwrite(net.path, output);
}

RbfLoop rbf_loop(const NetworkArguments& net, const Units& units) {
  RbfLoop loop;
  loop.factor = net.factor.value_or(loop.factor);
  loop.passes = net.raw ? 1 : net.passes.value_or(loop.passes);
  if (net.tolerance) loop.tolerance = *net.tolerance * units.scale(Dimension::length);
  return loop;
}

void store_joints(const JointResult& result, ResultRows& out, std::size_t row) {
  out.outcomes[row] = result;
  if (result.solved()) out.row(out.q, row) = result.q;
}

/// The network picks the branch of the first solved row, and a tracker keeps to it.
auto network_motion(const MlpNetwork& network, const IkOptions& options) {
  return [network, options, tracker = std::optional<ArmTracker>()](const InputRows& in,
                                                                   ResultRows& out) mutable {
    for (std::size_t row = 0; row < out.count; ++row) {
      const Pose& target = in.poses[row];
      const IkResult result = tracker ? tracker->update(target) : network.ik(target, options);
      if (!tracker && result.ok()) tracker.emplace(network.arm(), options).reset(result.q);
      store_joints(result, out, row);
    }
  };
}

auto network_branches(const MlpNetwork& network, const IkOptions& options) {
  return [network, options](const InputRows& in, ResultRows& out) {
    out = {};
    JointResult solutions[max_heads];
    for (std::size_t row = 0; row < in.count; ++row) {
      const int count = network.ik_all(in.poses[row], solutions, options);
      for (const JointResult& solution : std::span(solutions, count)) {
        out.q.insert(out.q.end(), solution.q.begin(), solution.q.end());
        out.outcomes.push_back(solution);
        out.extra.push_back(static_cast<double>(in.first + row + 1));
        out.sources.push_back(row);
      }
      out.count += count;
    }
  };
}

}  // namespace

void NetworkArguments::declare_fk(Options& options) {
  options.insert(
      options.end(),
      {{"--net", &path, "A network from `train`: for --method rbf, or as the first guess"},
       {"--factor", &factor, "rbf: the share of each correction to apply; 1 by default"},
       {"--passes", &passes, "rbf: the most passes; 50 by default"},
       {"--raw", &raw, "rbf: one pass, with no correction"},
       {"--tolerance", &tolerance,
        "rbf: what a leg may miss by, in the robot file's length unit"}});
}

void NetworkArguments::declare_ik(Options& options) {
  options.push_back({"--net", &path, "A network from `train`, whose proposals an arm starts from"});
  options.push_back({"--raw", &raw, "The network's best proposal, if it is within --tolerance"});
}

void check_network_options(const FkArguments& arguments, const Robot& robot) {
  const NetworkArguments& net = arguments.net;
  if (arguments.method != "rbf" && (net.factor || net.passes || net.raw || net.tolerance)) {
    throw Error("--factor, --passes, --raw and --tolerance need --method rbf");
  }
  if (net.raw && net.passes) throw Error("--raw is one pass, so it cannot go with --passes");
  if (net.path.empty()) {
    if (arguments.method == "rbf") throw Error("--method rbf needs --net; `train` makes a network");
    return;
  }
  if (!std::holds_alternative<Platform>(robot)) throw Error("fk takes --net only for a platform");
  if (arguments.all) throw Error("a network knows one assembly mode, so it cannot go with --all");
  check_network_use(net, arguments.guess, arguments.output);
}

void check_network_options(const IkArguments& arguments, const Robot& robot) {
  const NetworkArguments& net = arguments.net;
  if (net.path.empty()) {
    if (net.raw || arguments.all) throw Error("--raw and --all need --net");
    return;
  }
  if (!std::holds_alternative<Arm>(robot)) throw Error("ik takes --net only for an arm");
  if (arguments.all && (net.raw || arguments.input.track)) {
    throw Error("--all cannot go with --raw or --track");
  }
  check_network_use(net, arguments.guess, arguments.output);
}

void solve_by_network(TableJob& job, const Platform& platform, const FkArguments& arguments,
                      const TableReader& table) {
  const auto network = std::get<RbfNetwork>(load_network(arguments.net.path, platform));
  const RbfLoop loop = rbf_loop(arguments.net, table.layout().units);
  network.fk({}, {}, {}, loop);  // Refuses an unusable loop before any output.
  const FkMethod method = arguments.method == "matrix" ? FkMethod::matrix : FkMethod::newton;
  job.solve = [=, by_loop = arguments.method == "rbf", is_motion = table.is_motion(),
               tracker = PlatformTracker(platform, {method, network.start()}),
               execution = table.execution()](const InputRows& in, ResultRows& out) mutable {
    if (is_motion && by_loop) return network.follow(tracker, in.q, out.poses, out.outcomes, loop);
    if (is_motion) return tracker.update(in.q, out.poses, out.outcomes);
    if (by_loop) return network.fk(in.q, out.poses, out.outcomes, loop, execution);
    network.fk(in.q, out.poses, out.outcomes, method, execution);
  };
}

void solve_by_network(TableJob& job, const Arm& arm, const IkOptions& options,
                      const IkArguments& arguments, const TableReader& table) {
  const auto network = std::get<MlpNetwork>(load_network(arguments.net.path, arm));
  network.require_task(options.task);
  if (arguments.all) {
    job.extra = {{"row"}};
    job.solve = network_branches(network, options);
  } else if (arguments.net.raw) {
    if (table.is_motion()) {
      throw Error("--raw may jump between branches, so a motion needs --independent with it");
    }
    job.solve = [=](const InputRows& in, ResultRows& out) {
      for (std::size_t row = 0; row < out.count; ++row) {
        store_joints(network.raw_ik(in.poses[row], options), out, row);
      }
    };
  } else if (table.is_motion()) {
    job.solve = network_motion(network, options);
  } else {
    job.solve = [=, execution = table.execution()](const InputRows& in, ResultRows& out) {
      network.ik(in.poses, out.q, out.outcomes, options, execution);
    };
  }
}

}  // namespace strutwork::cli
