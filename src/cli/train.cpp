#include <fmt/core.h>

#include <strutwork/io/design.hpp>
#include <strutwork/io/files.hpp>
#include <strutwork/io/network_file.hpp>

#include "cli/arguments.hpp"
#include "cli/progress.hpp"
#include "io/solve/arm_task.hpp"
#include "io/text.hpp"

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
         {"--centres", &centres_, "Platform: how many Gaussians"},
         {"--rule",
          &rule_,
          "Platform: how to fit; least-squares by default",
          {"least-squares", "sample"}},
         {"--eta", &eta_, "The sample rule's learning rate"},
         {"--e-max", &e_max_, "The sample rule stops below this error of an epoch"},
         {"--epochs", &epochs_, "The sample rule's limit; 200 by default"},
         {"--task",
          &task_,
          "Arm: what targets will give; pose by default",
          {"pose", "direction", "position"}},
         {"--preset", &preset_, "Arm: the recipe; branches by default", {"branches", "article"}},
         {"--steps", &steps_, "Arm: how long to train"}});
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
    if (!task_.empty() || !preset_.empty() || steps_) {
      throw Error("--task, --preset and --steps are for an arm");
    }
    TableLayout layout = table_layout(file);
    RbfOptions options{shared_options(file, platform.spec().home.value_or(Pose()), layout),
                       centres_};
    if (rule_ == "sample") {
      const SampleRule usual;
      options.rule = {eta_, e_max_.value_or(usual.max_error), epochs_.value_or(usual.epochs)};
    } else if (eta_ || e_max_ || epochs_) {
      throw Error("--eta, --e-max and --epochs need --rule sample");
    }
    const Trained<RbfNetwork> trained = train_rbf(platform, options);
    const RbfSpec& spec = trained.network.spec();
    std::string design = fmt::format("An RBF of {} centres", spec.centres.rows());
    if (options.rule) design += fmt::format(", after {} epochs", spec.record.curve.size());
    finish(trained, design, output);
  }

  void train(const Arm& arm, const RobotFile& file, OutputFile& output) const {
    if (centres_ || !rule_.empty() || eta_ || e_max_ || epochs_) {
      throw Error("--centres, --rule, --eta, --e-max and --epochs are for a platform");
    }
    TableLayout layout = table_layout(file);
    MlpOptions options{shared_options(file, Pose(), layout)};
    options.preset = preset_ == "article" ? MlpPreset::article : MlpPreset::branches;
    options.steps = steps_;
    options.task = task_of_columns(arm, layout);
    if (!task_.empty()) {
      const Aim aim = task_ == "pose"        ? Aim::orientation
                      : task_ == "direction" ? Aim::direction
                                             : Aim::none;
      if (aim > options.task.aim)
        throw Error("--task " + task_ + " needs a table with orientations");
      options.task.aim = aim;
    }
    const Trained<MlpNetwork> trained = train_mlp(arm, options);
    const int heads = trained.network.heads();
    finish(trained,
           fmt::format("An MLP with {} head{}, after {} steps", heads, heads == 1 ? "" : "s",
                       trained.network.spec().record.curve.back().step),
           output);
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
    InputRows rows = table.read_all();
    if (rows.count == 0) throw error_at(input_.path, 0, "the table has no rows");
    for (std::size_t row = 0; row < rows.count; ++row) {
      if (!rows.faults[row].empty()) throw error_at(input_.path, rows.lines[row], rows.faults[row]);
    }
    options.measured = {std::move(rows.q), std::move(rows.poses)};
    return options;
  }

  template <class Bound>
  void finish(const Trained<Bound>& trained, const std::string& design, OutputFile& output) const {
    output.write(to_bytes(trained.network));
    output.commit();
    std::string text = fmt::format("{}, trained on {} samples, is in {}.\n", design,
                                   trained.network.spec().record.samples, output_);
    if (trained.left_out > 0) {
      text += fmt::format("Rows left out as repeats, or as in another assembly mode: {}.\n",
                          trained.left_out);
    }
    write_file("-", text + to_text(trained.unseen));
  }

  RobotArguments robot_;
  InputArguments input_;
  std::string output_, box_, rule_, task_, preset_;
  std::uint64_t seed_ = TrainOptions().seed;
  std::optional<int> centres_, epochs_, steps_;
  std::optional<double> eta_, e_max_;
};

const Registered<TrainCommand> train_command("train", "Train a network for fk --net or ik --net");

}  // namespace
}  // namespace strutwork::cli
