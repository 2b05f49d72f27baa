#include <strutwork/io/calibration.hpp>
#include <strutwork/io/files.hpp>

#include "cli/arguments.hpp"
#include "cli/progress.hpp"

namespace strutwork::cli {
namespace {

class CalibrateCommand : public Command {
 public:
  void declare(Options& options) override {
    robot_.declare(options);
    input_.declare(options);
    std::erase_if(options, [](const Option& option) {
      return option.names == "--track" || option.names == "--independent";
    });
    options.push_back(
        {"-o,--output", &output_, "The robot file to write; with --suggest, the table"});
    options.push_back(
        {"--positions-only", &options_.positions_only, "Use no measured orientation"});
    options.push_back({"--fit-instrument", &options_.fit_instrument,
                       "Also fit the frame that the poses were measured in"});
    options.push_back(
        {"--suggest", &suggest_, "Write this many poses to measure, and fit nothing"});
    options.push_back({"--json", &json_, "Print the report as JSON"});
  }

  int run() override {
    const RobotFile file = robot_.load();
    refuse_to_overwrite(robot_.path, output_);
    if (suggest_) {
      if (!input_.path.empty() || json_) throw Error("--suggest reads no table, and writes CSV");
      write_file(output_, suggested_poses_csv(file, *suggest_, options_, input_.quaternion));
    } else {
      fit(file);
    }
    return exit_ok;
  }

 private:
  void fit(const RobotFile& file) const {
    if (output_ == "-" || output_.ends_with(".urdf")) throw Error("-o must name a TOML file");
    std::optional<OutputFile> output;
    if (!output_.empty()) {
      refuse_to_overwrite(input_.path, output_);
      output.emplace(output_);
    }
    TableReader table = input_.open(file, {Quantity::q, Quantity::pose});
    const TableLayout layout = table.layout();
    Calibration<RobotFile> result =
        calibrate(file, table, options_, progress_printer("calibrating"));
    if (!robot_.pivot.empty()) {  // It says where the poses were measured; the file keeps its own.
      const Vector3 pivot = std::get<Platform>(load_robot(robot_.path).robot).spec().pivot;
      result.robot.robot = std::get<Platform>(result.robot.robot).with_pivot(pivot);
    }
    if (output) {
      output->write(to_toml(result.robot));
      output->commit();
    }
    write_file("-", json_ ? to_json(result.report, layout) : to_text(result.report, layout));
  }

  RobotArguments robot_;
  InputArguments input_;
  CalibrationOptions options_;
  std::string output_;
  std::optional<int> suggest_;
  bool json_ = false;
};

const Registered<CalibrateCommand> calibrate_command("calibrate",
                                                     "Fit a robot's geometry to measured poses");

}  // namespace
}  // namespace strutwork::cli
