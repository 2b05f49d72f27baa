#include "mechanism/planner.hpp"

#include <algorithm>
#include <climits>

namespace strutwork {
namespace {

/// Pivots under this count as 0 when a rank is found. It is well above what a rounded model leaves
/// in its redundant rows.
constexpr double clear_pivot = 2e-4;
/// Pivots under this are no use even when the rank is known.
constexpr double usable_pivot = 1e-9;
/// A pivot that is chosen for sparsity must be this share of the largest entry in its row.
constexpr double pivot_threshold = 0.3;

}  // namespace

Planner::Planner(const Linkage& linkage)
    : linkage_(&linkage),
      values_(linkage.pattern.size()),
      filled_(linkage.pattern.size()),
      row_open_(linkage.rows),
      joint_open_(linkage.joints),
      chosen_(linkage.rows),
      joint_fill_(linkage.joints) {}

Plan Planner::blank_plan() const {
  const int joints = linkage_->joints;
  Plan plan;
  plan.pivots.resize(joints);
  plan.below = plan.right = std::vector<int>(joints * joints / 2);
  plan.entries.resize(joints * joints);
  plan.coordinates.resize(joints);
  return plan;
}

void Planner::load(const std::vector<double>& jacobian) noexcept {
  const Linkage& linkage = *linkage_;
  for (int j = 0; j < linkage.joints; ++j) {
    const double scale = 1 / linkage.joint_weights[j];
    for (int row = 0, at = j * linkage.rows; row < linkage.rows; ++row, ++at) {
      filled(row, j) = linkage.pattern[at];
      value(row, j) = linkage.pattern[at] ? jacobian[at] * linkage.row_weights[row] * scale : 0;
    }
  }
  std::fill(row_open_.begin(), row_open_.end(), true);
  std::fill(joint_open_.begin(), joint_open_.end(), true);
  weakest_ = 1;
}

void Planner::eliminate(Place pivot) noexcept {
  row_open_[pivot.row] = joint_open_[pivot.joint] = false;
  for (int row = 0; row < linkage_->rows; ++row) {
    if (!row_open_[row] || !filled(row, pivot.joint)) continue;
    const double multiplier = value(row, pivot.joint) / value(pivot.row, pivot.joint);
    for (int j = 0; j < linkage_->joints; ++j) {
      if (!filled(pivot.row, j)) continue;
      value(row, j) -= multiplier * value(pivot.row, j);
      filled(row, j) = true;
    }
    value(row, pivot.joint) = 0;
    filled(row, pivot.joint) = false;
  }
}

/// Full pivoting among `rows`.
int Planner::choose(std::span<const int> rows, int most, double least) noexcept {
  for (int count = 0; count < most; ++count) {
    Place best;
    double largest = least;
    for (const int row : rows) {
      for (int j = 0; j < linkage_->joints && row_open_[row]; ++j) {
        if (std::abs(value(row, j)) > largest) {
          largest = std::abs(value(row, j));
          best = {row, j};
        }
      }
    }
    if (best.row < 0) return count;
    weakest_ = std::min(weakest_, largest);
    eliminate(best);
  }
  return most;
}

int Planner::rank(std::span<const int> rows) noexcept {
  return choose(rows, linkage_->joints, clear_pivot);
}

/// Markowitz's rule: of the entries that are large enough, the one that causes the least work.
Planner::Place Planner::sparsest_pivot() noexcept {
  const int joints = linkage_->joints;
  std::fill(joint_fill_.begin(), joint_fill_.end(), 0);
  for (int row = 0; row < linkage_->rows; ++row) {
    for (int j = 0; j < joints && row_open_[row]; ++j) joint_fill_[j] += filled(row, j);
  }
  Place best;
  int least_work = INT_MAX;
  double best_size = 0;
  for (int row = 0; row < linkage_->rows; ++row) {
    if (!row_open_[row]) continue;
    int row_fill = 0;
    double largest = 0;
    for (int j = 0; j < joints; ++j) {
      row_fill += filled(row, j);
      largest = std::max(largest, std::abs(value(row, j)));
    }
    for (int j = 0; j < joints; ++j) {
      const double size = std::abs(value(row, j));
      if (size == 0 || (size < pivot_threshold * largest && joint_fill_[j] > 1)) continue;
      const int work = (row_fill - 1) * (joint_fill_[j] - 1);
      if (work < least_work || (work == least_work && size > best_size)) {
        best = {row, j};
        least_work = work;
        best_size = size;
      }
    }
  }
  return best;
}

/// Eliminates the open rows, and records each step.
bool Planner::order(Plan& plan) noexcept {
  const Linkage& linkage = *linkage_;
  const auto coordinates = std::span(plan.coordinates).first(plan.given + plan.free);
  int below = 0, right = 0;
  plan.entry_count = 0;
  for (Pivot& pivot : plan.pivots) {
    const Place at = sparsest_pivot();
    if (at.row < 0) return false;
    for (int row = 0; row < linkage.rows; ++row) {
      if (!row_open_[row] || !filled(row, at.joint)) continue;
      plan.entries[plan.entry_count++] = at.joint * linkage.rows + row;
      if (row != at.row) plan.below[below++] = row;
    }
    for (int j = 0; j < linkage.joints; ++j) {
      if (j == at.joint || !filled(at.row, j)) continue;
      plan.entries[plan.entry_count++] = j * linkage.rows + at.row;
      plan.right[right++] = j;
    }
    const int k = std::find(coordinates.begin(), coordinates.end(), at.row) - coordinates.begin();
    const int lane = k < std::ssize(coordinates) ? first_coordinate_lane + k : -1;
    const double weight = linkage.row_weights[at.row] / linkage.joint_weights[at.joint];
    pivot = {at.row, at.joint, lane, below, right, weight / value(at.row, at.joint)};
    eliminate(at);
  }
  return true;
}

void Planner::plan(const std::vector<double>& jacobian, const RowSet& closing, const RowSet& given,
                   Plan& plan) noexcept {
  plan.valid = false;
  load(jacobian);
  for (const RowSet* set : {&closing, &given}) {
    if (choose(set->rows, set->rank, usable_pivot) < set->rank) return;
  }
  plan.weakest = weakest_;

  std::transform(row_open_.begin(), row_open_.end(), chosen_.begin(), std::logical_not());
  plan.given = plan.free = 0;
  for (const int row : given.rows) {
    if (chosen_[row]) plan.coordinates[plan.given++] = row;
  }
  for (int j = 0; j < linkage_->joints; ++j) {
    if (!joint_open_[j]) continue;
    plan.coordinates[plan.given + plan.free++] = linkage_->joint_row + j;
    chosen_[linkage_->joint_row + j] = true;
  }

  load(jacobian);
  row_open_ = chosen_;
  plan.valid = order(plan);
}

}  // namespace strutwork
