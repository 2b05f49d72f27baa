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

  /// The pose connected to the last solved one. A sample that is not solved changes nothing.
  PoseResult update(const Joints& q) noexcept;

  /// update() for each row of `q` in turn. Throws Error if the sizes disagree.
  void update(std::span<const double> q, std::span<Pose> poses, std::span<Outcome> outcomes,
              const Progress& progress = {});

  /// Continues from `pose`. Unless the status is `ok`, the pose is unusable and nothing changes.
  Status reset(const Pose& pose) noexcept;

  /// Gives later poses about another pivot.
  void set_pivot(const Vector3& pivot) noexcept;

  /// The last solved pose.
  Pose pose() const noexcept;

  /// A proved lower bound on how far the legs can move from the last solved pose before a
  /// singularity: the root of the summed squares of their changes in length, in metres.
  double singularity_distance() const noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace strutwork
