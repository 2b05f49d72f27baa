// From a design's bodies to the numbers that the kernel uses.
#include "platform/dynamics/model.hpp"

#include "core/plain.hpp"
#include "platform/model.hpp"
#include "platform/validate.hpp"

namespace strutwork {
namespace {

/// The moments of some bodies about `origin`, a point in their frame.
MassMoments moments_about(std::span<const Body> bodies, const Vector3& origin) {
  double mass = 0;
  Vector3 first = Vector3::Zero();
  Matrix3 second = Matrix3::Zero();
  for (const Body& body : bodies) {
    const Vector3 r = body.com - origin;
    mass += body.mass;
    first += body.mass * r;
    second +=
        body.inertia + body.mass * (r.squaredNorm() * Matrix3::Identity() - r * r.transpose());
  }
  return {mass, plain(first), plain_matrix(second)};
}

MassMoments moments_about(const Body& body, const Vector3& origin = Vector3::Zero()) {
  return moments_about({&body, 1}, origin);
}

/// Whether turning a body about its z axis changes nothing.
bool is_round(const MassMoments& body) {
  const Mat3<double>& m = body.second;
  const double scale = m.x.x + m.y.y + m.z.z;
  return abs(m.x.x - m.y.y) + abs(m.x.y) + abs(m.x.z) + abs(m.y.z) <= 1e-9 * scale &&
         square(body.first.x) + square(body.first.y) <= 1e-18 * scale * body.mass;
}

RodBody rod_body(const Body& body, Motion motion, const Vector3& z_axis, double elbow_damping,
                 double platform_damping) {
  const bool planar = motion == Motion::planar;
  return {.mass = body.mass,
          .along = body.com.x(),
          .across = plain(z_axis) * (planar ? body.com.y() : 0),
          .inertia = planar ? body.inertia(2, 2) : (body.inertia(1, 1) + body.inertia(2, 2)) / 2,
          .elbow_damping = elbow_damping,
          .platform_damping = platform_damping};
}

LegBodies leg_bodies(const Strut& strut, Motion motion) {
  return {.strut = {.cylinder = moments_about(strut.cylinder),
                    .piston = moments_about(strut.piston),
                    .has_u_axis = strut.u_axis || motion == Motion::planar,
                    .u_axis = plain(strut.u_axis.value_or(Vector3::UnitZ())),
                    .u1_damping = strut.u1_damping,
                    .u2_damping = strut.u2_damping}};
}

LegBodies leg_bodies(const Crank& crank, Motion motion) {
  return {.driven = moments_about(crank.crank_body, Vector3(0, 0, crank.arm.dot(crank.axis))),
          .rod = rod_body(crank.rod_body, motion, crank.axis, crank.elbow_damping,
                          crank.platform_damping),
          .rotor_inertia = crank.rotor_inertia};
}

LegBodies leg_bodies(const Slider& slider, Motion motion) {
  return {.driven = moments_about(slider.carriage),
          .rod = rod_body(slider.rod_body, motion, Vector3::UnitZ(), slider.elbow_damping,
                          slider.platform_damping)};
}

bool lacks_u_axis(const StrutBodies& strut) {
  return !strut.has_u_axis && !(is_round(strut.cylinder) && is_round(strut.piston) &&
                                strut.u1_damping == strut.u2_damping);
}

}  // namespace

PlatformDynamics::Model::Model(const Platform& platform) {
  const PlatformSpec& spec = platform.spec();
  const bool redundant = spec.legs.size() > platform.freedoms().size();
  bodies.platform = moments_about(spec.bodies, to_eigen(platform.model().geometry.centroid));
  bodies.gravity = plain(spec.gravity);
  for (int i = 0; i < platform.joint_count(); ++i) {
    const Leg& leg = spec.legs[i];
    LegBodies& parts = bodies.legs[i];
    parts = std::visit([&](const auto& type) { return leg_bodies(type, spec.motion); }, leg.type);
    if (lacks_u_axis(parts.strut)) {
      throw leg_error(spec, i,
                      "its dynamics need a u_axis, because its bodies or its u1 and u2 damping are "
                      "not the same all round the leg");
    }
    parts.damping = leg.damping;
    parts.friction = leg.friction;
    parts.speed = leg.speed;
    parts.force = redundant ? Range() : leg.force;
    if (redundant) shared_limits.push_back(leg.force);
    all_struts = all_struts && std::holds_alternative<Strut>(leg.type);
  }
}

PlatformDynamics::PlatformDynamics(Platform platform)
    : platform_(std::move(platform)), model_(std::make_shared<Model>(platform_)) {}

}  // namespace strutwork
