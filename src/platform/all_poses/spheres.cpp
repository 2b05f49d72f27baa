#include "platform/all_poses/spheres.hpp"

#include <algorithm>

#include "core/ldlt.hpp"
#include "core/plain.hpp"
#include "platform/model.hpp"

namespace strutwork::homotopy {

Spheres::Spheres(const Platform& platform, const Joints& q)
    : motion_(platform.spec().motion), freedoms_(platform.freedoms()) {
  const PlatformGeometry& geometry = platform.model().geometry;
  centroid_ = to_eigen(geometry.centroid);
  pivot_ = to_eigen(geometry.pivot);
  for (int i = 0; i < geometry.leg_count; ++i) {
    if (!std::isfinite(q[i])) continue;
    const Sphere<double> sphere = sphere_at(geometry.legs[i], q[i]);
    HeldPoint leg{to_eigen(sphere.anchor), to_eigen(geometry.legs[i].joint),
                  sphere.radius * abs(sphere.radius),
                  geometry.legs[i].noise * geometry.legs[i].lever};
    if (motion_ == Motion::planar) {
      leg.radius_squared -= square(centroid_.z() + leg.joint.z() - leg.anchor.z());
      leg.anchor.z() = centroid_.z();
      leg.joint.z() = 0;
    } else if (motion_ == Motion::translation) {
      leg.anchor -= std::exchange(leg.joint, Vector3::Zero());
    }
    held_.push_back(leg);
    origin_ += leg.anchor;
    unit_ = std::max(unit_, std::abs(sphere.radius));
  }
  origin_ /= static_cast<double>(held_.size());
  unit_ = std::max(unit_, geometry.radius);
  if (geometry.turns_about_z) lever_ = geometry.radius / unit_;
  for (HeldPoint& leg : held_) {
    leg = {(leg.anchor - origin_) / unit_, leg.joint / unit_, leg.radius_squared / unit_ / unit_,
           leg.noise / unit_};
  }
}

bool Spheres::may_meet() const {
  for (const HeldPoint& a : held_) {
    for (const HeldPoint& b : held_) {
      const Eigen::Array4d sides(sqrt(max(a.radius_squared, 0)), sqrt(max(b.radius_squared, 0)),
                                 (a.anchor - b.anchor).norm(), (a.joint - b.joint).norm());
      if (!sides.allFinite() || sides.maxCoeff() > 0.6 * sides.sum()) return false;
    }
  }
  return true;
}

Pose Spheres::platform_pose(const Pose& pose) const {
  const Vector3 centroid = origin_ + unit_ * pose.position;
  Pose result{centroid - pivot_ - pose.orientation * (centroid_ - pivot_), pose.orientation};
  if (motion_ == Motion::planar) result.position.z() = 0;
  return result;
}

double Spheres::squared_misfit(const Pose& pose) const {
  double sum = 0;
  for (const HeldPoint& leg : held_) {
    sum += square(0.5 * ((pose * leg.joint - leg.anchor).squaredNorm() - leg.radius_squared));
  }
  return sum;
}

bool Spheres::fits_exactly(const Pose& pose) const { return squared_misfit(pose) < square(1e-11); }

bool Spheres::fits_nearly(const Pose& pose) const { return squared_misfit(pose) < square(1e-6); }

bool Spheres::fits_within_noise(const Pose& pose) const {
  return std::ranges::all_of(held_, [&](const HeldPoint& leg) {
    return abs((pose * leg.joint - leg.anchor).norm() - sqrt(leg.radius_squared)) < 5 * leg.noise;
  });
}

Vector6 Spheres::damped_step(const Pose& pose, double damping) const {
  Ldlt<6, double> normal;
  normal.clear();
  double step[6] = {};
  for (const HeldPoint& leg : held_) {
    const Vector3 arm = pose.orientation * leg.joint, line = pose.position + arm - leg.anchor;
    const Vector3 moment = arm.cross(line) / lever_;
    const double row[6] = {line.x(), line.y(), line.z(), moment.x(), moment.y(), moment.z()};
    const double misfit = 0.5 * (line.squaredNorm() - leg.radius_squared);
    normal.add_outer(row, row);
    for (int k = 0; k < 6; ++k) step[k] -= row[k] * misfit;
  }
  for (int k = 0; k < 6; ++k) normal.a[k][k] += damping;
  normal.factor();
  normal.solve(step);
  Vector6 result = Vector6::Zero();
  for (const int k : freedoms_) result[k] = k < 3 ? step[k] : step[k] / lever_;
  return result;
}

Pose Spheres::fit(Pose pose) const {
  constexpr double least_damping = 1e-15;
  double misfit = squared_misfit(pose), damping = std::clamp(misfit, least_damping, 1.0);
  for (int iteration = 0; iteration < 200; ++iteration) {
    const Vector6 step = damped_step(pose, damping);
    const Pose trial = displaced(pose, step);
    const double trial_misfit = squared_misfit(trial);
    if (trial_misfit < misfit) {
      const bool stagnant = trial_misfit > (1 - 1e-6) * misfit;
      pose = trial;
      misfit = trial_misfit;
      damping = std::max(0.1 * damping, least_damping);
      if (stagnant) break;
    } else {
      damping *= 10;
    }
    if (step.norm() < 1e-13) break;
  }
  return pose;
}

Pose Spheres::shaken(const Pose& pose, double reach, Random& random) const {
  Vector6 shake = Vector6::Zero();
  for (const int k : freedoms_) shake[k] = random.uniform(-reach, reach) * (k < 3 ? lever_ : 1);
  return displaced(pose, shake);
}

double Spheres::distance(const Pose& a, const Pose& b) const {
  const Vector6 gap = difference(a, b);
  return std::hypot(gap.head<3>().norm() / lever_, gap.tail<3>().norm());
}

// An isolated pose, however singular, draws a shaken one back. On a curve the shaken pose settles
// elsewhere, and so does the pose halfway between the two.
bool Spheres::lies_on_continuum(const Pose& pose) const {
  Random random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const Pose other = fit(shaken(pose, 0.1, random));
    const double gap = distance(other, pose);
    if (gap < 0.02 || !fits_exactly(other)) continue;
    const Pose between = fit(displaced(pose, 0.5 * difference(other, pose)));
    const double farther = std::max(distance(between, pose), distance(between, other));
    if (fits_exactly(between) && farther < 0.6 * gap) return true;
  }
  return false;
}

}  // namespace strutwork::homotopy
