#include <strutwork/core/error.hpp>
#include <strutwork/platform/dynamics.hpp>
#include <strutwork/platform/to_mechanism.hpp>
#include <utility>

namespace strutwork {
namespace {

/// The frame at `origin` with its z along `z`, and its x as near `x` as can be.
Pose frame_along(const Vector3& origin, const Vector3& z, const Vector3& x) {
  const Vector3 normal = z.cross(x.normalized());
  const Vector3 y = normal.norm() > 1e-9 ? normal.normalized() : z.unitOrthogonal();
  Matrix3 axes;
  axes << y.cross(z), y, z;
  return {origin, Quaternion(axes)};
}

/// A body whose spin about the axis `along` carries no energy. So a universal joint can hold it,
/// though that makes it spin.
Body slender(const Body& body, int along) {
  const Vector3 axis = Vector3::Unit(along);
  const double across = (body.inertia.trace() - body.inertia(along, along)) / 2;
  return {body.mass, body.com[along] * axis, (across * (Vector3::Ones() - axis)).asDiagonal()};
}

Joint hinge(const std::string& name, const Pose& origin, const Vector3& axis, double damping = 0) {
  return {.name = name,
          .type = JointType::revolute,
          .origin = origin,
          .axis = axis,
          .damping = damping};
}

class PlatformConverter {
 public:
  PlatformConverter(const Platform& platform, const Pose& home, const JointVector& q)
      : platform_(platform.spec()), home_(home), q_(q) {
    spec_.name = platform_.name;
    spec_.gravity = platform_.gravity;
    spec_.freedoms.assign(platform.freedoms().begin(), platform.freedoms().end());
    spec_.tree.links.push_back({"base"});
    spec_.home.push_back(0);
  }

  MechanismSpec convert() {
    add_platform();
    for (index_ = 0; index_ < std::ssize(platform_.legs); ++index_) {
      label_ = leg().name.empty() ? "leg" + std::to_string(index_ + 1) : leg().name;
      const LinkFrame end = std::visit([&](const auto& type) { return add_leg(type); }, leg().type);
      spec_.loops.push_back(
          {label_, LoopType::point, end, {spec_.task->link, {leg().platform - platform_.pivot}}});
    }
    return spec_;
  }

 private:
  const Leg& leg() const { return platform_.legs[index_]; }
  Vector3 base() const { return leg().base - platform_.pivot; }
  Vector3 platform_joint() const { return home_ * Vector3(leg().platform - platform_.pivot); }
  bool planar() const { return platform_.motion == Motion::planar; }
  static bool is_level(const Vector3& unit) { return std::abs(unit.z()) < 1e-12; }
  static bool is_upright(const Vector3& unit) { return unit.head<2>().norm() < 1e-12; }

  int add(int parent, const Joint& joint, double home, const Body& body = {}) {
    spec_.tree.links.push_back({joint.name, parent, joint, body});
    spec_.home.push_back(home);
    return static_cast<int>(spec_.tree.links.size()) - 1;
  }

  /// Hangs the platform from the base by a massless joint for each freedom. Their angles count from
  /// home, and lock only at a tilt of 90° from it.
  void add_platform() {
    constexpr std::array names{"x", "y", "z", "rx", "ry", "rz"};
    Pose rest = home_;
    int link = 0;
    for (const int freedom : {0, 1, 2, 5, 4, 3}) {
      if (std::count(spec_.freedoms.begin(), spec_.freedoms.end(), freedom) == 0) continue;
      Joint joint =
          hinge(std::string("platform_") + names[freedom], {}, Vector3::Unit(freedom % 3));
      if (freedom < 3) joint.type = JointType::prismatic;
      link = add(link, joint, freedom < 3 ? std::exchange(rest.position[freedom], 0) : 0);
    }
    spec_.task = {add(link, {.name = "platform", .origin = rest}, 0)};
    for (std::size_t i = 0; i < platform_.bodies.size(); ++i) {
      add(spec_.task->link,
          {.name = "platform_body" + std::to_string(i + 1), .origin = {-platform_.pivot}}, 0,
          platform_.bodies[i]);
    }
  }

  /// `frame` is the link's at a geometric value of 0, which grows along or about `axis`.
  int add_drive(int parent, JointType type, const Pose& frame, const Vector3& axis,
                const Body& body, double rotor_inertia = 0) {
    Joint joint{.name = leg().name.empty() ? "q" + std::to_string(index_ + 1) : leg().name,
                .type = type,
                .origin = frame,
                .axis = axis,
                .range = leg().range,
                .speed = leg().speed,
                .force = leg().force,
                .damping = leg().damping,
                .friction = leg().friction,
                .rotor_inertia = rotor_inertia};
    joint.origin = joint_pose(joint, leg().zero);
    joint.axis *= leg().sign;
    return spec_.driven.emplace_back(add(parent, joint, q_[index_], body));
  }

