// The commands dynamics, simulate and convert.
#include <strutwork/io/dynamics.hpp>
#include <strutwork/io/files.hpp>

#include "cli/arguments.hpp"

namespace strutwork::cli {
namespace {

class DynamicsCommand : public Command, StreamArguments {
 public:
  void declare(Options& options) override {
    StreamArguments::declare(options);
    options.push_back(passive_option(extras_.passive));
    options.push_back({"--mass-matrix", &extras_.mass_matrix, "Add the mass matrix"});
    options.push_back({"--reactions", &extras_.reactions, "Add the forces in the joints"});
  }

  int run() override {
    const RobotFile file = robot.load();
    require_passive_joints(extras_.passive, file);
    const auto* mechanism = std::get_if<Mechanism>(&file.robot);
    const bool by_joints =
        mechanism ? !mechanism->spec().task : std::holds_alternative<Arm>(file.robot);
    TableReader table = input.open(file, {by_joints ? Quantity::q : Quantity::pose});
    return stream(table, dynamics_job(file.robot, table, extras_));
  }

 private:
  DynamicsExtras extras_;
};

class SimulateCommand : public Command, StreamArguments {
 public:
  void declare(Options& options) override {
    StreamArguments::declare(options);
    options.push_back(passive_option(passive_));
  }

  int run() override {
    if (input.independent) throw Error("--independent has no meaning in a simulation");
    const RobotFile file = robot.load();
    require_passive_joints(passive_, file);
    TableReader table = input.open(file, {Quantity::time, Quantity::tau});
    return stream(table, simulation_job(file.robot, table, passive_));
  }

 private:
  bool passive_ = false;
};

class ConvertCommand : public Command {
 public:
  void declare(Options& options) override {
    robot_.declare(options);
    options.push_back({"-o,--output", &output_, "The robot file to write"});
  }

  int run() override {
    RobotFile file = robot_.load();
    file.robot = to_mechanism(file.robot);
    refuse_to_overwrite(robot_.path, output_);
    write_file(output_, to_toml(file));
    return exit_ok;
  }

 private:
  RobotArguments robot_;
  std::string output_;
};

const Registered<DynamicsCommand> dynamics_command("dynamics",
                                                   "A motion to joint values and drive forces");
const Registered<SimulateCommand> simulate_command("simulate",
                                                   "Drive forces over time to a motion");
const Registered<ConvertCommand> convert_command("convert", "Write any robot as a mechanism file");

}  // namespace
}  // namespace strutwork::cli
