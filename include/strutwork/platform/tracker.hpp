#pragma once

#include <strutwork/platform/platform.hpp>

namespace strutwork {

/// Follows a platform from sample to sample in a control loop. Use one for each thread.
class PlatformTracker {
 public:
  /// Starts from options.guess, or from home. Throws Error if there is neither.
  explicit PlatformTracker(Platform platform, const FkOptions& options = {});
  PlatformTracker(const PlatformTracker& other);
  PlatformTracker& operator=(const PlatformTracker& other);
  PlatformTracker(PlatformTracker&& other) noexcept;
  PlatformTracker& operator=(PlatformTracker&& other) noexcept;
  ~PlatformTracker();

  /// The pose connected to the last solved one; every step of the way meets Kantorovich's
  /// condition. A bad sample gets a status, and the next continues from the last solved pose.
  PoseResult update(const Joints& q) noexcept;

  /// update() for each row of `q` in turn. Throws Error if the sizes disagree.
  void update(std::span<const double> q, std::span<Pose> poses, std::span<Outcome> outcomes,
              const Progress& progress = {});

  /// Continues from `pose`. Unless the status is `ok`, the pose is unusable and nothing changes.
  Status reset(const Pose& pose) noexcept;

  /// Takes and gives later poses about another pivot, if it is finite.
  void set_pivot(const Vector3& pivot) noexcept;

  /// The last solved pose.
  Pose pose() const noexcept;

  /// Whether the motion has run into a singularity. The readings then fit a pose on either side of
  /// it, so every sample is `singular` until reset().
  bool lost() const noexcept;

  /// Kantorovich's lower bound on how far the legs can move from the last solved pose before a
  /// singularity: the root of the summed squares of their changes in length, in metres.
  double singularity_distance() const noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace strutwork
