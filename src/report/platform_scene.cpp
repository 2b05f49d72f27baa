// Body 1 is the platform. Each crank's tip and each slider's carriage is a further body.
#include "report/scene.hpp"

namespace strutwork::report {
namespace {

bool is_cable(const Leg& leg) {
  const double push = leg.sign > 0 ? leg.force.upper : -leg.force.lower;
  return std::holds_alternative<Strut>(leg.type) && push <= 0;
}

std::vector<Pose> platform_bodies(const Platform& platform, const Pose& pose, const Joints& q) {
  const PlatformSpec& spec = platform.spec();
  std::vector<Pose> bodies{change_pivot(pose, spec.pivot, Vector3::Zero())};
  for (int i = 0; i < platform.joint_count(); ++i) {
    if (std::holds_alternative<Strut>(spec.legs[i].type)) continue;
    const bool placed = pose.position.allFinite();
    bodies.push_back(placed ? Pose{platform.leg_points(pose, i, q[i]).anchor} : Pose::invalid());
  }
  return bodies;
}

class PlatformSketch {
 public:
  PlatformSketch(const Platform& platform, const Log& log, const Pose& rest, Scene& scene)
      : platform_(platform), spec_(platform.spec()), log_(log), rest_(rest), scene_(scene) {
    const JointVector q = platform.ik(rest).q;
    scene.rest = platform_bodies(platform, rest, q);
    double length = 0;
    for (const Leg& leg : spec_.legs) {
      const Vector3 span = scene.rest[0] * leg.platform - leg.base;
      length += span.norm() / platform.joint_count();
      rise_ += span.z() / platform.joint_count();
    }
    cables_ = std::ranges::all_of(spec_.legs, is_cable);
    gauge_ = std::clamp(length, (scene.flat ? 0.7 : 0.5) * scene.size, scene.size) /
             (cables_ ? 150 : 50);
  }

  void draw() {
    for (leg_ = 0; leg_ < platform_.joint_count(); ++leg_) {
      std::visit([&](const auto& type) { add_leg(spec_.legs[leg_], type); }, spec_.legs[leg_].type);
    }
    add_base();
    add_platform();
  }

 private:
  bool hangs() const { return rise_ < -5 * gauge_ && !cables_; }

  void add_joint(const Anchor& at, double radius) {
    if (scene_.flat) return scene_.add_hub(Finish::joint, at, {0, 0, 1.3 * radius}, radius);
    scene_.add_ball(Finish::joint, at, radius);
  }

  void add_leg(const Leg& leg, const Strut& /*strut*/) {
    const Anchor foot{0, leg.base}, head{1, leg.platform};
    scene_.labels.push_back({foot, head});
    add_joint(foot, 1.55 * gauge_);
    if (is_cable(leg)) {
      add_joint(head, 0.9 * gauge_);
      return scene_.add_tube(Finish::drive, foot, head, scene_.size / 600, leg_);
    }
    const double radius = leg.diameter > 0 ? leg.diameter / 2 : 1.3 * gauge_;
    const double length = (scene_.rest[0] * leg.platform - leg.base).norm();
    add_joint(head, 1.3 * gauge_);
    scene_.add_tube(Finish::steel, foot, head, radius / 2);
    scene_.parts.push_back({Shape::tube, Finish::drive, {foot, head}, radius, 0.6 * length, leg_});
  }

  /// Adds a body for the rod's lower end, and returns it.
  Anchor add_rod(const Leg& leg, Finish finish) {
    Anchor elbow{bodies_++}, head{1, leg.platform};
    scene_.add_tube(finish, elbow, head, leg.diameter > 0 ? leg.diameter / 2 : 0.6 * gauge_, leg_);
    add_joint(elbow, 1.2 * gauge_);
    add_joint(head, 1.2 * gauge_);
    return elbow;
  }

  void add_leg(const Leg& leg, const Crank& crank) {
    const Anchor hub{0, leg.base}, elbow = add_rod(leg, Finish::steel);
    scene_.labels.push_back({elbow, {1, leg.platform}});
    scene_.add_tube(Finish::drive, hub, elbow, gauge_, leg_);
    scene_.add_hub(Finish::drive, hub, 1.7 * gauge_ * crank.axis, 2.2 * gauge_, leg_);
    scene_.add_hub(Finish::joint, hub, 2 * gauge_ * crank.axis, gauge_);
    clearance_ = std::max(clearance_, std::min(crank.arm.norm(), scene_.flat ? 0 : 7 * gauge_));
  }

