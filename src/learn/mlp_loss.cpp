#include "learn/mlp_loss.hpp"

namespace strutwork {

ArmLoss::ArmLoss(Arm arm, const Task& task, Scaling joints, int heads, int rows)
    : arm_(std::move(arm)),
      task_(task),
      scaling_(std::move(joints)),
      heads_(heads),
      joints_(arm_.joint_count()),
      wanted_(rows, joints_),
      targets_(rows),
      poses_(rows * heads),
      q_(poses_.size() * joints_),
      outcomes_(poses_.size()) {}

void ArmLoss::set_truth(int row, const Joints& q, const Pose& pose) {
  for (int j = 0; j < joints_; ++j) {
    wanted_.row(row)[j] = (q[j] - scaling_.offset[j]) / scaling_.scale[j];
  }
  targets_[row] = pose;
}

void ArmLoss::place_heads(Shard& shard) {
  auto value = q_.begin();
  for (int row = 0; row < wanted_.rows(); ++row) {
    const float* output = shard.outputs().row(row);
    for (int head = 0; head < heads_; ++head) {
      for (int j = 0; j < joints_; ++j)
        *value++ = scaling_.offset[j] + scaling_.scale[j] * *output++;
    }
  }
  confine(arm_, q_);
  arm_.fk(q_, poses_, outcomes_, {1});
  shard.output_gradient().matrix().setZero();
}

Eigen::Map<const Eigen::VectorXd> ArmLoss::joints_at(int row, int head) const {
  return {&q_[(row * heads_ + head) * joints_], joints_};
}

TaskGap ArmLoss::gap_at(int row, int head) const {
  return {task_, poses_[row * heads_ + head], targets_[row]};
}

double ArmLoss::absolute_error(Shard& shard, double weight) {
  place_heads(shard);
  const auto size = static_cast<float>(weight / joints_);
  double distance = 0;
  for (int row = 0; row < wanted_.rows(); ++row) {
    for (int j = 0; j < joints_; ++j) {
      const float error = shard.outputs().row(row)[j] - wanted_.row(row)[j];
      shard.output_gradient().row(row)[j] = std::copysign(size, error);
    }
    distance += gap_at(row, 0).distance();
  }
  return distance;
}

void ArmLoss::add_task_gradient(Shard& shard, int row, int head, double weight) const {
  const JointBounds& limits = arm_.model().geometry.search_limits;
  const auto q = joints_at(row, head);
  const ArmJacobian jacobian = arm_.jacobian(q);
  const Vector6 by_motion = gap_at(row, head).gradient(arm_.size()) * weight;
  float* gradient = shard.output_gradient().row(row) + head * joints_;
  for (int j = 0; j < joints_; ++j) {
    const double slope = jacobian.col(j).dot(by_motion) * scaling_.scale[j];
    if (slope > 0 ? q[j] > limits.lower[j] : q[j] < limits.upper[j]) gradient[j] += slope;
  }
}

double ArmLoss::winners_take_all(Shard& shard, double weight, double pull) {
  place_heads(shard);
  constexpr double best_share = 6;
  const double size = arm_.size();
  double distance = 0;
  for (int row = 0; row < wanted_.rows(); ++row) {
    const float *outputs = shard.outputs().row(row), *wanted = wanted_.row(row);
    int nearest = 0, best = 0;
    double least_offset = infinity, least_cost = infinity;
    for (int head = 0; head < heads_; ++head) {
      double offset = 0;
      for (int j = 0; j < joints_; ++j) offset += square(outputs[head * joints_ + j] - wanted[j]);
      const double cost = gap_at(row, head).cost(size);
      nearest = offset < least_offset ? head : nearest;
      best = cost < least_cost ? head : best;
      least_offset = min(offset, least_offset);
      least_cost = min(cost, least_cost);
    }
    const double strength = weight * pull / (sqrt(least_offset) + 1e-6);
    float* gradient = shard.output_gradient().row(row) + nearest * joints_;
    for (int j = 0; j < joints_; ++j) {
      gradient[j] = strength * (outputs[nearest * joints_ + j] - wanted[j]);
    }
    add_task_gradient(shard, row, nearest, weight);
    add_task_gradient(shard, row, best, weight * best_share);
    distance += gap_at(row, best).distance();
  }
  return distance;
}

}  // namespace strutwork
