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

/// The scaled joint rates nearest `rates` that come nearest to giving `wanted`.
JointVector fit_rates(const ArmJacobian& jacobian, const Vector6& wanted, JointVector rates) {
  const LeastSquares inverse(jacobian, rank_damping);
  for (int pass = 0; pass < 3; ++pass) rates += inverse.solve(wanted - jacobian.lazyProduct(rates));
  return rates;
}

/// The least joint speeds for a velocity at one place, and their rate of change. Like a tracker, a
/// redundant arm holds joints that would pass a limit which they have reached.
class RateFit {
 public:
  RateFit(const ArmModel& model, const Goal& goal, const Joints& q, const Vector6& velocity,
          int coordinates, bool redundant)
      : coordinates_(coordinates),
        redundant_(redundant),
        model_(model),
        goal_(goal),
        q_(q),
        units_(q.size()),
        moving_(JointVector::Ones(q.size())) {
    for (int j = 0; j < q.size(); ++j) {
      units_[j] = model.geometry.chain.joint_slides[j] ? goal.length : 1;
    }
    if (!fit_speeds(velocity) || !redundant) return;
    for (int j = 0; j < q.size(); ++j) {
      const Range& range = model.joint(j).range;
      const double speed = (*speeds_)[j];
      const bool heads_past = q[j] == (speed > 0 ? range.upper : range.lower);
      if (!heads_past || abs(speed) <= 1e-9 * speeds_->norm()) continue;
      moving_[j] = 0;
      if (fit_speeds(velocity)) {
        j = -1;  // The others have changed.
      } else {
        moving_[j] = 1;
      }
    }
  }

  std::optional<JointVector> speeds() const {
    return speeds_ ? std::optional<JointVector>(speeds_->cwiseProduct(units_)) : std::nullopt;
  }

  std::optional<JointVector> accelerations(const Vector6& wanted, double scale) const {
    const ArmJacobian jacobian = columns(q_);
    const JointVector rates = fit_rates(jacobian, wanted, redundant_ ? self_motion() : rest());
    if (!gives(jacobian, rates, wanted, scale + speeds_->squaredNorm())) return std::nullopt;
    return rates.cwiseProduct(units_);
  }

 private:
  JointVector rest() const { return JointVector::Zero(q_.size()); }

  ArmJacobian columns(const JointVector& q) const {
    return task_jacobian(model_, goal_, q) * moving_.asDiagonal();
  }

  /// Whether `rates` come within a millionth of `wanted` and of `scale`, and are not huge beside
  /// them. Rates that are rounded or differenced agree less well in coordinates beyond the joints'.
  bool gives(const ArmJacobian& jacobian, const JointVector& rates, const Vector6& wanted,
             double scale = 0) const {
    const bool spare = jacobian.cols() < coordinates_ &&
                       LeastSquares(jacobian, rank_damping).rank() == jacobian.cols();
    const double size = wanted.norm() + scale;
    return (wanted - jacobian.lazyProduct(rates)).norm() <= (spare ? 1e-2 : 1e-6) * size &&
           rates.norm() <= max_magnification * size;
  }

  /// Changes nothing if no speeds will do.
  bool fit_speeds(const Vector6& velocity) {
    const ArmJacobian jacobian = columns(q_);
    const JointVector speeds = fit_rates(jacobian, velocity, rest());
    const bool fits = gives(jacobian, speeds, velocity);
    if (fits) speeds_ = speeds;
    return fits;
  }

  /// The acceleration that moves no tool but keeps the speeds least as the arm moves on: the rate
  /// of change of their projection J⁺·J.
  JointVector self_motion() const {
    const double time = 1e-5 / (speeds_->norm() + 1e-100);
    const auto projected = [&](double t) {
      const ArmJacobian jacobian = columns(q_ + t * speeds_->cwiseProduct(units_));
      return fit_rates(jacobian, jacobian.lazyProduct(*speeds_), rest());
    };
    return (projected(time) - projected(-time)) / (2 * time);
  }

  int coordinates_;  ///< Of the task.
  bool redundant_;
  const ArmModel& model_;
  const Goal& goal_;
  JointVector q_, units_;
  JointVector moving_;                 ///< 1, or 0 for a joint that is held.
  std::optional<JointVector> speeds_;  ///< Scaled.
};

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
  const int usual_rank = freedoms(task);
  const RateFit fit(*model_, *goal, q, task_part(*goal, velocity), task.coordinates(),
                    usual_rank < joint_count());
  if (const auto qd = fit.speeds()) {
    const PoseRates coasting = pose_rates(q, *qd, JointVector());
    Vector6 wanted = acceleration - coasting.acceleration;
    if (task.aim == Aim::direction) {
      // A spin about the tool's axis that differs from the one asked for swings with that axis.
      const Vector3 spin = coasting.velocity.tail<3>();
      wanted.tail<3>() += velocity.tail<3>().cross(spin);
    }
    const double scale = task_part(*goal, acceleration).norm();
    if (const auto qdd = fit.accelerations(task_part(*goal, wanted), scale)) {
      return {coasting.status, *qd, *qdd};
    }
  }
  const ArmJacobian columns = task_jacobian(*model_, *goal, q);
  const bool singular = LeastSquares(columns, 1 / square(max_magnification)).rank() < usual_rank;
  return {singular ? Status::singular : Status::unreachable, unknown, unknown};
}

}  // namespace strutwork
