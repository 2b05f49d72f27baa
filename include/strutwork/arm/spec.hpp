#pragma once

#include <string>
#include <strutwork/mechanism/tree.hpp>
#include <vector>

namespace strutwork {

/// One chain of a tree, in SI units and radians. Poses are those of `tip` in the frame of `base`.
struct ArmSpec {
  std::string name;
  Tree tree;
  std::string base;              ///< Any link. The root if empty.
  std::string tip;               ///< Any other link. If empty, the only leaf below `base`.
  Vector3 gravity{0, 0, -9.81};  ///< In the root's axes.
};

enum class DhConvention {
  standard,  ///< A row is Rz(theta)·Tz(d)·Tx(a)·Rx(alpha).
  modified,  ///< A row is Rx(alpha)·Tx(a)·Rz(theta)·Tz(d), after Craig.
};

/// A joint's value adds to `theta` if it is revolute and to `d` if it is prismatic, so that one of
/// them is its offset.
struct DhRow {
  double a = 0;
  double alpha = 0;
  double d = 0;
  double theta = 0;
  double beta = 0;  ///< Hayati's Ry(beta) after Tx(a) and Rx(alpha), for nearly parallel axes.
  Joint joint{.type = JointType::revolute};  ///< Its origin, axis and mimic are not used.
  Body body;                                 ///< In the frame that the row ends in.
};

/// An arm as Denavit–Hartenberg rows. Its pose is base · row 1 ··· row n · tool.
struct DhSpec {
  std::string name;
  DhConvention convention = DhConvention::standard;
  std::vector<DhRow> rows;
  Pose base;
  Pose tool;
  Vector3 gravity{0, 0, -9.81};
};

}  // namespace strutwork
