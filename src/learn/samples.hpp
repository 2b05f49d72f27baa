// Samples to train and to judge networks on.
#pragma once

#include <strutwork/arm/arm.hpp>
#include <strutwork/learn/training.hpp>
#include <strutwork/platform/platform.hpp>

#include "core/random.hpp"

namespace strutwork {

/// How many samples end a training run, and the most that evaluate() will draw.
inline constexpr std::size_t unseen_samples = 10000, max_samples = 10'000'000;

/// Row `row` of the pairs' joint values.
inline Eigen::Map<const Eigen::VectorXd> joints_of(const Pairs& pairs, std::size_t row) {
  const std::size_t joints = pairs.q.size() / pairs.poses.size();
  return {&pairs.q[row * joints], static_cast<Eigen::Index>(joints)};
}

inline void append_pair(Pairs& pairs, const Joints& q, const Pose& pose) {
  pairs.q.insert(pairs.q.end(), q.begin(), q.end());
  pairs.poses.push_back(pose);
}

/// Throws Error unless each pair is whole and finite.
void require_pairs(const Pairs& pairs, int joints);
/// Throws Error unless the options' box and measured pairs are usable.
void require_sources(const TrainOptions& options, int joints);

struct Split {
  Pairs training, unseen;
};

/// Judges a network on the samples that were held back from it.
template <class Network>
Trained<Network> trained(const Network& network, const Split& split, const TrainOptions& options) {
  const std::size_t given = options.measured.poses.size();
  const std::size_t used = split.training.poses.size() + split.unseen.poses.size();
  return {network, evaluate(network, split.unseen, {options.execution.threads}),
          given > 0 ? given - used : 0};
}

/// Drops repeated pairs, shuffles the rest, and holds back a fifth, and any past `most_training`.
/// Throws Error if there are few.
Split split_pairs(const Pairs& pairs, Random& random, std::size_t most_training = max_samples);

/// Whether Platform::fk() from `start` comes back to this pose from its joint values.
bool is_connected(const Platform& platform, const Pose& start, const Pose& pose) noexcept;

// The two calls below give `count` pairs, or throw Error if too few poses can be reached. They
// tell `progress` 0 as they go, so that it can cancel them.

/// Poses within the legs' limits that are connected to `start`: even over the box if there is one,
/// and otherwise over the legs' strokes if they are independent, or over the poses about `start`.
Pairs sample_platform(const Platform& platform, const Pose& start,
                      const std::optional<PoseBox>& box, std::size_t count, Random& random,
                      const Progress& progress = {});
/// Even over the joints' ranges, cut to one turn. With a box, each is moved to a pose in it.
Pairs sample_arm(const Arm& arm, const std::optional<PoseBox>& box, std::size_t count,
                 Random& random, const Progress& progress = {});

/// A stream of numbers other than the one that the network was trained on.
Random evaluation_random(const TrainingRecord& record);

}  // namespace strutwork
