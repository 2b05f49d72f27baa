#pragma once

#include "platform/dynamics/bodies.hpp"
#include "platform/legs/strut.hpp"

namespace strutwork {

/// A cylinder on a universal joint, and a piston that turns with it. The work is in their axes.
template <class T>
STRUTWORK_INLINE LegLoad<T> leg_load(StrutLeg /*type*/, const LegGeometry& /*leg*/,
                                     const LegBodies& bodies, const LegMotion<T>& motion) {
  const StrutBodies& strut = bodies.strut;
  const Vec3<T>& z = motion.direction;
  // Without a universal joint the bodies are round, so any axes across the leg serve.
  const Vec3<T> u = strut.has_u_axis ? broadcast<T>(strut.u_axis)
                                     : select(abs(z.x) < T(0.7), Vec3<T>{T(1), T(0), T(0)},
                                              Vec3<T>{T(0), T(1), T(0)});
  const Vec3<T> normal = cross(z, u);
  const T sine_squared = squared_norm(normal), cosecant = T(1) / sqrt(sine_squared);
  const Vec3<T> y = normal * cosecant;
  const Mat3<T> axes{cross(y, z), y, z};

  // The joint ties the spin about z to the spin about x: the ratio is `twist`.
  const T twist = strut.has_u_axis ? dot(u, z) * cosecant : T(0);
  const T twist_slope = strut.has_u_axis ? square(cosecant) : T(0);
  const T u1_damping = (T(1) + square(twist)) * strut.u1_damping;

  const Vec3<T> velocity = transposed_times(axes, motion.velocity);
  const Vec3<T> acceleration = transposed_times(axes, motion.acceleration);
  const T per_length = motion.inverse_length, coriolis = motion.rate * 2.0;
  const T spin_x = -velocity.y * per_length;
  const Vec3<T> spin{spin_x, velocity.x * per_length, twist * spin_x};
  const T spin_rate_x = spin.z * spin.y - (acceleration.y + coriolis * spin.x) * per_length;
  const Vec3<T> spin_rate{spin_rate_x,
                          (acceleration.x - coriolis * spin.y) * per_length - spin.z * spin.x,
                          twist * spin_rate_x + twist_slope * spin.x * spin.y};

  const Vec3<T> lift = transposed_times(axes, -motion.gravity);
  const Wrench<T> cylinder = inertial_wrench(strut.cylinder, lift, spin, spin_rate);
  const Wrench<T> piston = inertial_wrench(strut.piston, acceleration + lift, spin, spin_rate);
  Vec3<T> moment = cylinder.moment + piston.moment;
  moment.x -= motion.sphere.radius * piston.force.y;
  moment.y += motion.sphere.radius * piston.force.x;

  const T about_x = moment.x + twist * moment.z + u1_damping * spin.x;
  const T about_y = moment.y + spin.y * strut.u2_damping;
  return {
      .drive = piston.force.z,
      .at_joint = {(axes.x * about_y - axes.y * about_x) * per_length, Vec3<T>{T(0), T(0), T(0)}},
      .outer_force = axes * piston.force,
      .whole = {axes * (cylinder.force + piston.force), axes * moment},
      .freedom = sine_squared};
}

}  // namespace strutwork
