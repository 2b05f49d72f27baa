// Cranks and sliders: a driven body, and a rod from it to the platform.
#pragma once

#include "platform/dynamics/bodies.hpp"
#include "platform/legs/crank.hpp"
#include "platform/legs/slider.hpp"

namespace strutwork {

/// The load of the rod alone. `driven_axis` is the driven body's spin at a rate of 1.
template <class T>
STRUTWORK_INLINE LegLoad<T> rod_load(const LegGeometry& leg, const RodBody& rod,
                                     const LegMotion<T>& motion, const Vec3<double>& driven_axis) {
  const Sphere<T>& sphere = motion.sphere;
  const Vec3<T>& e = motion.direction;
  const Vec3<T> anchor_acceleration =
      sphere.anchor_slope * motion.rate_change + sphere.anchor_curvature * square(motion.rate);
  const Vec3<T> e_rate =
      (motion.velocity - sphere.anchor_slope * motion.rate) * motion.inverse_length;
  const Vec3<T> e_change = (motion.acceleration - anchor_acceleration) * motion.inverse_length;

  const auto to_centre = [&](const Vec3<T>& a)
                             STRUTWORK_LAMBDA { return a * rod.along + cross(rod.across, a); };
  const Vec3<T> force = (anchor_acceleration + to_centre(e_change) - motion.gravity) * rod.mass;

  // Each end's damper resists the turning of e as the body at that end sees it.
  const Vec3<T> carried = cross(driven_axis, e);
  const Vec3<T> elbow_drag = (e_rate - carried * motion.rate) * rod.elbow_damping;
  const Vec3<T> platform_drag = (e_rate - cross(motion.platform_spin, e)) * rod.platform_damping;

  const Vec3<T> on_e = force * rod.along - cross(rod.across, force) + e_change * rod.inertia +
                       elbow_drag + platform_drag;
  const Vec3<T> at_joint = on_e * motion.inverse_length;
  return {.drive = dot(force - at_joint, sphere.anchor_slope) - dot(elbow_drag, carried),
          .at_joint = {at_joint, cross(platform_drag, e)},
          .outer_force = force,
          .whole = {force, cross(sphere.anchor - leg.base + to_centre(e), force) +
                               cross(e, e_change) * rod.inertia},
          .freedom = T(1)};
}

template <class T>
STRUTWORK_INLINE LegLoad<T> leg_load(CrankLeg /*type*/, const LegGeometry& leg,
                                     const LegBodies& bodies, const LegMotion<T>& motion) {
  const double per_arm = 1 / leg.lever;
  const Mat3<T> axes{motion.sphere.anchor_curvature * -per_arm,
                     motion.sphere.anchor_slope * per_arm, broadcast<T>(leg.axis)};
  const Wrench<T> crank =
      inertial_wrench<T>(bodies.driven, transposed_times(axes, -motion.gravity),
                         {T(0), T(0), motion.rate}, {T(0), T(0), motion.rate_change});
  LegLoad<T> load = rod_load(leg, bodies.rod, motion, leg.axis);
  load.drive += crank.moment.z + motion.rate_change * bodies.rotor_inertia;
  load.whole = {load.whole.force + axes * crank.force, load.whole.moment + axes * crank.moment};
  return load;
}

template <class T>
STRUTWORK_INLINE LegLoad<T> leg_load(SliderLeg /*type*/, const LegGeometry& leg,
                                     const LegBodies& bodies, const LegMotion<T>& motion) {
  const Vec3<T> acceleration = leg.axis * motion.rate_change - motion.gravity;
  const Vec3<T> force = acceleration * bodies.driven.mass;
  LegLoad<T> load = rod_load(leg, bodies.rod, motion, {0, 0, 0});
  load.drive += dot(force, leg.axis);
  load.whole = {load.whole.force + force, load.whole.moment +
                                              cross(motion.sphere.anchor - leg.base, force) +
                                              cross(bodies.driven.first, acceleration)};
  return load;
}

}  // namespace strutwork
