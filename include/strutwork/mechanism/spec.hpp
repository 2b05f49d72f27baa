#pragma once

#include <optional>
#include <string>
#include <strutwork/mechanism/tree.hpp>
#include <vector>

namespace strutwork {

inline constexpr int max_moving_joints = 128;
inline constexpr int max_loops = 64;

/// A frame that is fixed to a link.
struct LinkFrame {
  int link = 0;
  Pose pose;  ///< In the link's frame.
};

enum class LoopType {
  point,  ///< The frames' origins meet, as in a ball joint.
  hinge,  ///< So do their axes.
  weld,   ///< The frames are one.
};

/// Joins two links that the tree leaves apart.
struct Loop {
  std::string name;
  LoopType type = LoopType::point;
  LinkFrame first, second;
  Vector3 axis = Vector3::UnitZ();  ///< A hinge's, in each of the two frames.
};

/// Viscous friction against the turning of one link relative to another, as in a loop's joint.
struct Damper {
  int first = 0, second = 0;
  double damping = 0;
  std::optional<Vector3> free_axis;  ///< In the first link. Turning about it is not resisted.
};

/// A tree closed by loops, in SI units and radians.
struct MechanismSpec {
  std::string name;
  Tree tree;
  std::vector<Loop> loops;
  std::vector<Damper> dampers;
  std::vector<int> driven;        ///< The links whose joints have drives: q1, q2 and so on.
  std::optional<LinkFrame> task;  ///< The frame whose pose is asked for, and that wrenches act on.
  std::vector<int> freedoms{0, 1, 2, 3, 4, 5};  ///< The entries of a Vector6 that the task sets.
  /// Rough joint values, one for each link, that choose the assembly. Missing ones are 0.
  std::vector<double> home;
  Vector3 gravity{0, 0, -9.81};
};

}  // namespace strutwork
