#include "io/network/network_options.hpp"

#include <fmt/core.h>

#include <strutwork/arm/tracker.hpp>

#include "core/parallel.hpp"

namespace strutwork {
namespace {

std::string network_design(const RbfNetwork& network) {
  return fmt::format("An RBF of {} centres, trained on {} samples", network.spec().centres.rows(),
                     network.spec().record.samples);
}

std::string network_design(const MlpNetwork& network) {
  const TrainingRecord& record = network.spec().record;
  return fmt::format("An MLP with {} head{}, after {} steps, trained on {} samples",
                     network.heads(), network.heads() == 1 ? "" : "s",
                     record.curve.empty() ? 0 : record.curve.back().step, record.samples);
}

}  // namespace

RbfOptions RbfChoices::options(TrainOptions shared) const {
  RbfOptions all{std::move(shared), centres};
  if (rule == "sample") {
    const SampleRule usual;
    all.rule = {eta, e_max.value_or(usual.max_error), epochs.value_or(usual.epochs)};
  } else if (eta || e_max || epochs) {
    throw OptionError("--eta, --e-max and --epochs need --rule sample");
  }
  return all;
}

MlpOptions MlpChoices::options(TrainOptions shared, const Task& given) const {
  MlpOptions all{std::move(shared), preset == "article" ? MlpPreset::article : MlpPreset::branches,
                 given, steps};
  if (task.empty()) return all;
  all.task.aim = task == "pose"        ? Aim::orientation
                 : task == "direction" ? Aim::direction
                                       : Aim::none;
  if (all.task.aim > given.aim) {
    throw OptionError("--task " + task + " needs measurements with orientations");
  }
  return all;
}

std::string description(const Network& network) {
  return std::visit([](const auto& bound) { return network_design(bound); }, network);
}

void LoopChoices::check(std::string_view method) const {
  if (method != "rbf" && (factor || passes || raw || tolerance)) {
    throw OptionError("--factor, --passes, --raw and --tolerance need --method rbf");
  }
  if (raw && (passes || factor)) {
    throw OptionError("--raw is one pass, so it cannot go with --passes or --factor");
  }
}

FkRows fk_rows(const RbfNetwork& network, std::string_view method, const LoopChoices& choices,
               bool motion) {
  choices.check(method);
  const RbfLoop usual;
  const RbfLoop loop{choices.factor.value_or(usual.factor),
                     choices.raw ? 1 : choices.passes.value_or(usual.passes), choices.tolerance};
  network.fk({}, {}, {}, loop);  // Refuses an unusable loop before any row.
  const bool by_loop = method == "rbf";
  const FkMethod exact = method == "matrix" ? FkMethod::matrix : FkMethod::newton;
  if (!motion) {
    return [=](auto q, auto poses, auto outcomes, const Execution& execution) {
      by_loop ? network.fk(q, poses, outcomes, loop, execution)
              : network.fk(q, poses, outcomes, exact, execution);
    };
  }
  return [=, tracker = PlatformTracker(network.platform(), {exact, network.start()})](
             auto q, auto poses, auto outcomes, const Execution& execution) mutable {
    by_loop ? network.follow(tracker, q, poses, outcomes, loop, execution.progress)
            : tracker.update(q, poses, outcomes, execution.progress);
  };
}

IkRows motion_ik_rows(const MlpNetwork& network, const IkOptions& options,
                      const Progress& progress) {
  return [=, tracker = std::optional<ArmTracker>()](auto poses, auto q, auto outcomes) mutable {
    for_each_row(poses.size(), {1, progress}, [&](std::size_t row) {
      const IkResult result =
          tracker ? tracker->update(poses[row]) : network.ik(poses[row], options);
      if (!tracker && result.ok()) tracker.emplace(network.arm(), options).reset(result.q);
      outcomes[row] = static_cast<const Outcome&>(result);
      std::ranges::copy(result.q, &q[row * network.arm().joint_count()]);
    });
  };
}

}  // namespace strutwork
