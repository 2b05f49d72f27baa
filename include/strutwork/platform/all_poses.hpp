#pragma once

#include <span>
#include <strutwork/platform/platform.hpp>
#include <vector>

namespace strutwork {

/// One pose that fits a set of readings. Its status is `ok`; `out_of_range`, past a limit or with
/// a crank or slider on its other branch; or `singular`, where poses merge. Each has its `pose`.
struct AssemblyMode : PoseResult {
  double conditioning = 0;  ///< See Platform::conditioning().
  bool connected = false;   ///< Whether Platform::fk() reaches it from home.
};

struct AllPoses {
  /// | `ok`             | the list is complete and not empty |
  /// | `unreachable`    | there is no pose |
  /// | `inconsistent`   | no pose fits all of the redundant legs |
  /// | `singular`       | there is a continuum of poses; the list holds the isolated ones |
  /// | `no_convergence` | a path could not be followed to its end, so the list may be incomplete |
  /// | `bad_input`      | a wrong size, or too few readings that are numbers |
  Status status = Status::bad_input;
  /// The connected pose first, then by distance from home, or from the zero pose if there is none.
  std::vector<AssemblyMode> poses;
};

/// Every real pose at the joint values `q`: up to 40 for a spatial platform, 6 for a planar one
/// and 2 for a translating one. It needs no guess. It allocates, so it is not a real-time call.
AllPoses all_poses(const Platform& platform, const Joints& q);

/// The same for each row of `q`. Throws Error unless `q` holds whole rows.
std::vector<AllPoses> all_poses_batch(const Platform& platform, std::span<const double> q,
                                      const Execution& execution = {});

}  // namespace strutwork
