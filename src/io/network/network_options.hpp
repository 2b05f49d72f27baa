// The options for training and using networks, which the program and Python both take.
#pragma once

#include <strutwork/core/error.hpp>
#include <strutwork/io/network_file.hpp>

#include "io/solve/ik_rows.hpp"

namespace strutwork {

/// Options that do not go together. The message spells them as the program does, as in --e-max.
class OptionError : public Error {
 public:
  using Error::Error;
};

struct RbfChoices {
  std::optional<int> centres;
  std::string rule;  ///< "sample", or else least squares.
  std::optional<double> eta, e_max;
  std::optional<int> epochs;

  RbfOptions options(TrainOptions shared) const;
};

struct MlpChoices {
  std::string task;    ///< "pose", "direction", "position", or empty for all that samples give.
  std::string preset;  ///< "article", or else branches.
  std::optional<int> steps;

  /// `given` is the part of a pose that the samples have.
  MlpOptions options(TrainOptions shared, const Task& given) const;
};

/// Such as "An RBF of 252 centres, trained on 3024 samples".
std::string description(const Network& network);

struct LoopChoices {
  bool raw = false;
  std::optional<double> factor, tolerance;
  std::optional<int> passes;

  /// Throws OptionError for those that `method` would ignore, or that contradict each other.
  void check(std::string_view method) const;
};

/// Solves the next rows; `q` holds a row of joint values for each pose.
using FkRows = std::function<void(std::span<const double> q, std::span<Pose> poses,
                                  std::span<Outcome> outcomes, const Execution& execution)>;

/// `method` is "rbf", "matrix" or else Newton's, and the loop's tolerance is in metres. In a
/// `motion` each row continues from the last solved one. Throws Error for an unusable loop.
FkRows fk_rows(const RbfNetwork& network, std::string_view method, const LoopChoices& choices,
               bool motion);

/// The rows of a motion: the network picks the branch of the first that is `ok`, and a tracker
/// keeps to it.
IkRows motion_ik_rows(const MlpNetwork& network, const IkOptions& options,
                      const Progress& progress = {});

}  // namespace strutwork
