// What an MLP for an arm is trained to minimise.
#pragma once

#include "learn/mlp_task.hpp"
#include "learn/perceptron.hpp"

namespace strutwork {

/// value = offset + scale · (what the layers take or give while they are trained).
struct Scaling {
  JointVector offset, scale;
};

/// The loss on one shard. It holds working space, so each shard has its own.
class ArmLoss {
 public:
  ArmLoss(Arm arm, const Task& task, Scaling joints, int heads, int rows);

  /// Says which joint values, and which pose of theirs, a row should give.
  void set_truth(int row, const Joints& q, const Pose& pose);

  // Each of these sets the shard's output gradient, times `weight`, and returns the sum over the
  // rows of the best head's distance from the pose.

  /// The article's mean absolute error in the joint values of a single head.
  double absolute_error(Shard& shard, double weight);

  /// Trains two heads on each row, by their miss in the task's space. The head nearest the row's
  /// joint values is one, and is also drawn to them by `pull`: so every branch gets a head, and no
  /// head averages two. The head that misses least is the other, since that is the one used.
  double winners_take_all(Shard& shard, double weight, double pull);

 private:
  /// Turns the outputs into joint values within limits, and finds their poses.
  void place_heads(Shard& shard);
  Eigen::Map<const Eigen::VectorXd> joints_at(int row, int head) const;
  TaskGap gap_at(int row, int head) const;
  void add_task_gradient(Shard& shard, int row, int head, double weight) const;

  Arm arm_;
  Task task_;
  Scaling scaling_;
  int heads_, joints_;
  Grid<float> wanted_;  ///< The true joint values, as outputs.
  std::vector<Pose> targets_, poses_;
  std::vector<double> q_;
  std::vector<Outcome> outcomes_;
};

}  // namespace strutwork
