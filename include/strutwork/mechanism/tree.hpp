#pragma once

#include <optional>
#include <string>
#include <strutwork/core/types.hpp>
#include <vector>

namespace strutwork {

/// A continuous joint is a revolute one with an unbounded range.
enum class JointType { fixed, revolute, prismatic };

/// Makes a joint's value `multiplier` times another's, plus `offset`.
struct Mimic {
  int link = -1;  ///< The link whose joint is followed.
  double multiplier = 1;
  double offset = 0;
};

/// How a link moves in its parent.
struct Joint {
  std::string name;
  JointType type = JointType::fixed;
  Pose origin;                      ///< The link's frame in its parent's, at a joint value of 0.
  Vector3 axis = Vector3::UnitZ();  ///< In the link's frame.
  Range range;
  std::optional<Mimic> mimic;
  double speed = infinity;
  Range force;
  double damping = 0;        ///< Viscous.
  double friction = 0;       ///< Coulomb.
  double rotor_inertia = 0;  ///< Of the drive, seen at the joint.
};

struct Link {
  std::string name;
  int parent = -1;  ///< An earlier link, or -1 for the root, which is the fixed base.
  Joint joint;
  Body body;
};

/// Links joined by joints, with no loops. Link 0 is the root.
struct Tree {
  std::vector<Link> links;
};

}  // namespace strutwork