  void add_damper(int link, int other, double damping, const Vector3& free_axis) {
    if (damping > 0) spec_.dampers.push_back({link, other, damping, free_axis});
  }

  LinkFrame add_leg(const Strut& strut) {
    const Vector3 line = (platform_joint() - base()).normalized();
    const bool spinless = !strut.u_axis && !planar();
    const Vector3 u = strut.u_axis.value_or(planar() ? Vector3::UnitZ() : line.unitOrthogonal());
    const Pose about_u = frame_along(base(), u, line);  // The cylinder's z and x, as x and z.
    const Pose frame = frame_along(base(), about_u.orientation * Vector3::UnitX(), u);

    const Body cylinder = spinless ? slender(strut.cylinder, 2) : strut.cylinder;
    const bool flat = planar() && is_upright(u) && is_level(line);
    int link =
        add(0, hinge(label_ + "_u1", frame, Vector3::UnitX(), spinless ? 0 : strut.u1_damping), 0,
            flat ? cylinder : Body());
    if (!flat) {
      link = add(link, hinge(label_ + "_u2", {}, Vector3::UnitY(), spinless ? 0 : strut.u2_damping),
                 std::atan2(line.dot(u), line.cross(u).norm()), cylinder);
    }
    if (spinless) add_damper(link, 0, strut.u1_damping, Vector3::UnitZ());
    return {add_drive(link, JointType::prismatic, {}, Vector3::UnitZ(),
                      spinless ? slender(strut.piston, 2) : strut.piston)};
  }

  LinkFrame add_leg(const Crank& crank) {
    const Pose frame = frame_along(base(), crank.axis, crank.arm);
    const int link = add_drive(0, JointType::revolute, frame, Vector3::UnitZ(), crank.crank_body,
                               crank.rotor_inertia);
    const Vector3 tip = frame.orientation.conjugate() * crank.arm;
    return add_rod(crank, link, tip, Vector3::UnitZ(), is_upright(crank.axis));
  }

  LinkFrame add_leg(const Slider& slider) {
    const int link = add_drive(0, JointType::prismatic, {base()}, slider.axis, slider.carriage);
    // The elbow would lock with the rod along its first axis, so that lies where the rod cannot.
    const bool level = planar() && is_level(slider.axis);
    const Vector3 first_axis = level ? Vector3::UnitZ() : slider.axis.unitOrthogonal();
    return add_rod(slider, link, Vector3::Zero(), first_axis, level);
  }

  /// `tip` and the elbow's first `axis` are in the driven link, which may move `in_plane`.
  template <class RodLeg>
  LinkFrame add_rod(const RodLeg& type, int driven, const Vector3& tip, const Vector3& axis,
                    bool in_plane) {
    const Pose placed = joint_pose(spec_.tree.links[driven].joint, q_[index_]);
    const Vector3 line = (placed.inverse() * platform_joint() - tip).normalized();
    const bool flat = planar() && in_plane && is_level(placed.orientation * line);
    const Joint elbow = hinge(label_ + "_elbow", frame_along(tip, axis, line), Vector3::UnitZ(),
                              flat ? type.elbow_damping : 0);
    int rod = add(driven, elbow, 0, flat ? type.rod_body : Body());
    if (!flat) {
      rod = add(rod, hinge(label_ + "_swing", {}, Vector3::UnitY()),
                std::atan2(-line.dot(axis), line.cross(axis).norm()), slender(type.rod_body, 0));
      add_damper(rod, driven, type.elbow_damping, Vector3::UnitX());
    }
    add_damper(rod, spec_.task->link, type.platform_damping, Vector3::UnitX());
    return {rod, {type.rod * Vector3::UnitX()}};
  }

  const PlatformSpec& platform_;
  const Pose& home_;
  const JointVector& q_;
  MechanismSpec spec_;
  int index_ = 0;  ///< Of the leg being added.
  std::string label_;
};

}  // namespace

Mechanism to_mechanism(const Platform& platform, const std::optional<Pose>& home) {
  const std::optional<Pose>& pose = home ? home : platform.spec().home;
  if (!pose) throw Error("the platform has no home to be assembled at");
  const PlatformDynamics checked(platform);  // It refuses struts whose bodies lack a u_axis.
  const JointResult joints = platform.ik(*pose);
  if (!joints.solved()) throw Error("the legs cannot reach the pose to be assembled at");
  return Mechanism(PlatformConverter(platform, *pose, joints.q).convert());
}

}  // namespace strutwork
