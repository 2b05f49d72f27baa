#include <fmt/core.h>

#include <strutwork/io/design.hpp>
#include <strutwork/io/files.hpp>

#include "cli/arguments.hpp"
#include "cli/progress.hpp"
#include "io/network/network_options.hpp"
#include "io/solve/arm_task.hpp"

namespace strutwork::cli {
namespace {

class TrainCommand : public Command {
 public:
  void declare(Options& options) override {
    robot_.declare(options);
    options.insert(
        options.end(),
        {{"TABLE", &input_.path, "Measured joint values and poses; by default, the model's"},
         {"-o,--output", &output_, "The network file to write", {}, true},
         {"--seed", &seed_, "The same seed gives the same network; 1 by default"},
         {"--box", &box_, "Learn only these poses, as in x=-50:50,z=1300:1400,rz=10"},
         {"--decimal", &input_.decimal, "The table's decimal mark", {"point", "comma"}},
         threads_option(input_.threads),
         {"--centres", &rbf_.centres, "Platform: how many Gaussians"},
         {"--rule",
          &rbf_.rule,
          "Platform: how to fit; least-squares by default",
          {"least-squares", "sample"}},
         {"--eta", &rbf_.eta, "The sample rule's learning rate"},
         {"--e-max", &rbf_.e_max, "The sample rule stops below this error of an epoch"},
         {"--epochs", &rbf_.epochs, "The sample rule's limit; 200 by default"},
         {"--task",
          &mlp_.task,
          "Arm: what targets will give; pose by default",
          {"pose", "direction", "position"}},
         {"--preset",
          &mlp_.preset,
          "Arm: the recipe; branches by default",
          {"branches", "article"}},
         {"--steps", &mlp_.steps, "Arm: how long to train"}});
  }

  int run() override {
    const RobotFile file = robot_.load();
    if (output_.empty() || output_ == "-") throw Error("-o must name a file");
    refuse_to_overwrite(robot_.path, output_);
    if (!input_.path.empty()) refuse_to_overwrite(input_.path, output_);
    OutputFile output(output_);
    std::visit([&](const auto& robot) { train(robot, file, output); }, file.robot);
    return exit_ok;
  }

 private:
  void train(const Platform& platform, const RobotFile& file, OutputFile& output) const {
    if (!mlp_.task.empty() || !mlp_.preset.empty() || mlp_.steps) {
      throw Error("--task, --preset and --steps are for an arm");
    }
    TableLayout layout = table_layout(file);
    const Pose start = platform.spec().home.value_or(Pose());
    finish(train_rbf(platform, rbf_.options(shared_options(file, start, layout))), output);
  }

  void train(const Arm& arm, const RobotFile& file, OutputFile& output) const {
    if (rbf_.centres || !rbf_.rule.empty() || rbf_.eta || rbf_.e_max || rbf_.epochs) {
      throw Error("--centres, --rule, --eta, --e-max and --epochs are for a platform");
    }
    TableLayout layout = table_layout(file);
    TrainOptions shared = shared_options(file, Pose(), layout);
    finish(train_mlp(arm, mlp_.options(std::move(shared), task_of_columns(arm, layout))), output);
  }

  static void train(const Mechanism&, const RobotFile&, OutputFile&) {
    throw Error("networks are for platforms and arms, and this robot is a mechanism");
  }

  /// A box lies about `start`. An arm's table may narrow `layout` to the pose columns that it has.
  TrainOptions shared_options(const RobotFile& file, const Pose& start, TableLayout& layout) const {
    TrainOptions options{.seed = seed_,
                         .execution = {input_.threads, progress_printer("training")}};
    if (!box_.empty()) {
      options.box = parse_option("--box", [&] { return parse_box(box_, start, layout); });
    }
    if (input_.path.empty()) return options;
    TableReader table = input_.open(file, {Quantity::q, Quantity::pose});
    if (std::holds_alternative<Arm>(file.robot)) table.keep_present_freedoms();
    table.select(Quantity::q);
    table.select(Quantity::pose);
    layout = table.layout();
    InputRows rows = table.read_usable(0);
    options.measured = {std::move(rows.q), std::move(rows.poses)};
    return options;
  }

  template <class Bound>
  void finish(const Trained<Bound>& trained, OutputFile& output) const {
    output.write(to_bytes(trained.network));
    output.commit();
    std::string text = fmt::format("{}, is in {}.\n", description(trained.network), output_);
    if (trained.left_out > 0) {
      text += fmt::format("Rows left out as repeats, or as in another assembly mode: {}.\n",
                          trained.left_out);
    }
    write_file("-", text + to_text(trained.unseen));
  }

  RobotArguments robot_;
  InputArguments input_;
  std::string output_, box_;
  std::uint64_t seed_ = TrainOptions().seed;
  RbfChoices rbf_;
  MlpChoices mlp_;
};

const Registered<TrainCommand> train_command("train", "Train a network for fk --net or ik --net");

}  // namespace
}  // namespace strutwork::cli
