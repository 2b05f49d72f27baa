#include "support/masses.hpp"

namespace strutwork::test {
namespace {

Body lopsided_body(Random& random) {
  const Matrix3 axes = random.rotation().toRotationMatrix();
  const Vector3 moments = Vector3::Constant(0.03) + random.in_cube(0.01);
  return {random.uniform(1, 3), random.in_cube(0.1),
          axes * moments.asDiagonal() * axes.transpose()};
}

Body rod_body(Motion motion, Random& random) {
  if (motion == Motion::planar) return lopsided_body(random);
  const Vector3 moments = Vector3(0, 1, 1) * random.uniform(0.01, 0.05);
  return {random.uniform(0.5, 1), {random.uniform(0.2, 0.4), 0, 0}, moments.asDiagonal()};
}

}  // namespace

PlatformSpec with_masses(PlatformSpec spec, Random& random) {
  spec.gravity += random.in_cube(3);
  spec.bodies = {lopsided_body(random), lopsided_body(random)};
  for (Leg& leg : spec.legs) {
    if (auto* strut = std::get_if<Strut>(&leg.type)) {
      const Vector3 line = leg.platform + spec.home.value_or(Pose()).position - leg.base;
      strut->u_axis = spec.motion == Motion::planar
                          ? Vector3::UnitZ()
                          : Vector3(line.unitOrthogonal() + random.in_cube(0.3)).normalized();
      strut->cylinder = lopsided_body(random);
      strut->piston = lopsided_body(random);
    } else if (auto* crank = std::get_if<Crank>(&leg.type)) {
      crank->crank_body = lopsided_body(random);
      crank->rod_body = rod_body(spec.motion, random);
      crank->rotor_inertia = random.uniform(0.01, 0.05);
    } else if (auto* slider = std::get_if<Slider>(&leg.type)) {
      slider->carriage = lopsided_body(random);
      slider->rod_body = rod_body(spec.motion, random);
    }
  }
  return spec;
}

}  // namespace strutwork::test
