#pragma once

#include "core/plain.hpp"
#include "platform/model.hpp"

namespace strutwork {

/// How much longer a leg would have to be to reach a pose, with its joint value at `q`.
inline double leg_stretch(const PlatformModel& model, const Pose& pose, int leg, double q) {
  const Sphere<double> sphere = sphere_at(model.geometry.legs[leg], q);
  const Vector3 joint = platform_point(model.spec, pose, model.spec.legs[leg].platform);
  return (joint - to_eigen(sphere.anchor)).norm() - sphere.radius;
}

}  // namespace strutwork
