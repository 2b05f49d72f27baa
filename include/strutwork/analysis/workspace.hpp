#pragma once

#include <strutwork/analysis/region.hpp>
#include <strutwork/platform/platform.hpp>

namespace strutwork {

struct WorkspaceModel;

enum class Limit {
  none,
  lower_stroke,
  upper_stroke,
  reach,  ///< A crank's or slider's dead point.
  base_cone,
  platform_cone,
  clearance,
  singularity,  ///< The legs no longer hold the platform.
};

std::string_view to_string(Limit limit) noexcept;

/// What rules a pose out.
struct Obstacle {
  Limit limit = Limit::none;
  int leg = -1;
  int other_leg = -1;  ///< For `clearance`.

  explicit operator bool() const noexcept { return limit != Limit::none; }
};

/// How far the platform can move one way.
struct Travel {
  /// `out_of_range`, `unreachable` or `singular` if the start is, and then the distance is 0.
  /// With `no_convergence`, the way is clear for `distance` and perhaps farther.
  Status status = Status::bad_input;
  double distance = 0;  ///< In multiples of the direction. Infinite if nothing is in the way.
  Obstacle obstacle;
  Pose pose;  ///< Where it stops.
};

struct AxisTravel {
  Travel negative;
  Travel positive;
};

/// Along, then about, the base's axes. Travel outside the platform's freedoms is `bad_input`.
using TravelTable = std::array<AxisTravel, 6>;

/// The least Platform::conditioning() over every position and orientation that can be reached.
struct WorstPose {
  double conditioning = 1;  ///< The least that a search found.
  Pose pose;
  bool singular = false;  ///< Whether `pose` is a singularity that the platform can be driven to.
  bool proved = false;    ///< Whether `singular` is proved. If not, no sample was singular.
};

struct BoxFit {
  bool fits = false;
  /// Without a proof, `fits` means that no sample failed, and its lack that no way into the box was
  /// found. The obstacle is then what stops the straight way to `pose`.
  bool proved = false;
  Pose pose;  ///< One that fails, if the box does not fit.
  Obstacle obstacle;
};

/// Where a platform can go within its legs' ranges, cones and clearances. It is immutable, cheap to
/// copy and safe to share between threads. Turns are about the platform's pivot.
///
/// Calls marked noexcept take no lock, allocate nothing and have an iteration bound. The others
/// count only the poses connected to `start`, and throw Error if `start` is itself ruled out.
class Workspace {
 public:
  /// Throws PartError for a cone with no axis on a platform with no home.
  explicit Workspace(Platform platform);

  const Platform& platform() const noexcept;

  /// The first limit that a pose breaks. It does not ask whether the pose is connected to home.
  Obstacle obstacle_at(const Pose& pose) const noexcept;

  /// The travel from `pose` through displaced(pose, distance · direction), up to `most`.
  Travel travel(const Pose& pose, const Vector6& direction, double most = infinity) const noexcept;
  TravelTable travel(const Pose& pose) const noexcept;

  /// The positions that the platform can reach at the orientation of `start`.
  Volume volume(const Pose& start, const SearchOptions& options = {}) const;
  /// Those of them where it can also take every orientation of a box, which must include start's.
  Volume volume(const Pose& start, const PoseBox& orientations,
                const SearchOptions& options = {}) const;
  /// The boundary of the positions that it can reach at the orientation of `start`.
  Boundary boundary(const Pose& start, const SearchOptions& options = {}) const;

  WorstPose worst_pose(const Pose& start, const SearchOptions& options = {}) const;

  /// Whether every pose of a box can be reached.
  BoxFit fit(const Pose& start, const PoseBox& box, const SearchOptions& options = {}) const;

 private:
  std::shared_ptr<const WorkspaceModel> model_;
};

/// How well a platform holds and knows a pose, for each entry of a Vector6. Each part is there if
/// every leg has what it needs.
struct Precision {
  /// The wrench for each small displacement, from the legs' `stiffness`, with no preload.
  std::optional<Matrix6> stiffness_matrix;
  /// Load over deflection along each axis, with the other axes free to yield.
  std::optional<Vector6> stiffness;
  /// The most that the pose can change if no reading changes by more than its `resolution`.
  std::optional<Vector6> resolution;
  /// The pose's standard deviation, from the legs' `noise`.
  std::optional<Vector6> noise;
};

Precision precision(const Platform& platform, const Pose& pose);

struct WorkspaceOptions : SearchOptions {
  std::optional<Pose> start;  ///< Home by default.
  /// For the second volume. By default a quarter of the travel about each axis, up to 15°.
  std::optional<PoseBox> orientations;
  std::optional<PoseBox> required;
  EulerOrder euler;  ///< Of the default `orientations`.
};

struct WorkspaceSummary {
  Pose start;
  TravelTable travel;
  Volume volume;
  PoseBox orientations;
  std::optional<Volume> volume_over_orientations;  ///< If the platform turns.
  double conditioning = 0;                         ///< At `start`.
  Precision precision;                             ///< At `start`.
  WorstPose worst;
  std::optional<BoxFit> required;
};

/// Every analysis above. Throws Error if there is no start, or it is ruled out.
WorkspaceSummary summarize_workspace(const Platform& platform,
                                     const WorkspaceOptions& options = {});

}  // namespace strutwork
