// Forward kinematics of a platform by a radial basis function network (Trần and Vũ).
#pragma once

#include <strutwork/learn/training.hpp>
#include <strutwork/platform/tracker.hpp>

namespace strutwork {

struct RbfModel;

inline constexpr int max_centres = 2048;

/// An RBF network as plain data. From joint values q it works out
///   u = input_map · (q − input_offset)
///   z[k] = exp(−|u − centres.row(k)|²)
///   y = weights · z + linear · u + bias
/// and the pose about `pivot` is displaced(origin, y).
struct RbfSpec {
  Fingerprint fingerprint;
  Vector input_offset;
  Matrix input_map;  ///< A row for each freedom. The Gaussians' widths are part of it.
  Matrix centres;
  Matrix weights;  ///< Six rows.
  Matrix linear;   ///< Six rows.
  Vector6 bias = Vector6::Zero();
  Pose origin;  ///< A pose in the assembly mode that was learned: home, if the robot has one.
  Vector3 pivot = Vector3::Zero();
  TrainingRecord record;
};

/// The loop that corrects the network's input: pose = F(q̃), then q̃ += factor · (q − ik(pose)).
struct RbfLoop {
  double factor = 1;  ///< Between 0 and 2.
  int passes = 50;    ///< The limit, at most 10,000. With 1 the answer is the raw network's.
  /// The most that a leg may miss its reading by, in metres. By default 1e-8 of the robot's size.
  std::optional<double> tolerance;
};

/// A network bound to its platform: immutable, cheap to copy and safe to share between threads.
/// Calls marked noexcept take no lock, allocate nothing and have an iteration bound.
class RbfNetwork {
 public:
  /// Throws Error if the spec is malformed, or was made for another geometry.
  RbfNetwork(Platform platform, RbfSpec spec);

  const Platform& platform() const noexcept;
  const RbfSpec& spec() const noexcept;
  /// The pose that every answer is connected to: home, or else the spec's origin.
  const Pose& start() const noexcept;

  /// The raw output y of RbfSpec. It is NaN if `q` has the wrong size.
  Vector6 forward(const Joints& q) const noexcept;
  /// The pose that one pass gives. Nothing has checked it.
  Pose propose(const Joints& q) const noexcept;

  /// The correcting loop; `iterations` counts its passes. An answer is `ok` only if it meets the
  /// tolerance and is in the assembly mode of Platform::fk(). Redundant legs that disagree by more
  /// than the tolerance are finished by that call's fit.
  PoseResult fk(const Joints& q, const RbfLoop& loop = {}) const noexcept;
  /// What Platform::fk() gives by this method, with the network's pose as the first guess.
  PoseResult fk(const Joints& q, FkMethod method) const noexcept;

  /// Batches, as Platform's. They throw Error if the sizes disagree or the loop is unusable.
  void fk(std::span<const double> q, std::span<Pose> poses, std::span<Outcome> outcomes,
          const RbfLoop& loop = {}, const Execution& execution = {}) const;
  void fk(std::span<const double> q, std::span<Pose> poses, std::span<Outcome> outcomes,
          FkMethod method, const Execution& execution = {}) const;
  /// The loop on each row of a motion. The loop cannot tell when a motion leaves its assembly mode,
  /// so `tracker` follows too, and its result stands for the rows that it fails or finds elsewhere.
  void follow(PlatformTracker& tracker, std::span<const double> q, std::span<Pose> poses,
              std::span<Outcome> outcomes, const RbfLoop& loop = {},
              const Progress& progress = {}) const;

 private:
  std::shared_ptr<const RbfModel> model_;
};

/// The paper's training: after each sample, weights += rate · error · z.
struct SampleRule {
  std::optional<double> rate;  ///< η. By default, a tenth of the largest that is sure to be stable.
  /// E_max: stop once half an epoch's summed squared errors, in metres and radians, is below it.
  double max_error = 0;
  int epochs = 200;  ///< The limit.
};

struct RbfOptions : TrainOptions {
  std::optional<int> centres;      ///< By default, chosen from the freedoms and the samples.
  std::optional<SampleRule> rule;  ///< Least squares by default.
};

/// Trains on the assembly mode that is connected to home, or to the middle of the box or of the
/// measured poses if there is no home. Throws Error for unusable options or too few samples.
Trained<RbfNetwork> train_rbf(const Platform& platform, const RbfOptions& options = {});

/// On fresh samples of the workspace, or of the box that the network was trained in.
Evaluation evaluate(const RbfNetwork& network, std::size_t samples = 10000,
                    const Execution& execution = {});
Evaluation evaluate(const RbfNetwork& network, const Pairs& pairs, const Execution& execution = {});

}  // namespace strutwork
