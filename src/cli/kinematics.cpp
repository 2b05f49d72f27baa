// The commands check, ik and fk.
#include "cli/kinematics.hpp"

#include <strutwork/io/files.hpp>
#include <strutwork/io/summary.hpp>

namespace strutwork::cli {
namespace {

class CheckCommand : public Command {
 public:
  void declare(Options& options) override { robot_.declare(options); }

  int run() override {
    write_file("-", summary(robot_.load()));
    return exit_ok;
  }

 private:
  RobotArguments robot_;
};

class IkCommand : public Command, IkArguments {
 public:
  void declare(Options& options) override {
    IkArguments::declare(options);
    options.push_back(passive_option(passive));
    options.push_back({"--guess", &guess, "Joint values, q1,q2,..., that the answer stays near"});
    options.push_back(
        {"--tolerance", &tolerance, "What an arm may miss by, in m and rad; 1e-9 by default"});
    net.declare_ik(options);
    options.push_back({"--all", &all, "List every solution that the network's proposals lead to"});
  }

  int run() override {
    const RobotFile file = robot.load();
    require_passive_joints(passive, file);
    check_network_options(*this, file.robot);
    input.independent = input.independent || all;
    TableReader table = input.open(file, {Quantity::pose});
    const auto job = [&](const auto& model) { return ik_job(model, *this, table); };
    return stream(table, std::visit(job, file.robot));
  }
};

class FkCommand : public Command, FkArguments {
 public:
  void declare(Options& options) override {
    FkArguments::declare(options);
    options.push_back(passive_option(passive));
    options.push_back({"--guess", &guess,
                       "The pose to start from, as x,y,z,rx,ry,rz or z=20,rz=5; home by default"});
    options.push_back(
        {"--method", &method, "How to solve; newton by default", {"newton", "matrix", "rbf"}});
    net.declare_fk(options);
    options.push_back({"--all", &all, "List every pose of a platform that fits each row"});
    options.push_back({"--covariance", &covariance, "Add the pose's standard deviations"});
    options.push_back(
        {"--conditioning", &conditioning, "Add the conditioning: 0 at a singularity"});
  }

  int run() override {
    const RobotFile file = robot.load();
    require_passive_joints(passive, file);
    check_network_options(*this, file.robot);
    input.independent = input.independent || (all && !input.track);
    TableReader table = input.open(file, {Quantity::q});
    if (all) return stream(table, all_poses_job(file.robot, *this, table));
    const auto job = [&](const auto& model) { return fk_job(model, *this, table); };
    return stream(table, std::visit(job, file.robot));
  }
};

const Registered<CheckCommand> check_command("check", "Validate a robot file and summarise it");
const Registered<IkCommand> ik_command("ik", "Poses to joint values, and their rates");
const Registered<FkCommand> fk_command("fk", "Joint values to poses, and their rates");

}  // namespace

JointVector IkArguments::joint_guess(const TableLayout& layout) const {
  if (guess.empty()) return {};
  const std::vector<double> values = parse_option(
      "--guess", [&] { return parse_values(guess, layout.columns(Quantity::q), layout.units); });
  return JointVector::Map(values.data(), std::ssize(values));
}

bool select_rates(TableReader& table, std::array<Quantity, 2> read, TableJob& job,
                  std::array<Quantity, 2> written) {
  const int count = table.has(read[1]) ? 2 : static_cast<int>(table.has(read[0]));
  for (int i = 0; i < count; ++i) {
    table.select(read[i]);
    job.results.push_back(written[i]);
  }
  return count > 0;
}

}  // namespace strutwork::cli
