#include "cli/networks.hpp"

#include <strutwork/io/files.hpp>

#include "cli/kinematics.hpp"

namespace strutwork::cli {
namespace {

void check_network_use(const NetworkArguments& net, const std::string& guess,
                       const std::string& output) {
  if (!guess.empty()) throw Error("--net gives the first guess, so it cannot go with --guess");
  refuse_to_overwrite(net.path, output);
}

auto network_branches(const MlpNetwork& network, const IkOptions& options,
                      const Execution& execution) {
  return [=](const InputRows& in, ResultRows& out) {
    Branches found = network.ik_all(in.poses, options, execution);
    out = {};
    out.count = found.targets.size();
    for (const std::size_t row : found.targets) {
      out.extra.push_back(static_cast<double>(in.first + row + 1));
    }
    out.q = std::move(found.q);
    out.outcomes = std::move(found.outcomes);
    out.sources = std::move(found.targets);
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
  net.check(arguments.method);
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
  LoopChoices loop = arguments.net;
  if (loop.tolerance) *loop.tolerance *= table.layout().units.scale(Dimension::length);
  job.solve = [fk = fk_rows(network, arguments.method, loop, table.is_motion()),
               execution = table.execution()](const InputRows& in, ResultRows& out) {
    fk(in.q, out.poses, out.outcomes, execution);
  };
}

void solve_by_network(TableJob& job, const Arm& arm, const IkOptions& options,
                      const IkArguments& arguments, const TableReader& table) {
  const auto network = std::get<MlpNetwork>(load_network(arguments.net.path, arm));
  network.require_task(options.task);
  const Execution& execution = table.execution();
  if (arguments.all) {
    job.extra = {{"row"}};
    job.solve = network_branches(network, options, execution);
  } else if (arguments.net.raw) {
    if (table.is_motion()) {
      throw Error("--raw may jump between branches, so a motion needs --independent with it");
    }
    solve_with(job, [=](auto... rows) { network.raw_ik(rows..., options, execution); });
  } else if (table.is_motion()) {
    solve_with(job, motion_ik_rows(network, options));
  } else {
    solve_with(job, [=](auto... rows) { network.ik(rows..., options, execution); });
  }
}

}  // namespace strutwork::cli
