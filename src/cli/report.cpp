#include <unistd.h>

#include <strutwork/io/files.hpp>
#include <strutwork/report/report.hpp>

#include "cli/arguments.hpp"
#include "cli/progress.hpp"

namespace strutwork::cli {
namespace {

class ReportCommand : public Command {
 public:
  void declare(Options& options) override {
    robot_.declare(options);
    input_.declare(options);
    std::erase_if(options, [](const Option& option) { return option.names == "--quaternion"; });
    std::ranges::find(options, "TABLE", &Option::names)->help =
        "Joint values or poses, or - for standard input; by default, a tour of the freedoms";
    options.push_back({.names = "-o,--output",
                       .value = &output_,
                       .help = "The page to write, or - for standard output",
                       .required = true});
    options.push_back(
        {"--guess", &guess_, "The pose that a platform starts from; home by default"});
    options.push_back({"--all", &all_, "Show every pose of a platform that fits each row"});
    options.push_back({"--net", &network_, "A trained network, whose training and errors to show"});
    options.push_back({"--no-workspace", &no_workspace_, "Leave out the workspace and the travel"});
  }

  int run() override {
    const RobotFile file = robot_.load();
    for (const std::string& path : {robot_.path, input_.path, network_}) {
      if (!path.empty()) refuse_to_overwrite(path, output_);
    }
    OutputFile page(output_);
    const Report report = make(file);
    page.write(report.html);
    page.commit();
    return report_failures(report.failures);
  }

 private:
  Report make(const RobotFile& file) const {
    ReportOptions options{.all = all_, .workspace = !no_workspace_, .execution = {input_.threads}};
    if (!guess_.empty()) {
      options.guess =
          parse_option("--guess", [&] { return parse_pose(guess_, table_layout(file)); });
    }
    if (!network_.empty()) options.network = load_network(network_, file.robot);
    if (isatty(STDERR_FILENO) != 0) options.execution.progress = progress_printer("report");
    if (input_.path.empty()) return make_report(file, options);
    TableReader table = input_.open(file, {Quantity::q});
    return make_report(file, table, options);
  }

  RobotArguments robot_;
  InputArguments input_;
  std::string output_, guess_, network_;
  bool all_ = false, no_workspace_ = false;
};

const Registered<ReportCommand> report_command(
    "report", "Write a page that shows the robot, its motion and its limits");

}  // namespace
}  // namespace strutwork::cli
