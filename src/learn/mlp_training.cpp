// Training an MLP for an arm.
#include <algorithm>
#include <numeric>
#include <strutwork/core/error.hpp>

#include "core/parallel.hpp"
#include "learn/fingerprint.hpp"
#include "learn/mlp_loss.hpp"
#include "learn/samples.hpp"

namespace strutwork {
namespace {

struct Recipe {
  std::vector<int> widths;  ///< Of the hidden layers.
  Activation activation;
  Encoding encoding;
  Optimiser optimiser;
  int heads;
  /// A batch is cut the same way for any number of threads, so that its sum is the same.
  int shards, shard_rows;
  double rate;
};

Recipe recipe_of(MlpPreset preset) {
  if (preset == MlpPreset::article) {
    return {{32, 64, 128, 32}, Activation::relu, Encoding::zyz, Optimiser::adam, 1, 1, 20, 1e-3};
  }
  return {std::vector(5, 128),
          Activation::silu,
          Encoding::axes,
          Optimiser::muon,
          max_heads,
          8,
          128,
          0.02};
}

void require_options(const Arm& arm, const MlpOptions& options) {
  require_sources(options, arm.joint_count());
  if (options.steps && (*options.steps < 1 || *options.steps > 100'000'000)) {
    throw Error("the number of steps must be from 1 to 100,000,000");
  }
}

int usual_steps(const Arm& arm, const Task& task) { return arm.freedoms(task) <= 4 ? 2000 : 12000; }

Split mlp_samples(const Arm& arm, const MlpOptions& options, Random& random) {
  if (!options.measured.poses.empty()) return split_pairs(options.measured, random);
  const auto draw = [&](std::size_t count) {
    return sample_arm(arm, options.box, count, random, options.execution.progress);
  };
  if (options.preset == MlpPreset::article) return split_pairs(draw(3000), random);
  // A box costs a solve for each sample, but is small enough to need fewer.
  const int steps = options.steps.value_or(usual_steps(arm, options.task));
  const std::size_t count = std::clamp(steps * std::size_t{100}, unseen_samples,
                                       std::size_t{options.box ? 100'000U : 1'000'000U});
  return {draw(count), draw(unseen_samples)};
}

/// The task without the coordinates that never change, which a planar arm's tables leave out.
Task varying_part(Task task, const Arm& arm, const std::vector<Pose>& poses) {
  for (int k = 0; k < 3; ++k) {
    task.position[k] = task.position[k] && std::ranges::any_of(poses, [&](const Pose& pose) {
                         return abs(pose.position[k] - poses[0].position[k]) > 1e-9 * arm.size();
                       });
  }
  return task;
}

Scaling no_scaling(int count) { return {JointVector::Zero(count), JointVector::Ones(count)}; }

/// Centres the rows' values. Each is scaled by its deviation, but by no less than `least`.
template <class Row>
Scaling standardised(std::size_t rows, const Row& row_at, double least) {
  rows = std::min(rows, unseen_samples);
  JointVector mean = JointVector::Zero(row_at(0).size()), variance = mean;
  for (std::size_t i = 0; i < rows; ++i) mean += row_at(i) / rows;
  for (std::size_t i = 0; i < rows; ++i) variance += (row_at(i) - mean).cwiseAbs2() / rows;
  return {mean, variance.cwiseSqrt().cwiseMax(least)};
}

class MlpTrainer {
 public:
  MlpTrainer(const Arm& arm, const Pairs& pairs, const MlpOptions& options, Random& random)
      : arm_(arm),
        pairs_(pairs),
        options_(options),
        random_(random),
        is_article_(options.preset == MlpPreset::article),
        recipe_(recipe_of(options.preset)),
        spec_{fingerprint(arm),
              varying_part(options.task, arm, pairs.poses),
              recipe_.encoding,
              recipe_.activation,
              {},
              {options.seed, pairs.poses.size(), options.box}},
        order_(pairs.poses.size()),
        next_(order_.size()) {
    require_learnable(spec_.task, spec_.encoding);
    std::iota(order_.begin(), order_.end(), 0);
    const auto features = [&](std::size_t row) { return features_at(row); };
    const auto joints = [&](std::size_t row) { return JointVector(joints_of(pairs, row)); };
    inputs_ = is_article_ ? no_scaling(features(0).size())
                          : standardised(order_.size(), features, 0.02 * min(1, arm.size()));
    outputs_ = is_article_ ? no_scaling(arm.joint_count())
                           : standardised(order_.size(), joints, 1e-3 * min(1, arm.size()));
  }

  MlpSpec train() {
    Perceptron network(first_layers(), recipe_.activation, recipe_.optimiser);
    std::vector<Shard> shards(recipe_.shards, Shard(network.layers(), recipe_.shard_rows));
    std::vector<ArmLoss> losses(
        recipe_.shards, ArmLoss(arm_, spec_.task, outputs_, recipe_.heads, recipe_.shard_rows));
    std::vector<std::uint32_t> batch(recipe_.shards * recipe_.shard_rows);
    std::vector<double> distances(recipe_.shards);
    const int article_steps = 500 * ((order_.size() + batch.size() - 1) / batch.size());
    const int steps =
        options_.steps.value_or(is_article_ ? article_steps : usual_steps(arm_, spec_.task));
    const int steps_a_point = (steps + 99) / 100;
    for (int step = 1, last_point = 0; step <= steps; ++step) {
      const double done = (step - 0.5) / steps;
      std::ranges::generate(batch, [&] { return next_sample(); });
      for_each_chunk(
          shards.size(), 1, {options_.execution.threads}, [&](std::size_t i, std::size_t) {
            load(&batch[i * recipe_.shard_rows], shards[i], losses[i]);
            network.forward(shards[i]);
            const double weight = 1.0 / batch.size();
            distances[i] += is_article_
                                ? losses[i].absolute_error(shards[i], weight)
                                : losses[i].winners_take_all(shards[i], weight, pull_at(done));
            network.backward(shards[i]);
          });
      network.descend(shards, rate_at(done), options_.execution.threads);
      if (step % steps_a_point == 0 || step == steps) {
        const double rows =
            static_cast<double>(step - std::exchange(last_point, step)) * batch.size();
        const double total = std::accumulate(distances.begin(), distances.end(), 0.0);
        spec_.record.curve.push_back({static_cast<double>(step), total / rows});
        std::ranges::fill(distances, 0);
      }
      if (options_.execution.progress && (step % 32 == 0 || step == steps)) {
        options_.execution.progress(static_cast<double>(step) / steps);
      }
    }
    store(network.layers());
    return std::move(spec_);
  }

 private:
  JointVector features_at(std::size_t row) const {
    return target_features(spec_.task, spec_.encoding, pairs_.poses[row]);
  }

  std::uint32_t next_sample() {
    if (next_ == order_.size()) {
      std::shuffle(order_.begin(), order_.end(), random_.engine());
      next_ = 0;
    }
    return order_[next_++];
  }

  void load(const std::uint32_t* samples, Shard& shard, ArmLoss& loss) const {
    for (int row = 0; row < recipe_.shard_rows; ++row) {
      const JointVector features = features_at(samples[row]);
      shard.inputs().matrix().row(row) =
          (features - inputs_.offset).cwiseQuotient(inputs_.scale).cast<float>();
      // The network should reach a measured pose as the real arm did, not as the model would.
      const auto q = joints_of(pairs_, samples[row]);
      loss.set_truth(
          row, q, options_.measured.poses.empty() ? pairs_.poses[samples[row]] : arm_.fk(q).pose);
    }
  }

  /// A short rise, and then a straight fall to 0.
  double rate_at(double done) const {
    return recipe_.rate * (is_article_ ? 1 : min(done / 0.02, 1 - done));
  }

  /// Strong while the heads settle on their branches, and then faint.
  static double pull_at(double done) { return 0.01 + 0.2 * max(0, 1 - done / 0.3); }

  /// The article's are Keras's defaults. Otherwise each head starts at a sample of its own.
  std::vector<Grid<float>> first_layers() {
    std::vector<Grid<float>> layers;
    int inputs = inputs_.scale.size();
    const auto add = [&](int outputs, const auto& draw) {
      Grid<float>& layer = layers.emplace_back(inputs + 1, outputs);
      for (int i = 0; i < inputs; ++i) std::generate_n(layer.row(i), outputs, draw);
      inputs = outputs;
    };
    for (const int width : recipe_.widths) {
      const double reach = sqrt(6.0 / (inputs + (is_article_ ? width : 0)));
      add(width, [&] { return random_.uniform(-reach, reach); });
    }
    const int joints = arm_.joint_count();
    add(recipe_.heads * joints, [&] { return random_.normal() * (is_article_ ? 0.05 : 0.005); });
    float* bias = layers.back().row(layers.back().rows() - 1);
    for (int head = 0; !is_article_ && head < recipe_.heads; ++head) {
      Eigen::VectorXf::Map(bias + head * joints, joints) =
          (joints_of(pairs_, head) - outputs_.offset).cwiseQuotient(outputs_.scale).cast<float>();
    }
    return layers;
  }

  /// Folds the scalings into the first and the last layer.
  void store(std::vector<Grid<float>> layers) {
    auto first = layers.front().matrix(), last = layers.back().matrix();
    for (int i = 0; i < inputs_.scale.size(); ++i) {
      first.row(i) /= static_cast<float>(inputs_.scale[i]);
      first.bottomRows<1>() -= first.row(i) * static_cast<float>(inputs_.offset[i]);
    }
    for (int k = 0; k < last.cols(); ++k) {
      last.col(k) *= static_cast<float>(outputs_.scale[k % arm_.joint_count()]);
      last(last.rows() - 1, k) += outputs_.offset[k % arm_.joint_count()];
    }
    for (const Grid<float>& grid : layers) {
      Layer& layer = spec_.layers.emplace_back(Layer{grid.rows() - 1, grid.columns()});
      for (int i = 0; i < grid.rows(); ++i) {
        std::vector<float>& values = i < layer.inputs ? layer.weights : layer.bias;
        values.insert(values.end(), grid.row(i), grid.row(i) + layer.outputs);
      }
    }
  }

  const Arm& arm_;
  const Pairs& pairs_;
  const MlpOptions& options_;
  Random& random_;
  bool is_article_;
  Recipe recipe_;
  MlpSpec spec_;
  Scaling inputs_, outputs_;
  std::vector<std::uint32_t> order_;  ///< Of the samples in this epoch.
  std::size_t next_;
};

}  // namespace

Trained<MlpNetwork> train_mlp(const Arm& arm, const MlpOptions& options) {
  require_options(arm, options);
  Random random(options.seed);
  const Split split = mlp_samples(arm, options, random);
  const MlpNetwork network(arm, MlpTrainer(arm, split.training, options, random).train());
  return trained(network, split, options);
}

}  // namespace strutwork
