// Bounds on a platform's legs over a small set of poses. Every proof rests on them, so each must
// hold throughout the set; a single pose is the case where they are exact.
#pragma once

#include "analysis/workspace/model.hpp"
#include "platform/handedness.hpp"

namespace strutwork {

/// The poses reached from `centre` by up to six motions in turn, each run either way for up to unit
/// time. A motion is a translation, or a turn about an axis that the earlier ones carry.
struct Cell {
  Pose centre;
  int count = 0;
  Matrix6 spans;  ///< The first `count` columns are the motions' velocities at the centre.
};

/// The cell round the coordinates `centre` of a box. Its orientations follow `reference`.
Cell box_cell(const EulerOrder& euler, const Vector6& centre, const Vector6& half_widths,
              const Quaternion& reference = Quaternion::Identity());

/// The cell of displaced(start, distance · direction), between two distances.
Cell path_cell(const Pose& start, const Vector6& direction, double from, double to);

/// Where a leg can be within a cell, wherever it reaches.
struct LegBounds {
  Vec3<double> joint;     ///< The platform joint, at the cell's centre.
  Vec3<double> spans[6];  ///< Its velocity in each of the cell's motions.
  double bend;            ///< How far it strays from those velocities' lines.
  double joint_radius;    ///< How far it moves in all.
  double g, g_radius;     ///< The geometric value.
  Sphere<double> sphere;  ///< At g.
  double anchor_radius;
};

/// The legs' lines: unit forces, and their moments about the centroid over the joints' radius.
struct LegLines {
  double rows[max_joints][6];
};

class CellBounds {
 public:
  /// Both arguments must outlive the bounds.
  CellBounds(const WorkspaceModel& model, const Cell& cell) noexcept;

  /// A limit that every pose of the cell breaks, if one is known. Singularities are not looked for.
  const Obstacle& obstacle() const { return obstacle_; }
  /// Whether no pose breaks such a limit.
  bool is_clear() const { return clear_; }

  // These need a cell with no obstacle().
  /// Whether no pose that the legs can reach is singular.
  bool is_regular() const noexcept;
  LegLines lines() const noexcept;

 private:
  void bound_leg(int index, const Vec3<double>& pivot);
  void check_cones(int index);
  void check_clearance(const LegPair& pair);
  /// Records a limit whose margin is within `spread` of `margin` throughout the cell.
  void check(double margin, double spread, const Obstacle& limit);
  Vector6 line_entries(const Vec3<double>& force, const Vec3<double>& moment) const;

  const WorkspaceModel& model_;
  const Cell& cell_;
  Mat3<double> rotation_;
  double turn_ = 0;  ///< The most that the platform turns from the centre.
  Obstacle obstacle_;
  bool clear_ = true;
  LegBounds legs_[max_joints];
};

inline bool same_side(const WorkspaceModel& model, const LegLines& a, const LegLines& b) noexcept {
  return same_handedness(model.geometry.leg_count, a.rows, b.rows, model.mask);
}

/// A vector that is fixed to the body that holds a leg's anchor, as that moves on by `g`.
Vec3<double> carried_by_anchor(const LegGeometry& leg, double g, const Vec3<double>& vector);

}  // namespace strutwork
