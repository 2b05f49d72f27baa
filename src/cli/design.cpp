// The commands workspace and size.
#include <strutwork/io/design.hpp>
#include <strutwork/io/files.hpp>

#include "cli/arguments.hpp"
#include "cli/progress.hpp"

namespace strutwork::cli {
namespace {

/// What the commands that print a summary share.
struct SummaryArguments {
  RobotArguments robot;
  std::string from, output;
  bool json = false;

  void declare(Options& options) {
    options.push_back(
        {"--from", &from, "The pose to start from, as in z=20,rz=5; home by default"});
    options.push_back({"--json", &json, "Write JSON, not text"});
    options.push_back({"-o,--output", &output, "The file to write; by default, standard output"});
  }

  RobotFile load() const {
    refuse_to_overwrite(robot.path, output);
    return robot.load();
  }

  Pose start(const RobotFile& file) const {
    if (!from.empty()) {
      return parse_option("--from", [&] { return parse_pose(from, table_layout(file)); });
    }
    const auto* platform = std::get_if<Platform>(&file.robot);
    if (!platform || !platform->spec().home) throw Error("the robot has no home, so give --from");
    return *platform->spec().home;
  }

  template <class Summary>
  void write(const Summary& summary, const RobotFile& file) const {
    const TableLayout layout = table_layout(file);
    write_file(output, json ? to_json(summary, layout) : to_text(summary, layout));
  }
};

class WorkspaceCommand : public Command {
 public:
  void declare(Options& options) override {
    shared_.robot.declare(options);
    shared_.declare(options);
    options.push_back({"--orientations", &orientations_,
                       "The range for the second volume, as in rx=10,ry=10,rz=-5:20"});
    options.push_back(
        {"--require", &required_, "A box of poses that must fit, as in x=50,z=1350:1450,rz=10"});
    options.push_back(
        {"--effort", &search_.effort, "Scales the sampling and the work on proofs; 0.1 to 100"});
    options.push_back(threads_option(search_.execution.threads));
  }

  int run() override {
    const RobotFile file = shared_.load();
    search_.execution.progress = progress_printer("workspace");
    return std::visit([&](const auto& robot) { return analyse(robot, file); }, file.robot);
  }

 private:
  int analyse(const Platform& platform, const RobotFile& file) const {
    const Pose start = shared_.start(file);
    const auto box = [&](const char* name, const std::string& text) -> std::optional<PoseBox> {
      if (text.empty()) return std::nullopt;
      return parse_option(name, [&] { return parse_box(text, start, table_layout(file)); });
    };
    const WorkspaceSummary summary =
        summarize_workspace(platform, {search_, start, box("--orientations", orientations_),
                                       box("--require", required_), file.euler});
    shared_.write(summary, file);
    return !summary.required || summary.required->fits ? exit_ok : exit_not_all_ok;
  }

  int analyse(const Arm& arm, const RobotFile& file) const {
    if (!shared_.from.empty() || !orientations_.empty() || !required_.empty()) {
      throw Error("--from, --orientations and --require are for platforms");
    }
    shared_.write(summarize_workspace(arm, search_), file);
    return exit_ok;
  }

  template <class Other>
  int analyse(const Other& /*robot*/, const RobotFile& /*file*/) const {
    throw Error("workspace takes a platform or an arm, not a general mechanism");
  }

  SummaryArguments shared_;
  SearchOptions search_;
  std::string orientations_, required_;
};

class SizeCommand : public Command {
 public:
  void declare(Options& options) override {
    shared_.robot.declare(options);
    input_.declare(options);
    options.push_back({"--sine", &sines_,
                       "In place of a table: AXIS=AMPLITUDE@HERTZ[@PHASE], once for each axis"});
    options.push_back(
        {"--in-turn", &in_turn_, "Run a cycle of each --sine alone, not all at once"});
    shared_.declare(options);
  }

  int run() override {
    const RobotFile file = shared_.load();
    const Sizing sizing = sines_.empty() ? size_for_table(file) : size_for_sines(file);
    shared_.write(sizing, file);
    return sizing.ok() ? exit_ok : exit_not_all_ok;
  }

 private:
  Sizing size_for_table(const RobotFile& file) const {
    if (!shared_.from.empty() || in_turn_) throw Error("--from and --in-turn go with --sine");
    refuse_to_overwrite(input_.path, shared_.output);
    TableReader table = input_.open(file, {Quantity::time, Quantity::pose});
    return size_drives(file, table);
  }

  Sizing size_for_sines(const RobotFile& file) const {
    if (!input_.path.empty()) throw Error("give a table or --sine, not both");
    const TableLayout layout = table_layout(file);
    std::vector<Oscillation> waves(sines_.size());
    for (std::size_t i = 0; i < waves.size(); ++i) {
      waves[i] = parse_option("--sine", [&] { return parse_oscillation(sines_[i], layout); });
    }
    const auto sample = in_turn_ ? oscillate_in_turn : oscillate;
    return size_drives(file, sample(shared_.start(file), waves, coordinate_order(layout)),
                       {input_.threads, progress_printer("size")});
  }

  SummaryArguments shared_;
  InputArguments input_;
  std::vector<std::string> sines_;
  bool in_turn_ = false;
};

const Registered<WorkspaceCommand> workspace_command(
    "workspace", "Travel, volume, conditioning and singularities");
const Registered<SizeCommand> size_command("size", "What a motion asks of each actuator");

}  // namespace
}  // namespace strutwork::cli
