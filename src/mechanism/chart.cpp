#include "mechanism/chart.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/plain.hpp"

namespace strutwork {
namespace {

/// The share by which redundant rates may disagree. Differentiated samples do, a little.
constexpr double rate_tolerance = 1e-2;

/// The rotation vector of `turn`, leaving out any first turn about the base axis `free_axis`.
Vec3<double> turn_error(const Quat<double>& turn, int free_axis) {
  if (free_axis >= 0) {
    const Vec3<double> axis = plain(Vector3::Unit(free_axis));
    const Vec3<double> tilted = rotation_matrix(turn) * axis, normal = cross(axis, tilted);
    const double sine = sqrt(squared_norm(normal)), angle = atan2(sine, dot(axis, tilted));
    return sine > 0 ? normal * (angle / sine) : plain(Vector3::Unit((free_axis + 1) % 3)) * angle;
  }
  const double sine_squared = squared_norm(turn.v);
  if (sine_squared < 1e-12) return turn.v * (turn.w < 0 ? -2.0 : 2.0);
  return plain(rotation_vector(Quaternion(turn.w, turn.v.x, turn.v.y, turn.v.z)));
}

}  // namespace

Chart::Chart(const MechanismModel& model, std::vector<int> freedoms)
    : model_(&model),
      work_(make_scratch(model.linkage)),
      planner_(model.linkage),
      closing_{std::vector<int>(model.linkage.task_row)},
      slots_(model.linkage.rows),
      can_change_(model.linkage.rows),
      step_(model.linkage.joints),
      targets_(model.linkage.rows),
      right_side_(model.linkage.rows),
      normal_(max_joints) {
  validate_freedoms(freedoms);
  const auto angles = std::lower_bound(freedoms.begin(), freedoms.end(), 3);
  if (freedoms.end() - angles == 2) free_turn_ = 9 - angles[0] - angles[1];
  if (freedoms.end() - angles == 1) {
    freedoms.pop_back();
    freedoms.insert(freedoms.end(), {3, 4, 5});
  }

  std::iota(closing_.rows.begin(), closing_.rows.end(), 0);
  std::vector<int>& drive_rows = inputs_[static_cast<int>(Given::drives)].set.rows;
  std::vector<int>& task_rows = inputs_[static_cast<int>(Given::task)].set.rows;
  for (int i = 0; i < std::ssize(model.drives); ++i) {
    slots_[drive_rows.emplace_back(linkage().joint_row + model.drives[i])] = i;
  }
  for (const int entry : freedoms)
    slots_[task_rows.emplace_back(linkage().task_row + entry)] = entry;

  for (std::size_t at = 0; at < linkage().pattern.size(); ++at) {
    can_change_[at % linkage().rows] |= linkage().pattern[at];
  }

  edit_q() = model.home;
  place();
  for (Inputs& each : inputs_) {
    const std::vector<int>& rows = each.set.rows;
    planner_.load(work_.jacobian);
    closing_.rank = planner_.rank(closing_.rows);
    each.set.rank = planner_.rank(rows);
    if (&rows == &task_rows) task_fixes_drives_ = planner_.rank(drive_rows) == 0;
    each.redundant =
        each.set.rank < std::count_if(
                            rows.begin(), rows.end(), [&](int row) { return can_change_[row]; });
    each.plan = planner_.blank_plan();
    planner_.plan(work_.jacobian, closing_, each.set, each.plan);
    each.home_plan = each.plan;
  }
}

void Chart::choose(Given given) noexcept {
  if (given != given_) factored_ = false;
  given_ = given;
}

void Chart::forget_plans() noexcept {
  for (Inputs& each : inputs_) {
    if (std::exchange(each.replanned, false)) each.plan = each.home_plan;
  }
  factored_ = false;
}

void Chart::drop_plan() noexcept {
  Inputs& own = inputs_[static_cast<int>(given_)];
  own.plan.valid = factored_ = false;
  own.replanned = true;
}

std::vector<double>& Chart::edit_q() noexcept {
  placed_ = factored_ = false;
  return work_.q;
}

void Chart::place() noexcept {
  if (!placed_) model_->kernels->place(linkage(), work_);
  placed_ = true;
}

bool Chart::factor(bool keep_coordinates) noexcept {
  Inputs& own = inputs_[static_cast<int>(given_)];
  if (own.plan.valid && model_->kernels->factor(linkage(), own.plan, work_)) return true;
  if (keep_coordinates) return false;
  own.replanned = true;
  planner_.plan(work_.jacobian, closing_, own.set, own.plan);
  return own.plan.valid && model_->kernels->factor(linkage(), own.plan, work_);
}

/// Sets the residuals of the given rows, and of the free ones.
void Chart::aim(const ChartGoal& goal) noexcept {
  double* joints = &work_.residual[linkage().joint_row];
  std::fill_n(joints, linkage().joints, 0.0);
  if (given_ == Given::drives) {
    for (int i = 0; i < goal.q.size(); ++i) {
      joints[model_->drives[i]] = work_.q[model_->drives[i]] - goal.q[i];
    }
  } else if (given_ == Given::task) {
    const NodeFrame& frame = work_.closures.back().first;
    const Placement<double> wanted = plain(goal.pose);
    const Quat<double> back{-wanted.orientation.v, wanted.orientation.w};
    const Vec3<double> shift = frame.point - wanted.position;
    const Vec3<double> turn = turn_error(quaternion_of(frame.axes) * back, free_turn_);
    const std::array error{shift.x, shift.y, shift.z, turn.x, turn.y, turn.z};
    std::copy(error.begin(), error.end(), &work_.residual[linkage().task_row]);
  }
}

bool Chart::linearize(const ChartGoal& goal, bool keep_coordinates) noexcept {
  place();
  aim(goal);
  factored_ = factored_ || factor(keep_coordinates);
  if (!factored_) return false;
  model_->kernels->find_basis(linkage(), plan(), work_);
  for (int j = 0; j < linkage().joints; ++j) step_[j] = work_.basis[j].lane[0];
  step_length_ = work_.peak(0);
  if (inputs().redundant) {
    for (const int row : inputs().set.rows) targets_[row] = -work_.residual[row];
    fit_spare_rows(step_.data());
    step_length_ = 0;
    for (int j = 0; j < linkage().joints; ++j) {
      step_length_ = std::max(step_length_, std::abs(step_[j]) * linkage().joint_weights[j]);
    }
  }
  return true;
}

ChartGoal Chart::here() noexcept {
  place();
  ChartGoal goal{task_pose(), JointVector(model_->drives.size())};
  for (int i = 0; i < goal.q.size(); ++i) goal.q[i] = work_.q[model_->drives[i]];
  return goal;
}

ChartGoal Chart::part_way(double fraction) noexcept {
  ChartGoal goal = here();
  if (given_ == Given::task) {
    goal.pose = displaced(goal.pose, -fraction * Vector6(&work_.residual[linkage().task_row]));
  }
  for (int i = 0; i < goal.q.size(); ++i) {
    goal.q[i] -= fraction * work_.residual[linkage().joint_row + model_->drives[i]];
  }
  return goal;
}

void Chart::take_step(double fraction) noexcept {
  std::vector<double>& q = edit_q();
  for (int j = 0; j < linkage().joints; ++j) q[j] += fraction * step_[j];
}

void Chart::polish() noexcept {
  take_step(1);
  placed_ = factored_ = true;
}

double Chart::gap(const RowSet& set) const noexcept {
  double largest = 0;
  for (const int row : set.rows) {
    largest = std::max(largest, std::abs(work_.residual[row]) * linkage().row_weights[row]);
  }
  return largest;
}

bool Chart::regular() const noexcept {
  for (int k = 0; k < plan().given + plan().free; ++k) {
    const double weight = linkage().row_weights[plan().coordinates[k]];
    if (!(work_.peak(first_coordinate_lane + k) < max_magnification * weight)) return false;
  }
  // Where two ways of moving cross, the basis stays small but cannot be trusted.
  return plan().weakest > 0.1 / max_magnification;
}

double Chart::row_times(int row, const double* joints) const noexcept {
  double sum = 0;
  for (int j = 0; j < linkage().joints; ++j) {
    sum += work_.jacobian[j * linkage().rows + row] * joints[j];
  }
  return sum;
}

void Chart::add_basis(int coordinate, double amount, double* joints) noexcept {
  const double* entry = &work_.basis_entry(0, first_coordinate_lane + coordinate);
  for (int j = 0; j < linkage().joints; ++j) joints[j] += amount * entry[j * block_lanes];
}

double Chart::project(int coordinate, const double* joints) noexcept {
  const double* entry = &work_.basis_entry(0, first_coordinate_lane + coordinate);
  double sum = 0;
  for (int j = 0; j < linkage().joints; ++j) sum += joints[j] * entry[j * block_lanes];
  return sum;
}

/// `joints` arrives meeting the targets of the plan's rows, and leaves as the least-squares fit to
/// those of all given rows. Returns the largest weighted miss.
double Chart::fit_spare_rows(double* joints) noexcept {
  const std::vector<int>& rows = inputs().set.rows;
  const int count = std::ssize(rows), given = plan().given;
  const auto miss = [&](int row) {
    return (targets_[row] - row_times(row, joints)) * linkage().row_weights[row];
  };
  if (inputs().redundant) {
    Eigen::Matrix<double, max_joints, max_joints, Eigen::DontAlign> slopes;
    JointVector shift = JointVector::Zero(given);
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < linkage().joints; ++j) {
        right_side_[j] = work_.jacobian[j * linkage().rows + rows[i]];
      }
      const double row_miss = miss(rows[i]);
      for (int k = 0; k < given; ++k) {
        slopes(i, k) = project(k, right_side_.data()) * linkage().row_weights[rows[i]];
        shift[k] += slopes(i, k) * row_miss;
      }
    }
    normal_.factor(
        given,
        [&](int a, int b) { return slopes.col(a).head(count).dot(slopes.col(b).head(count)); },
        [](int) { return 0.0; });
    normal_.solve(shift.data());
    for (int k = 0; k < given; ++k) add_basis(k, shift[k], joints);
  }
  double largest = 0;
  for (int i = 0; i < count && count > given; ++i) {
    // Without redundancy, the plan meets every row but those that cannot change.
    if (inputs().redundant) {
      largest = std::max(largest, std::abs(miss(rows[i])));
    } else if (!can_change_[rows[i]]) {
      largest = std::max(largest, std::abs(targets_[rows[i]]) * linkage().row_weights[rows[i]]);
    }
  }
  return largest;
}

