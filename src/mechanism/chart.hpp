#pragma once

#include <array>

#include "mechanism/cholesky.hpp"
#include "mechanism/model.hpp"
#include "mechanism/planner.hpp"

namespace strutwork {

/// The rows that a solve is told the values of.
enum class Given { nothing, drives, task };

/// Those values: `q` for the drives, `pose` for the task.
struct ChartGoal {
  Pose pose;
  JointVector q;
};

/// A mechanism near one set of joint values, as a function of independent coordinates: the given
/// rows, then any joints that those leave free. It changes coordinates when they weaken. Only its
/// constructor allocates.
class Chart {
 public:
  /// Starts at the model's home, where it finds the ranks that hold from then on.
  Chart(const MechanismModel& model, std::vector<int> freedoms);

  const MechanismModel& model() const noexcept { return *model_; }
  const Linkage& linkage() const noexcept { return model_->linkage; }
  Scratch& work() noexcept { return work_; }
  const Plan& plan() const noexcept { return inputs().plan; }
  Given given() const noexcept { return given_; }
  /// The status of given rows that cannot all hold.
  Status disagreement() const noexcept {
    return given_ == Given::drives ? Status::inconsistent : Status::unreachable;
  }

  int closing_rank() const noexcept { return closing_.rank; }
  int rank(Given given) const noexcept { return inputs_[static_cast<int>(given)].set.rank; }
  bool task_fixes_drives() const noexcept { return task_fixes_drives_; }

  void choose(Given given) noexcept;
  /// Goes back to the coordinates of home, so that what follows does not depend on what went
  /// before.
  void forget_plans() noexcept;
  bool factored() const noexcept { return factored_; }
  /// Has the next linearize() choose its coordinates afresh.
  void drop_plan() noexcept;

  /// The joint values, for changing them.
  std::vector<double>& edit_q() noexcept;
  /// Brings the frames and the Jacobian up to date.
  void place() noexcept;
  /// Also finds the basis, and Newton's step to `goal`. False at a singularity, or if the
  /// coordinates would have to change but are to be kept.
  bool linearize(const ChartGoal& goal, bool keep_coordinates = false) noexcept;
  /// The goal that is a `fraction` of the way from here to the last one.
  ChartGoal part_way(double fraction) noexcept;
  ChartGoal here() noexcept;

  /// The largest weighted entry of Newton's step.
  double step_length() const noexcept { return step_length_; }
  void take_step(double fraction) noexcept;
  /// Takes a step that is too small to matter to the frames.
  void polish() noexcept;
  /// The largest weighted residual of the closing rows, and of the given ones.
  double closing_gap() const noexcept { return gap(closing_); }
  double given_gap() const noexcept { return gap(inputs().set); }
  /// Whether joint rates are no more than max_magnification times the coordinates'.
  bool regular() const noexcept;

  /// Sets qd and the nodes' velocities from the speeds of the drives, or the entries of a Vector6;
  /// null means 0. Free coordinates stay still. False if redundant speeds disagree.
  bool set_speeds(const double* speeds) noexcept;
  /// After that, the same for qdd.
  bool set_accelerations(const double* accelerations) noexcept;
  /// Adds `amount` of a coordinate's basis vector to `joints`.
  void add_basis(int coordinate, double amount, double* joints) noexcept;
  /// The force on a coordinate that does the same work as `joints`.
  double project(int coordinate, const double* joints) noexcept;
  /// Which drive, or entry of a Vector6, a given coordinate is.
  int slot(int coordinate) const noexcept { return slots_[plan().coordinates[coordinate]]; }

  Pose task_pose() const noexcept;
  /// For the present qd and qdd, once the nodes' velocities are set.
  PoseRates task_rates() const noexcept;

 private:
  struct Inputs {
    RowSet set;
    bool redundant = false;  ///< More rows can change than are independent.
    Plan plan, home_plan;
    bool replanned = false;
  };

  const Inputs& inputs() const noexcept { return inputs_[static_cast<int>(given_)]; }
  double gap(const RowSet& set) const noexcept;
  double row_times(int row, const double* joints) const noexcept;
  bool factor(bool keep_coordinates) noexcept;
  void aim(const ChartGoal& goal) noexcept;
  double set_targets(const double* values) noexcept;
  double fit_spare_rows(double* joints) noexcept;

  const MechanismModel* model_;
  Scratch work_;
  Planner planner_;
  RowSet closing_;
  std::array<Inputs, 3> inputs_;
  std::vector<int> slots_;        ///< Of each row.
  std::vector<char> can_change_;  ///< Of each row.
  int free_turn_ = -1;  ///< The base axis that the task may turn about, if it has two angles.
  bool task_fixes_drives_ = false;

  Given given_ = Given::drives;
  bool placed_ = false, factored_ = false;
  std::vector<double> step_, targets_, right_side_;
  double step_length_ = 0;
  double speed_ = 0;  ///< The largest weighted speed that was given.
  Cholesky normal_;
};

}  // namespace strutwork
