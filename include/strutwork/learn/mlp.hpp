// Inverse kinematics of an arm by a multilayer perceptron with a head for each branch.
#pragma once

#include <strutwork/arm/arm.hpp>
#include <strutwork/learn/training.hpp>

namespace strutwork {

struct MlpModel;

inline constexpr int max_layer_width = 512;
inline constexpr int max_heads = 16;

enum class Activation : std::uint8_t {
  relu,
  silu,  ///< x · sigmoid(x).
};

/// A target's features are the coordinates of its position that the task counts, and then:
enum class Encoding : std::uint8_t {
  axes,  ///< The tool's x, y and z axes; z alone for Aim::direction; nothing for Aim::none.
  zyz,   ///< Its ZYZ Euler angles, as in the article. Only for Aim::orientation.
};

/// y = x · weights + bias.
struct Layer {
  int inputs = 0;
  int outputs = 0;
  std::vector<float> weights;  ///< A row of `outputs` numbers for each input.
  std::vector<float> bias;
};

/// An MLP as plain data. The layers run in order on a target's features, in SI units, with the
/// activation between them; all scaling is folded into the first and the last. The output is a row
/// of joint values for each head.
struct MlpSpec {
  Fingerprint fingerprint;
  Task task;
  Encoding encoding = Encoding::axes;
  Activation activation = Activation::silu;
  std::vector<Layer> layers;
  TrainingRecord record;
};

/// What MlpNetwork::ik_all() finds for many targets: a row for each result, in their order.
struct Branches {
  std::vector<std::size_t> targets;  ///< The index of each row's target.
  std::vector<double> q;
  std::vector<Outcome> outcomes;
};

/// A network bound to its arm: immutable, cheap to copy and safe to share between threads. Calls
/// marked noexcept take no lock, allocate nothing and have an iteration bound.
///
/// The task in IkOptions must include the network's, or the status is `bad_input`.
class MlpNetwork {
 public:
  /// Throws Error if the spec is malformed, or was made for another geometry.
  MlpNetwork(Arm arm, MlpSpec spec);

  const Arm& arm() const noexcept;
  const MlpSpec& spec() const noexcept;
  int heads() const noexcept;
  /// Throws Error unless targets with this task tell the network all that it needs.
  void require_task(const Task& task) const;

  /// The first layer's inputs.
  JointVector features(const Pose& target) const noexcept;
  /// Writes the raw output, which nothing has checked: a row of joint values for each head. It is
  /// NaN if `q` has the wrong size.
  void propose(const Pose& target, std::span<double> q) const noexcept;

  /// The proposal that comes nearest once it is brought within limits, with no refinement. It is
  /// `ok` only if it meets the tolerance; otherwise it is the result's `nearest_q`.
  IkResult raw_ik(const Pose& target, const IkOptions& options = {}) const noexcept;
  /// Refines the proposals side by side. If none becomes a solution, Arm::ik() takes over.
  IkResult ik(const Pose& target, const IkOptions& options = {}) const noexcept;
  /// Every distinct solution that the proposals lead to, until `solutions` is full; or else the
  /// one result of Arm::ik(), which may be a failure. Returns how many it wrote.
  int ik_all(const Pose& target, std::span<JointResult> solutions,
             const IkOptions& options = {}) const noexcept;

  /// Batches, as Arm's. They throw Error if the sizes disagree, or as require_task() does.
  void ik(std::span<const Pose> targets, std::span<double> q, std::span<Outcome> outcomes,
          const IkOptions& options = {}, const Execution& execution = {},
          std::span<double> nearest_q = {}) const;
  void raw_ik(std::span<const Pose> targets, std::span<double> q, std::span<Outcome> outcomes,
              const IkOptions& options = {}, const Execution& execution = {},
              std::span<double> nearest_q = {}) const;
  Branches ik_all(std::span<const Pose> targets, const IkOptions& options = {},
                  const Execution& execution = {}) const;

 private:
  std::shared_ptr<const MlpModel> model_;
};

enum class MlpPreset {
  branches,  ///< Several heads, each trained on the samples that it is nearest to.
  article,   ///< ReLU layers of 32, 64, 128 and 32; 3,000 samples; 500 epochs in batches of 20.
};

struct MlpOptions : TrainOptions {
  MlpPreset preset = MlpPreset::branches;
  Task task;
  std::optional<int> steps;  ///< By default, chosen from the preset and the arm's freedoms.
};

/// Throws Error for unusable options or too few samples.
Trained<MlpNetwork> train_mlp(const Arm& arm, const MlpOptions& options = {});

/// On fresh samples within the limits, and within the box that the network was trained in.
Evaluation evaluate(const MlpNetwork& network, std::size_t samples = 10000,
                    const Execution& execution = {});
/// Raw errors are measured from where the pairs' joint values put the model's tool.
Evaluation evaluate(const MlpNetwork& network, const Pairs& pairs, const Execution& execution = {});

}  // namespace strutwork
