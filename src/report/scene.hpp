// A robot as simple shapes on rigid bodies. page/data.ts describes the same things.
#pragma once

#include "report/log.hpp"

namespace strutwork::report {

/// A point that is fixed in a body. Body 0 is the base.
struct Anchor {
  int body = 0;
  Vector3 at = Vector3::Zero();

  Anchor operator+(const Vector3& offset) const { return {body, at + offset}; }
};

enum class Shape { tube, ball, slab };
enum class Finish { base, moving, drive, steel, joint };

struct Part {
  Shape shape;
  Finish finish;
  std::vector<Anchor> anchors;  ///< A tube's ends, a ball's centre, or what a slab covers.
  double radius = 0;
  double length = 0;  ///< A slab's thickness, or how far a tube runs if it stops short.
  int joint = -1;     ///< The joint whose limits colour it.
};

struct Axes {
  std::string name;
  int body = 0;
  Pose pose;
};

struct Scene {
  double size = 1;
  Vector3 up = Vector3::UnitZ();
  bool flat = false;  ///< All motion is in the xy plane.
  std::vector<Part> parts;
  std::vector<std::array<Anchor, 2>> labels;  ///< Each joint's number goes between two anchors.
  std::optional<Axes> task;
  std::vector<Axes> links;
  /// The pose of each body after the base, in a row of the log. It is NaN where not known.
  std::function<std::vector<Pose>(std::size_t row)> bodies;
  std::vector<Pose> rest;  ///< The same, for a log in which no row is solved.

  void add_tube(Finish finish, const Anchor& from, const Anchor& to, double radius,
                int joint = -1) {
    parts.push_back({Shape::tube, finish, {from, to}, radius, 0, joint});
  }
  /// A short tube that reaches `half` to each side of its centre.
  void add_hub(Finish finish, const Anchor& centre, const Vector3& half, double radius,
               int joint = -1) {
    add_tube(finish, centre + -half, centre + half, radius, joint);
  }
  void add_ball(Finish finish, const Anchor& centre, double radius, int joint = -1) {
    parts.push_back({Shape::ball, finish, {centre}, radius, 0, joint});
  }
  void stand_against(const Vector3& gravity) {
    if (gravity.norm() > 0) up = -gravity.normalized();
  }
};

/// The scene refers to the robot and the log.
Scene scene_of(const Platform& platform, const Log& log, const ReportOptions& options);
Scene scene_of(const Arm& arm, const Log& log, const ReportOptions& options);
Scene scene_of(const Mechanism& mechanism, const Log& log, const ReportOptions& options);

/// The frame of each link in a row of the log.
std::vector<Pose> link_poses(const Mechanism& mechanism, const Log& log, std::size_t row);

}  // namespace strutwork::report
