#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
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

/// The most links that a file may hold.
inline constexpr int max_links = 2000;

/// Links joined by joints, with no loops. Link 0 is the root.
struct Tree {
  std::vector<Link> links;
};

/// The tree with unit axes and quaternions, and with each mimic following a joint that follows no
/// other. Throws PartError for an unusable link. The calls below take only such trees.
Tree validated(Tree tree);

/// The index of the link called `name`, or -1.
int find_link(const Tree& tree, std::string_view name) noexcept;
/// The index of the link whose joint is called `name`, or -1.
int find_joint(const Tree& tree, std::string_view name) noexcept;

/// The same machine with `root` as its fixed base. Joint values keep their meaning, and links their
/// names and frames. Each moving joint that is reversed gains a link with no mass.
Tree rerooted(const Tree& tree, int root);

/// The link's frame in its parent's, at a value of its joint.
Pose joint_pose(const Joint& joint, double value) noexcept;

/// Each link's frame in the root's. `values` has an entry for each link; those of fixed and mimic
/// joints are not read.
std::vector<Pose> link_poses(const Tree& tree, std::span<const double> values);

/// A body in another frame, in which its own frame is at `pose`.
Body transformed(const Body& body, const Pose& pose) noexcept;

}  // namespace strutwork
