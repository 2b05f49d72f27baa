// Solving with an MLP.
#include <strutwork/core/error.hpp>

#include "arm/goal.hpp"
#include "core/parallel.hpp"
#include "learn/fingerprint.hpp"
#include "learn/grid.hpp"
#include "learn/mlp_task.hpp"
#include "learn/samples.hpp"

namespace strutwork {

struct MlpModel {
  Arm arm;
  MlpSpec spec;
  std::vector<Grid<float>> layers;  ///< The last row of each is its bias.
};

namespace {

static_assert(max_heads * max_joints <= max_layer_width);

/// The network's output for up to `capacity` targets, which share each pass over the weights.
template <int capacity>
class Proposals {
 public:
  Proposals(const MlpNetwork& network, const MlpModel& model,
            std::span<const Pose> targets) noexcept
      : count_(model.layers.back().columns()) {
    const int rows = std::ssize(targets);
    alignas(row_alignment) float buffers[2][capacity * max_layer_width];
    float *in = buffers[0], *out = buffers[1];
    int stride = max_joints;
    for (int row = 0; row < rows; ++row) {
      const JointVector features = network.features(targets[row]);
      std::copy(features.begin(), features.end(), in + row * stride);
    }
    const auto activate = learn_kernels().activations[static_cast<int>(model.spec.activation)];
    for (const Grid<float>& layer : model.layers) {
      apply_layer(layer, in, rows, stride, out);
      stride = layer.stride();
      if (&layer != &model.layers.back()) activate(out, nullptr, rows * stride);
      std::swap(in, out);
    }
    for (int row = 0; row < rows; ++row) std::copy_n(in + row * stride, count_, q_[row]);
  }

  std::span<double> of(int row) noexcept { return {q_[row], count_}; }

