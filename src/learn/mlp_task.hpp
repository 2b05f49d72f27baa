// What an MLP sees of a target, and how its proposals are judged.
#pragma once

#include <strutwork/learn/mlp.hpp>

#include "arm/model.hpp"
#include "learn/evaluation.hpp"

namespace strutwork {

inline JointVector target_features(const Task& task, Encoding encoding,
                                   const Pose& target) noexcept {
  JointVector features(12);
  int count = 0;
  for (int k = 0; k < 3; ++k) {
    if (task.position[k]) features[count++] = target.position[k];
  }
  const auto add = [&](const Vector3& three) {
    features.segment<3>(count) = three;
    count += 3;
  };
  if (encoding == Encoding::zyz) {
    static const EulerOrder zyz("ZYZ");
    add(zyz.angles(target.orientation));
  } else if (task.aim != Aim::none) {
    const Matrix3 axes = target.orientation.normalized().toRotationMatrix();
    for (int k = task.aim == Aim::direction ? 2 : 0; k < 3; ++k) add(axes.col(k));
  }
  return features.head(count);
}

/// The task's part of the way from a target to a pose.
class TaskGap {
 public:
  TaskGap(const Task& task, const Pose& pose, const Pose& target) noexcept {
    for (int k = 0; k < 3; ++k) {
      if (task.position[k]) shift_[k] = pose.position[k] - target.position[k];
    }
    if (task.aim == Aim::orientation) {
      const Quaternion turn = pose.orientation * target.orientation.conjugate();
      chord_ = turn.vec() * (turn.w() < 0 ? -2 : 2);
    } else if (task.aim == Aim::direction) {
      const Vector3 to = pose.orientation * Vector3::UnitZ();
      const Vector3 from = target.orientation * Vector3::UnitZ();
      const Vector3 axis = from.cross(to);
      chord_ =
          (axis.isZero(1e-12) ? from.unitOrthogonal() : axis.normalized()) * (to - from).norm();
    }
  }

  double distance() const noexcept { return shift_.norm(); }
  Miss miss() const noexcept { return {distance(), 2 * std::asin(min(1, chord_.norm() / 2))}; }

  /// One number for both parts, with no unit, on an arm of this size.
  double cost(double size) const noexcept {
    return sqrt(shift_.squaredNorm() / square(size) + square(turn_weight) * chord_.squaredNorm());
  }

  /// The gradient of cost() by the tool's motion, for small turns.
  Vector6 gradient(double size) const noexcept {
    Vector6 slope;
    slope << shift_ / square(size), chord_ * square(turn_weight);
    return slope / (cost(size) + 1e-12);
  }

 private:
  static constexpr double turn_weight = 0.3;

  Vector3 shift_ = Vector3::Zero();
  Vector3 chord_ = Vector3::Zero();  ///< The turn's axis, times twice the sine of half its angle.
};

/// Brings rows of joint values within the limits that no other turn would meet.
inline void confine(const Arm& arm, std::span<double> q) noexcept {
  const JointBounds& limits = arm.model().geometry.search_limits;
  const int joints = arm.joint_count();
  for (std::size_t first = 0; first < q.size(); first += joints) {
    for (int j = 0; j < joints; ++j) {
      q[first + j] = std::clamp(q[first + j], limits.lower[j], limits.upper[j]);
    }
  }
}

/// Throws Error unless a network with this encoding can learn the task.
void require_learnable(const Task& task, Encoding encoding);

}  // namespace strutwork
