// Arms and mechanisms. Each link whose joint moves is a body, with the links that are fixed to it.
#include "report/scene.hpp"

namespace strutwork::report {
namespace {

/// What arms and mechanisms share: bodies, joints, and the points that each body must join.
class TreeSketch {
 public:
  /// Bodies are `gauge` thick, and their joints a little more.
  TreeSketch(const Tree& tree, std::span<const int> driven, double gauge, Scene& scene)
      : tree_(tree), driven_(driven), gauge_(gauge), scene_(scene), frames_(tree.links.size()) {
    for (int link = 1; link < std::ssize(tree.links); ++link) {
      const Link& own = tree.links[link];
      frames_[link] = axes({own.parent, own.joint.origin});
      if (own.joint.type != JointType::fixed) add_joint(link);
    }
    for (const int link : driven) {
      const Anchor socket = anchor({tree.links[link].parent, tree.links[link].joint.origin});
      scene.labels.push_back({socket, socket});
    }
  }

  Axes axes(const LinkFrame& frame) const {
    return {"", frames_[frame.link].body, frames_[frame.link].pose * frame.pose};
  }

  Anchor anchor(const LinkFrame& frame) const {
    const Axes placed = axes(frame);
    return {placed.body, placed.pose.position};
  }

  /// Makes a point one that its body reaches.
  void join(const Anchor& point) {
    std::vector<Anchor>& known = points_[point.body];
    const auto near = [&](const Anchor& other) {
      return (other.at - point.at).norm() < gauge_ / 4;
    };
    if (std::ranges::none_of(known, near)) known.push_back(point);
  }

  /// For each body. Those of a moving one start with its own joint.
  const std::vector<std::vector<Anchor>>& points() const { return points_; }
  const Joint& joint_of(int body) const { return tree_.links[links_[body - 1]].joint; }
  /// The driven joint that moves a body, or -1.
  int drive_of(int body) const {
    const auto found = std::ranges::find(driven_, links_[body - 1]);
    return found == driven_.end() ? -1 : static_cast<int>(found - driven_.begin());
  }

  /// Has the scene take its bodies from link_poses(row), which gives every link's frame.
  template <class LinkPoses>
  void move_with(const LinkPoses& link_poses, const std::vector<Pose>& rest) {
    const auto of_bodies = [links = links_](const std::vector<Pose>& all) {
      std::vector<Pose> bodies(links.size(), Pose::invalid());
      if (all.empty()) return bodies;
      std::ranges::transform(links, bodies.begin(), [&](int link) { return all[link]; });
      return bodies;
    };
    scene_.rest = of_bodies(rest);
    scene_.bodies = [=](std::size_t row) { return of_bodies(link_poses(row)); };
  }

 private:
  void add_joint(int link) {
    const Joint& joint = tree_.links[link].joint;
    const Anchor socket = anchor({link}), own{static_cast<int>(points_.size())};
    const Vector3 socket_axis = frames_[link].pose.orientation * joint.axis;
    join(socket);
    links_.push_back(link);
    points_.push_back({own});
    frames_[link] = {tree_.links[link].name, own.body};
    scene_.links.push_back(frames_[link]);

    const int drive = drive_of(own.body);
    const Finish finish = drive >= 0 ? Finish::drive : Finish::joint;
    const double radius = (drive >= 0 ? 1.55 : 1.2) * gauge_;
    if (joint.type == JointType::prismatic) {
      scene_.add_hub(finish, socket, 1.9 * gauge_ * socket_axis, 1.3 * gauge_, drive);
      scene_.add_tube(Finish::steel, socket, own, 0.6 * gauge_);
      scene_.add_ball(Finish::steel, own, 0.9 * gauge_);
    } else {
      scene_.add_hub(finish, own, 1.15 * radius * joint.axis, radius, drive);
      if (drive >= 0) scene_.add_hub(Finish::joint, own, 1.3 * radius * joint.axis, 0.7 * radius);
    }
  }

