// Velocities and accelerations.
#include "arm/goal.hpp"
#include "arm/least_squares.hpp"
#include "core/conditioning.hpp"
#include "core/plain.hpp"

namespace strutwork {
namespace {

/// Singular values of a scaled Jacobian count as 0 below about the root of this.
constexpr double rank_damping = 1e-13;

/// The tool's acceleration when every joint keeps its speed.
Vector6 coasting_acceleration(const ArmModel& model, const Joints& q, const Joints& qd) {
  Vector3 spin = Vector3::Zero(), spin_rate = spin, acceleration = spin;
  Quaternion orientation = Quaternion::Identity();
  for (const int link : model.path) {
    const Joint& joint = model.spec.tree.links[link].joint;
    const Mimic source = model.source(link);
    const bool moves = joint.type != JointType::fixed;
    const Pose step =
        joint_pose(joint, moves ? source.multiplier * q[source.link] + source.offset : 0);
    const Vector3 reach = orientation * step.position;
    acceleration += spin_rate.cross(reach) + spin.cross(spin.cross(reach));
    orientation *= step.orientation;
    if (!moves) continue;
    const Vector3 motion = orientation * joint.axis * (source.multiplier * qd[source.link]);
    if (joint.type == JointType::prismatic) {
      acceleration += 2 * spin.cross(motion);
    } else {
      spin_rate += spin.cross(motion);
      spin += motion;
    }
  }
  return (Vector6() << acceleration, spin_rate).finished();
}

/// The task's part of a velocity or an acceleration, scaled as the goal's Jacobian is.
Vector6 task_part(const Goal& goal, const Vector6& motion) {
  const Vector3 weight = to_eigen(goal.weight), pointer = to_eigen(goal.frame.rotation.z);
  Vector6 part = Vector6::Zero();
  for (int i = 0; i < 3; ++i) part[i] = weight[i] > 0 ? weight[i] * motion[i] : 0;
  if (goal.aim != Aim::none) part.tail<3>() = motion.tail<3>();
  if (goal.aim == Aim::direction) part.tail<3>() -= pointer * pointer.dot(motion.tail<3>());
  return part;
}

/// The least joint rates that give `wanted`, if any come within a millionth of it and of `scale`.
/// Rates that are rounded or differenced agree less well in the `coordinates` beyond the joints'.
std::optional<JointVector> rates_for(const ArmModel& model, const Goal& goal,
                                     const ArmJacobian& jacobian, const Vector6& wanted,
                                     double scale, int coordinates) {
  const LeastSquares inverse(jacobian, rank_damping);
  JointVector rates = JointVector::Zero(jacobian.cols());
  Vector6 missing = wanted;
  for (int pass = 0; pass < 3; ++pass) {
    rates += inverse.solve(missing);
    missing = wanted - jacobian.lazyProduct(rates);
  }
  const bool spare = jacobian.cols() < coordinates && inverse.rank() == jacobian.cols();
  if (!(missing.norm() <= (spare ? 1e-2 : 1e-6) * (wanted.norm() + scale))) return std::nullopt;
  for (int j = 0; j < rates.size(); ++j) {
    if (model.geometry.chain.joint_slides[j]) rates[j] *= goal.length;
  }
  return rates;
}

Status speed_status(const ArmModel& model, const Joints& qd, Status otherwise) {
  for (int j = 0; j < qd.size(); ++j) {
    if (abs(qd[j]) > model.joint(j).speed) return Status::out_of_range;
  }
  return otherwise;
}

}  // namespace

int task_rank(const ArmModel& model, const Task& task) noexcept {
  Pose pose;
  model.kernels->fk(model.geometry, model.seed(0).data(), pose_rows(&pose));
  const std::optional<Goal> goal = make_goal(model.geometry, pose, {task});
  int most = 0;
  for (int i = 0; goal && i < 4; ++i) {
    const ArmJacobian jacobian = task_jacobian(model, *goal, model.seed(i));
    most = std::max(most, LeastSquares(jacobian, rank_damping).rank());
  }
  return most;
}

int Arm::freedoms(const Task& task) const noexcept { return task_rank(*model_, task); }

double Arm::conditioning(const Joints& q) const noexcept {
  ArmJacobian columns = jacobian(q);
  if (joint_count() <= 3) columns.bottomRows<3>().setZero();
  return jacobian_conditioning(*this, model_->usual_rank, [&](int j) { return columns.col(j); });
}

PoseRates Arm::pose_rates(const Joints& q, const Joints& qd, const Joints& qdd) const noexcept {
  const Status placed = fk(q).status;
  const Vector6 unknown = Vector6::Constant(not_a_number);
  if (placed == Status::bad_input || !model_->accepts(qd) ||
      (qdd.size() > 0 && !model_->accepts(qdd))) {
    return {Status::bad_input, unknown, unknown};
  }
  const ArmJacobian columns = jacobian(q);
  PoseRates rates{speed_status(*model_, qd, placed), columns.lazyProduct(qd),
                  coasting_acceleration(*model_, q, qd)};
  if (qdd.size() > 0) rates.acceleration += columns.lazyProduct(qdd);
  return rates;
}

JointRates Arm::joint_rates(const Joints& q, const Vector6& velocity, const Vector6& acceleration,
                            const Task& task) const noexcept {
  const JointVector unknown = JointVector::Constant(joint_count(), not_a_number);
  const PoseResult placed = fk(q);
  const std::optional<Goal> goal = make_goal(model_->geometry, placed.pose, {task});
  if (!goal || !placed.solved() ||
      !(task_part(*goal, velocity) + task_part(*goal, acceleration)).allFinite()) {
    return {Status::bad_input, unknown, unknown};
  }
  const ArmJacobian columns = task_jacobian(*model_, *goal, q);
  if (const auto qd =
          rates_for(*model_, *goal, columns, task_part(*goal, velocity), 0, task.coordinates())) {
    const PoseRates coasting = pose_rates(q, *qd, JointVector());
    Vector6 wanted = acceleration - coasting.acceleration;
    if (task.aim == Aim::direction) {
      // A spin about the tool's axis that differs from the one asked for swings with that axis.
      const Vector3 spin = coasting.velocity.tail<3>();
      wanted.tail<3>() += velocity.tail<3>().cross(spin);
    }
    const double scale = task_part(*goal, acceleration).norm() + qd->squaredNorm();
    if (const auto qdd = rates_for(*model_, *goal, columns, task_part(*goal, wanted), scale,
                                   task.coordinates())) {
      return {coasting.status, *qd, *qdd};
    }
  }
  const bool singular = LeastSquares(columns, 1e-8).rank() < freedoms(task);
  return {singular ? Status::singular : Status::unreachable, unknown, unknown};
}

}  // namespace strutwork