  void add_leg(const Leg& leg, const Slider& slider) {
    const Anchor carriage = add_rod(leg, Finish::drive);
    scene_.labels.push_back({carriage, {1, leg.platform}});
    scene_.add_hub(Finish::drive, carriage, 2.2 * gauge_ * slider.axis, 1.7 * gauge_, leg_);

    // The rail runs from the base point over the range or, with no range, over the motion.
    Range rail{0, 0};
    const auto cover = [&](double q) {
      if (!std::isfinite(q)) return;
      const double travel =
          (platform_.leg_points(rest_, leg_, q).anchor - leg.base).dot(slider.axis);
      rail = {std::min(rail.lower, travel - 2.2 * gauge_),
              std::max(rail.upper, travel + 2.2 * gauge_)};
    };
    cover(leg.range.lower);
    cover(leg.range.upper);
    for (std::size_t row = 0; row < log_.count; row += 1 + log_.count / 1000) {
      if (log_.outcomes[row].ok()) cover(log_.row(log_.q, row)[leg_]);
    }
    const Anchor foot{0, leg.base};
    scene_.add_tube(Finish::steel, foot + rail.lower * slider.axis, foot + rail.upper * slider.axis,
                    0.8 * gauge_);
  }

  /// A plate beyond the base points, with a post to each. Cables and planar legs, which a
  /// plate would hide or dwarf, have a foot for each post.
  void add_base() {
    const bool feet = cables_ || scene_.flat;
    const double side = hangs() ? 1 : -1, thickness = (feet ? 1.2 : 2.2) * gauge_;
    double level = cables_ ? 0 : -infinity;
    for (const Leg& leg : spec_.legs) level = std::max(level, side * leg.base.z());
    level = side * (level + std::max(clearance_, 2.4 * gauge_) + thickness / 2);

    Part plate{Shape::slab, Finish::base, {}, 5 * gauge_, thickness};
    for (const Leg& leg : spec_.legs) {
      const Anchor foot{0, {leg.base.x(), leg.base.y(), level}};
      scene_.add_tube(Finish::base, foot, {0, leg.base}, 1.5 * gauge_);
      if (feet) scene_.add_hub(Finish::base, foot, {0, 0, thickness / 2}, plate.radius);
      plate.anchors.push_back(foot);
    }
    if (!feet) scene_.parts.push_back(plate);
  }

  /// A plate beyond the joints if they are level, and otherwise a block between them.
  void add_platform() {
    const auto height = [](const Leg& leg) { return leg.platform.z(); };
    const auto [lowest, highest] = std::ranges::minmax(spec_.legs, {}, height);
    const bool level = height(highest) - height(lowest) < gauge_ && !scene_.flat;
    const bool upright = (rest_.orientation * Vector3::UnitZ()).z() >= 0;
    const double lift = (hangs() == upright ? -1.6 : 1.6) * gauge_;
    Part plate{Shape::slab,
               Finish::moving,
               {},
               (level         ? 3
                : scene_.flat ? 2
                              : 0.6) *
                   gauge_,
               (level ? 1.6 : 1.2) * gauge_};
    for (const Leg& leg : spec_.legs) {
      plate.anchors.push_back({1, leg.platform + Vector3(0, 0, level ? lift : 0)});
    }
    scene_.parts.push_back(plate);
  }

  const Platform& platform_;
  const PlatformSpec& spec_;
  const Log& log_;
  Pose rest_;
  Scene& scene_;
  double gauge_;          ///< The length that every thickness is a multiple of.
  double rise_ = 0;       ///< How far the platform's joints are above the base's.
  double clearance_ = 0;  ///< That cranks need between their hubs and the base.
  bool cables_;
  int bodies_ = 2;
  int leg_ = 0;  ///< The one being drawn.
};

}  // namespace

Scene scene_of(const Platform& platform, const Log& log, const ReportOptions& options) {
  const PlatformSpec& spec = platform.spec();
  Scene scene{.size = platform.size(),
              .flat = spec.motion == Motion::planar,
              .task = Axes{"platform", 1, {spec.pivot}}};
  if (!scene.flat) scene.stand_against(spec.gravity);
  const Pose above{{0, 0, scene.flat ? 0 : platform.size() / 2}};
  PlatformSketch(platform, log, start_pose(platform, log, options).value_or(above), scene).draw();
  scene.bodies = [&](std::size_t row) {
    return platform_bodies(platform, log.poses[row], log.row(log.q, row));
  };
  return scene;
}

}  // namespace strutwork::report