  const Tree& tree_;
  std::span<const int> driven_;
  double gauge_;
  Scene& scene_;
  std::vector<Axes> frames_;  ///< Of each link, in its body.
  std::vector<int> links_;    ///< Of each body after the base.
  std::vector<std::vector<Anchor>> points_{{}};
};

/// Runs along the joint's axis and then across it, as most arms' castings do.
void add_casting(Scene& scene, Finish finish, const Anchor& to, const Vector3& axis,
                 double radius) {
  const Anchor from{to.body}, corner{to.body, axis * axis.dot(to.at)};
  const bool bends = std::min(corner.at.norm(), (to.at - corner.at).norm()) > 2 * radius;
  scene.add_tube(finish, bends ? corner : from, to, radius);
  if (!bends) return;
  scene.add_tube(finish, from, corner, radius);
  scene.add_ball(finish, corner, radius);
}

/// A foot for each of a mechanism's fixed joints, tied to the others. A flat one's lie behind it.
void add_ground(Scene& scene, const std::vector<Anchor>& points, double gauge) {
  const Vector3 behind(0, 0, scene.flat ? -3.5 * gauge : 0);
  Anchor centre{0, behind};
  for (const Anchor& point : points) centre.at += point.at / points.size();
  for (const Anchor& point : points) {
    scene.add_tube(Finish::base, centre, point + behind, 0.45 * gauge);
    scene.add_hub(Finish::base, point + behind, {0, 0, 0.6 * gauge}, 2.8 * gauge);
    scene.add_tube(Finish::base, point, point + behind, gauge);
  }
}

bool moves_in_xy(const Tree& tree, const std::vector<Pose>& poses) {
  for (std::size_t link = 1; link < poses.size(); ++link) {
    const Joint& joint = tree.links[link].joint;
    const double along_z = std::abs((poses[link].orientation * joint.axis).z());
    if (joint.type == JointType::revolute && along_z < 0.999) return false;
    if (joint.type == JointType::prismatic && along_z > 0.001) return false;
  }
  return true;
}

}  // namespace

Scene scene_of(const Arm& arm, const Log& log, const ReportOptions& /*options*/) {
  const Tree& tree = arm.spec().tree;
  const std::vector<Pose> rest = arm.link_poses(JointVector::Zero(arm.joint_count()));
  Scene scene{.size = arm.size(), .flat = moves_in_xy(tree, rest)};
  scene.stand_against(arm.spec().gravity);
  const double gauge = arm.size() / std::max(42, 7 * arm.joint_count());
  TreeSketch sketch(tree, arm.joint_links(), gauge, scene);
  scene.task = sketch.axes({arm.tip_link()});
  const Anchor tip = sketch.anchor({arm.tip_link()});
  sketch.join(tip);
  scene.add_ball(Finish::joint, tip, 1.05 * gauge);

  for (const std::vector<Anchor>& points : sketch.points()) {
    for (const Anchor& point : points) {
      if (point.at.isZero()) continue;
      if (point.body == 0) {
        add_casting(scene, Finish::base, point, scene.up, 1.3 * gauge);
      } else {
        add_casting(scene, Finish::moving, point, sketch.joint_of(point.body).axis, gauge);
      }
    }
  }
  scene.add_hub(Finish::base, {0, -2.4 * gauge * scene.up}, 0.6 * gauge * scene.up, 4 * gauge);
  scene.add_hub(Finish::base, {0, -gauge * scene.up}, gauge * scene.up, 1.3 * gauge);
  sketch.move_with(
      [&](std::size_t row) {
        const auto q = log.row(log.q, row);
        return q.allFinite() ? arm.link_poses(q) : std::vector<Pose>();
      },
      rest);
  return scene;
}

std::vector<Pose> link_poses(const Mechanism& mechanism, const Log& log, std::size_t row) {
  const auto configuration = log.row(log.configurations, row);
  if (!configuration.allFinite()) return {};
  std::vector<double> values(mechanism.spec().tree.links.size());
  Eigen::Index next = 0;
  for (const int link : mechanism.moving_links()) values[link] = configuration[next++];
  return link_poses(mechanism.spec().tree, values);
}

Scene scene_of(const Mechanism& mechanism, const Log& log, const ReportOptions& /*options*/) {
  const MechanismSpec& spec = mechanism.spec();
  const std::vector<Pose> rest = link_poses(spec.tree, spec.home);
  Eigen::AlignedBox3d bounds;
  for (const int link : mechanism.moving_links()) bounds.extend(rest[link].position);
  Scene scene{.size = std::max(mechanism.size(), bounds.diagonal().norm()),
              .flat = moves_in_xy(spec.tree, rest)};
  scene.stand_against(spec.gravity);
  const double gauge = scene.size / 60;
  TreeSketch sketch(spec.tree, spec.driven, gauge, scene);
  for (const Loop& loop : spec.loops) {
    sketch.join(sketch.anchor(loop.first));
    sketch.join(sketch.anchor(loop.second));
    scene.add_ball(Finish::joint, sketch.anchor(loop.first), 1.4 * gauge);
  }
  if (spec.task) {
    scene.task = sketch.axes(*spec.task);
    sketch.join(sketch.anchor(*spec.task));
  }

  add_ground(scene, sketch.points()[0], gauge);
  for (int body = 1; body < std::ssize(sketch.points()); ++body) {
    const std::vector<Anchor>& points = sketch.points()[body];
    const int drive = sketch.drive_of(body);
    const Finish finish = drive >= 0 ? Finish::drive : Finish::moving;
    if (points.size() == 2) {
      scene.add_tube(finish, points[0], points[1], 0.8 * gauge, drive);
    } else if (points.size() > 2) {
      scene.parts.push_back({Shape::slab, finish, points, 1.1 * gauge, 1.4 * gauge, drive});
    }
  }
  sketch.move_with([&](std::size_t row) { return link_poses(mechanism, log, row); }, rest);
  return scene;
}

}  // namespace strutwork::report
