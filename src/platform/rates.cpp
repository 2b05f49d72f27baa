// The platform's differential kinematics: Jacobians, rates, conditioning and covariance.
#include "platform/readings.hpp"

namespace strutwork {
namespace {

/// One leg at a pose, about the point position + pivot.
struct LegLine {
  LegLine(const PlatformModel& model, const Pose& pose, int leg, double q)
      : sign(model.geometry.legs[leg].sign),
        sphere(sphere_at(model.geometry.legs[leg], q)),
        arm(pose.orientation.normalized() * (model.spec.legs[leg].platform - model.spec.pivot)),
        line(pose.position + model.spec.pivot + arm - to_eigen(sphere.anchor)),
        joint_gain(sign * gain(sphere, plain(line))) {}

  /// line·(the platform joint's velocity), for a velocity of the platform.
  Vector6 row() const { return (Vector6() << line, arm.cross(line)).finished(); }

  /// row()·(the platform's acceleration) + bias = joint_gain · qdd.
  double bias(const Vector6& velocity, double qd) const {
    const Vector3 spin = velocity.tail<3>(), swing = spin.cross(arm);
    return line.dot(spin.cross(swing)) +
           acceleration_bias(sphere, plain(line), plain(velocity.head<3>() + swing), sign * qd);
  }

  double sign;
  Sphere<double> sphere;
  Vector3 arm;
  Vector3 line;
  double joint_gain;
};

/// The motion of the point position + pivot for a unit stretch of one leg.
Vector6 response(const PlatformModel& model, const Pose& pose, const Linearisation& about,
                 int leg) {
  Vector6 motion = Vector6::Zero();
  for (int k = 0; k < model.freedom_count; ++k) motion[model.freedoms()[k]] = about.inverse[leg][k];
  const Vector3 to_pivot = pose.position + model.spec.pivot - to_eigen(about.at.position);
  motion.head<3>() += motion.tail<3>().cross(to_pivot);
  return motion;
}

/// Whether a velocity or acceleration has nothing in the freedoms that the platform lacks.
bool rate_keeps_to_freedoms(const PlatformModel& model, const Vector6& rate) {
  Vector6 stray = rate;
  for (const int k : model.freedoms()) stray[k] = 0;
  return stray.norm() <= 1e-9 * (model.geometry.size + rate.norm());
}

}  // namespace

PlatformJacobian Platform::jacobian(const Pose& pose) const noexcept {
  const JointResult joints = ik(pose);
  PlatformJacobian result(joint_count(), 6);
  for (int i = 0; i < joint_count(); ++i) {
    const LegLine leg(*model_, pose, i, joints.q[i]);
    result.row(i) = leg.row() / leg.joint_gain;
  }
  return result;
}

JointRates Platform::joint_rates(const Pose& pose, const Vector6& velocity,
                                 const Vector6& acceleration) const noexcept {
  const JointVector unknown = JointVector::Constant(joint_count(), not_a_number);
  if (!velocity.allFinite() || !acceleration.allFinite())
    return {Status::bad_input, unknown, unknown};
  const JointResult joints = ik(pose);
  if (!joints.solved()) return {joints.status, unknown, unknown};
  if (!rate_keeps_to_freedoms(*model_, velocity) ||
      !rate_keeps_to_freedoms(*model_, acceleration)) {
    return {Status::unreachable, unknown, unknown};
  }
  JointRates rates{joints.status, unknown, unknown};
  for (int i = 0; i < joint_count(); ++i) {
    const LegLine leg(*model_, pose, i, joints.q[i]);
    const double full_gain = leg.sphere.radius * model_->geometry.legs[i].lever;
    if (!(abs(leg.joint_gain) > singular_conditioning * full_gain)) {
      return {Status::singular, unknown, unknown};
    }
    const Vector6 row = leg.row();
    rates.qd[i] = row.dot(velocity) / leg.joint_gain;
    rates.qdd[i] = (row.dot(acceleration) + leg.bias(velocity, rates.qd[i])) / leg.joint_gain;
    if (abs(rates.qd[i]) > spec().legs[i].speed) rates.status = Status::out_of_range;
  }
  return rates;
}

PoseRates Platform::pose_rates(const Pose& pose, const Joints& q, const Joints& qd,
                               const Joints& qdd) const noexcept {
  const int n = joint_count();
  const Vector6 unknown = Vector6::Constant(not_a_number);
  if (q.size() != n || qd.size() != n || (qdd.size() != n && qdd.size() != 0) ||
      !is_usable(plain(pose))) {
    return {Status::bad_input, unknown, unknown};
  }
  const LegSet left_out = missing_readings(q) | missing_readings(qd) | missing_readings(qdd);
  if (spare_legs(*model_, left_out) < 0) return {Status::bad_input, unknown, unknown};
  Linearisation about;
  about.at = model_->placement(pose);
  std::copy_n(q.data(), n, about.q);
  model_->solvers->linearise(model_->geometry, left_out, about);
  if (about.conditioning <= singular_conditioning) return {Status::singular, unknown, unknown};

  PoseRates rates{Status::ok};
  for (int i = 0; i < n; ++i) {
    if ((left_out >> i & 1) != 0) continue;
    rates.velocity += response(*model_, pose, about, i) * (about.slope[i] * qd[i]);
    if (abs(qd[i]) > spec().legs[i].speed) rates.status = Status::out_of_range;
  }
  for (int i = 0; i < n; ++i) {
    if ((left_out >> i & 1) != 0) continue;
    const LegLine leg(*model_, pose, i, q[i]);
    const double driven = qdd.size() == 0 ? 0 : leg.joint_gain * qdd[i];
    rates.acceleration += response(*model_, pose, about, i) *
                          ((driven - leg.bias(rates.velocity, qd[i])) / leg.sphere.radius);
  }
  return rates;
}

double Platform::conditioning(const Pose& pose) const noexcept {
  Linearisation about;
  const Status status = model_->linearise(pose, about);
  return status == Status::ok || status == Status::singular ? about.conditioning : not_a_number;
}

Matrix6 Platform::covariance(const Pose& pose) const noexcept {
  Linearisation about;
  if (model_->linearise(pose, about) != Status::ok) return Matrix6::Constant(not_a_number);
  Matrix6 result = Matrix6::Zero();
  for (int i = 0; i < joint_count(); ++i) {
    const Vector6 scatter =
        response(*model_, pose, about, i) * (about.slope[i] * model_->geometry.legs[i].noise);
    result += scatter * scatter.transpose();
  }
  return result;
}

}  // namespace strutwork