 private:
  std::size_t count_;
  double q_[capacity][max_layer_width];
};

bool includes_task(const Task& given, const Task& needed) noexcept {
  for (int k = 0; k < 3; ++k) {
    if (needed.position[k] && !given.position[k]) return false;
  }
  return given.aim >= needed.aim;
}

std::string task_text(const Task& task) {
  std::string text;
  for (int k = 0; k < 3; ++k) {
    if (task.position[k]) text += {"xyz"[k], ',', ' '};
  }
  if (task.aim == Aim::none) return text + "and no orientation";
  return text + (text.empty() ? "" : "and ") +
         (task.aim == Aim::direction ? "a direction" : "an orientation");
}

std::vector<Grid<float>> packed_layers(const Arm& arm, const MlpSpec& spec) {
  constexpr std::size_t most_layers = 32;
  require_well_formed(spec.activation <= Activation::silu, "activation");
  require_well_formed(!spec.layers.empty() && spec.layers.size() <= most_layers, "layers");
  std::vector<Grid<float>> packed;
  int inputs = target_features(spec.task, spec.encoding, Pose()).size();
  for (const Layer& layer : spec.layers) {
    require_well_formed(layer.inputs == inputs && layer.outputs >= 1 &&
                            layer.outputs <= max_layer_width &&
                            std::ssize(layer.weights) == inputs * layer.outputs &&
                            std::ssize(layer.bias) == layer.outputs,
                        "layers");
    auto matrix = packed.emplace_back(inputs + 1, layer.outputs).matrix();
    matrix.topRows(inputs) = Grid<float>::Dense::Map(layer.weights.data(), inputs, layer.outputs);
    matrix.row(inputs) = Eigen::RowVectorXf::Map(layer.bias.data(), layer.outputs);
    require_well_formed(matrix.allFinite(), "weights");
    inputs = layer.outputs;
  }
  require_well_formed(inputs % arm.joint_count() == 0 && inputs / arm.joint_count() <= max_heads,
                      "heads");
  return packed;
}

/// The proposal that comes nearest within the limits. It is empty if none is a number.
JointVector best_proposal(const Arm& arm, const Task& task, const Pose& target,
                          std::span<double> proposals) noexcept {
  confine(arm, proposals);
  JointVector best;
  double least = infinity;
  for (std::size_t first = 0; first < proposals.size(); first += arm.joint_count()) {
    const auto q = Eigen::VectorXd::Map(&proposals[first], arm.joint_count());
    const double cost = TaskGap(task, arm.fk(q).pose, target).cost(arm.size());
    if (cost < least) least = cost, best = q;
  }
  if (best.size() > 0) choose_turns(arm.model().geometry, arm.model().geometry.middle, best);
  return best;
}

IkResult refined_or_searched(const MlpModel& model, const Pose& target,
                             std::span<const double> proposals, const IkOptions& options) noexcept {
  if (!includes_task(options.task, model.spec.task)) {
    return unsolved_result(model.arm.model(), Status::bad_input);
  }
  const JointResult refined = model.arm.refine(target, proposals, options);
  if (refined.ok()) return {refined};
  IkResult searched = model.arm.ik(target, options);
  searched.iterations += refined.iterations;
  return searched;
}

IkResult unrefined(const MlpModel& model, const Pose& target, std::span<double> proposals,
                   const IkOptions& options) noexcept {
  const ArmModel& exact = model.arm.model();
  const std::optional<Goal> goal = make_goal(exact.geometry, target, options);
  if (!goal || !includes_task(options.task, model.spec.task)) {
    return unsolved_result(exact, Status::bad_input);
  }
  const Pose unit{target.position, target.orientation.normalized()};
  const JointVector q = best_proposal(model.arm, options.task, unit, proposals);
  IkResult result = unsolved_result(exact, Status::no_convergence);
  if (q.size() == 0) return result;
  const PoseResult reached = model.arm.fk(q);
  const Miss miss = TaskGap(options.task, reached.pose, unit).miss();
  result.residual = max(miss.position, miss.angle * goal->lever);
  if (result.residual <= goal->tolerance) {
    result.status = reached.status;
    result.q = q;
  } else {
    result.nearest_q = q;
    result.nearest_pose = reached.pose;
  }
  return result;
}

/// Stores finish(model, target, proposals, options) for each target.
template <auto finish>
void solve_targets(const MlpNetwork& network, const MlpModel& model, std::span<const Pose> targets,
                   std::span<double> q, std::span<Outcome> outcomes, const IkOptions& options,
                   const Execution& execution, std::span<double> nearest_q) {
  constexpr std::size_t group = 8;
  const std::size_t joints = model.arm.joint_count();
  network.require_task(options.task);
  require_size("q", q.size(), targets.size() * joints);
  require_size("outcomes", outcomes.size(), targets.size());
  if (!nearest_q.empty()) require_size("nearest_q", nearest_q.size(), q.size());
  const auto work = [&](std::size_t start, std::size_t count) {
    for (std::size_t first = start; first < start + count; first += group) {
      const auto some = targets.subspan(first, std::min(group, start + count - first));
      Proposals<group> proposals(network, model, some);
      for (std::size_t i = 0; i < some.size(); ++i) {
        const IkResult result = finish(model, some[i], proposals.of(i), options);
        outcomes[first + i] = static_cast<const Outcome&>(result);
        std::ranges::copy(result.q, &q[(first + i) * joints]);
        if (nearest_q.empty()) continue;
        std::ranges::copy(result.nearest_q.size() > 0 ? result.nearest_q : result.q,
                          &nearest_q[(first + i) * joints]);
      }
    }
  };
  for_each_chunk(targets.size(), default_chunk / 8, execution, std::cref(work));
}

}  // namespace

void require_learnable(const Task& task, Encoding encoding) {
  require_well_formed(task.aim <= Aim::orientation && encoding <= Encoding::zyz, "task");
  if (encoding == Encoding::zyz && task.aim != Aim::orientation) {
    throw Error("the article's network takes whole poses, so it cannot learn part of one");
  }
  if (target_features(task, encoding, Pose()).size() == 0) {
    throw Error("the task has no coordinate that the arm can move");
  }
}

MlpNetwork::MlpNetwork(Arm arm, MlpSpec spec) {
  require_fingerprint(arm, spec.fingerprint);
  require_learnable(spec.task, spec.encoding);
  std::vector<Grid<float>> layers = packed_layers(arm, spec);
  model_ = std::make_shared<MlpModel>(MlpModel{std::move(arm), std::move(spec), std::move(layers)});
}

const Arm& MlpNetwork::arm() const noexcept { return model_->arm; }
const MlpSpec& MlpNetwork::spec() const noexcept { return model_->spec; }
int MlpNetwork::heads() const noexcept {
  return spec().layers.back().outputs / arm().joint_count();
}

void MlpNetwork::require_task(const Task& task) const {
  if (includes_task(task, spec().task)) return;
  throw Error("the network was trained on targets with " + task_text(spec().task) +
              ", but these have " + task_text(task) + "; train one for this task");
}

JointVector MlpNetwork::features(const Pose& target) const noexcept {
  return target_features(spec().task, spec().encoding, target);
}

void MlpNetwork::propose(const Pose& target, std::span<double> q) const noexcept {
  Proposals<1> proposals(*this, *model_, {&target, 1});
  if (q.size() == proposals.of(0).size()) {
    std::ranges::copy(proposals.of(0), q.begin());
  } else {
    std::ranges::fill(q, not_a_number);
  }
}

IkResult MlpNetwork::raw_ik(const Pose& target, const IkOptions& options) const noexcept {
  return unrefined(*model_, target, Proposals<1>(*this, *model_, {&target, 1}).of(0), options);
}

IkResult MlpNetwork::ik(const Pose& target, const IkOptions& options) const noexcept {
  return refined_or_searched(*model_, target, Proposals<1>(*this, *model_, {&target, 1}).of(0),
                             options);
}

int MlpNetwork::ik_all(const Pose& target, std::span<JointResult> solutions,
                       const IkOptions& options) const noexcept {
  if (solutions.empty()) return 0;
  Proposals<1> proposals(*this, *model_, {&target, 1});
  if (includes_task(options.task, spec().task)) {
    const int count = arm().refine_all(target, proposals.of(0), solutions, options);
    if (count > 0) return count;
  }
  solutions[0] = static_cast<const JointResult&>(refined_or_searched(*model_, target, {}, options));
  return 1;
}

void MlpNetwork::ik(std::span<const Pose> targets, std::span<double> q, std::span<Outcome> outcomes,
                    const IkOptions& options, const Execution& execution,
                    std::span<double> nearest_q) const {
  solve_targets<refined_or_searched>(*this, *model_, targets, q, outcomes, options, execution,
                                     nearest_q);
}

void MlpNetwork::raw_ik(std::span<const Pose> targets, std::span<double> q,
                        std::span<Outcome> outcomes, const IkOptions& options,
                        const Execution& execution, std::span<double> nearest_q) const {
  solve_targets<unrefined>(*this, *model_, targets, q, outcomes, options, execution, nearest_q);
}

Branches MlpNetwork::ik_all(std::span<const Pose> targets, const IkOptions& options,
                            const Execution& execution) const {
  constexpr std::size_t chunk = default_chunk / 8;
  require_task(options.task);
  std::vector<Branches> parts((targets.size() + chunk - 1) / chunk);
  for_each_chunk(targets.size(), chunk, execution, [&](std::size_t first, std::size_t count) {
    Branches& part = parts[first / chunk];
    JointResult solutions[max_heads];
    for (std::size_t row = first; row < first + count; ++row) {
      const int found = ik_all(targets[row], solutions, options);
      for (const JointResult& solution : std::span(solutions, found)) {
        part.targets.push_back(row);
        part.q.insert(part.q.end(), solution.q.begin(), solution.q.end());
        part.outcomes.push_back(solution);
      }
    }
  });
  Branches all;
  for (const Branches& part : parts) {
    all.targets.insert(all.targets.end(), part.targets.begin(), part.targets.end());
    all.q.insert(all.q.end(), part.q.begin(), part.q.end());
    all.outcomes.insert(all.outcomes.end(), part.outcomes.begin(), part.outcomes.end());
  }
  return all;
}

Evaluation evaluate(const MlpNetwork& network, const Pairs& pairs, const Execution& execution) {
  const Arm& arm = network.arm();
  const Task& task = network.spec().task;
  return evaluate_pairs(pairs, arm.joint_count(), execution, [&](std::size_t row) {
    const Pose& target = pairs.poses[row];
    double values[max_layer_width];
    const std::span<double> proposals(values, network.heads() * arm.joint_count());
    network.propose(target, proposals);
    const JointResult refined = arm.refine(target, proposals, {task});
    const Pose raw = arm.fk(best_proposal(arm, task, target, proposals)).pose;
    return Verdict{TaskGap(task, raw, arm.fk(joints_of(pairs, row)).pose).miss(), refined,
                   TaskGap(task, arm.fk(refined.q).pose, target).miss()};
  });
}

Evaluation evaluate(const MlpNetwork& network, std::size_t samples, const Execution& execution) {
  const TrainingRecord& record = network.spec().record;
  Random random = evaluation_random(record);
  return evaluate(network, sample_arm(network.arm(), record.box, samples, random), execution);
}

}  // namespace strutwork