/// Returns the largest weighted target.
double Chart::set_targets(const double* values) noexcept {
  double largest = 0;
  for (const int row : inputs().set.rows) {
    targets_[row] = values ? values[slots_[row]] : 0;
    largest = std::max(largest, std::abs(targets_[row]) * linkage().row_weights[row]);
  }
  return largest;
}

bool Chart::set_speeds(const double* speeds) noexcept {
  speed_ = set_targets(speeds);
  std::fill(work_.qd.begin(), work_.qd.end(), 0.0);
  for (int k = 0; k < plan().given; ++k) {
    add_basis(k, targets_[plan().coordinates[k]], work_.qd.data());
  }
  const double miss = fit_spare_rows(work_.qd.data());
  model_->kernels->move(linkage(), work_);
  return miss <= rate_tolerance * speed_ + 1e-9;
}

bool Chart::set_accelerations(const double* accelerations) noexcept {
  const double scale = set_targets(accelerations) + square(speed_);
  for (int row = 0; row < linkage().rows; ++row) right_side_[row] = -work_.drift[row];
  for (const int row : inputs().set.rows) right_side_[row] = targets_[row] -= work_.drift[row];
  model_->kernels->solve(linkage(), plan(), work_, right_side_.data(), work_.qdd.data());
  return fit_spare_rows(work_.qdd.data()) <= rate_tolerance * scale + 1e-6;
}

Pose Chart::task_pose() const noexcept {
  const NodeFrame& frame = work_.closures.back().first;
  return to_eigen({frame.point, quaternion_of(frame.axes)});
}

PoseRates Chart::task_rates() const noexcept {
  PoseRates rates{Status::ok};
  for (int entry = 0, row = linkage().task_row; entry < 6; ++entry, ++row) {
    rates.velocity[entry] = row_times(row, work_.qd.data());
    rates.acceleration[entry] = row_times(row, work_.qdd.data()) + work_.drift[row];
  }
  return rates;
}

}  // namespace strutwork
