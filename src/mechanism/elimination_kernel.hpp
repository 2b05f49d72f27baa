// Runs a Plan: sparse LU factors with a unit U, and solves with them.
#pragma once

#include "core/lanes.hpp"
#include "mechanism/linkage.hpp"

namespace strutwork::STRUTWORK_ISA {
namespace {

/// How many times larger or smaller than planned a pivot may become.
constexpr double pivot_slack = 8;

bool factor(const Linkage& linkage, const Plan& plan, Scratch& work) {
  double* factors = work.factors.data();
  const double* jacobian = work.jacobian.data();
  for (int e = 0; e < plan.entry_count; ++e) factors[plan.entries[e]] = jacobian[plan.entries[e]];

  const int *below = plan.below.data(), *right = plan.right.data();
  int first_below = 0, next_right = 0;
  double* inverse_pivot = work.inverse_pivots.data();
  for (const Pivot& pivot : plan.pivots) {
    const double* pivot_column = factors + pivot.joint * linkage.rows;
    const double change = pivot_column[pivot.row] * pivot.planned_inverse;
    if (!(change > 1 / pivot_slack && change < pivot_slack)) return false;
    const double inverse = *inverse_pivot++ = 1 / pivot_column[pivot.row];
    for (; next_right < pivot.right_end; ++next_right) {
      double* column = factors + right[next_right] * linkage.rows;
      const double scaled = column[pivot.row] *= inverse;
      for (int b = first_below; b < pivot.below_end; ++b) {
        column[below[b]] -= pivot_column[below[b]] * scaled;
      }
    }
    first_below = pivot.below_end;
  }
  return true;
}

/// row(i) and joint(j) are references to the right-hand side, which is used up, and the solution.
template <class T, class Row, class Joint>
STRUTWORK_INLINE void substitute(const Linkage& linkage, const Plan& plan, const Scratch& work,
                                 const Row& row, const Joint& joint) {
  const double *factors = work.factors.data(), *inverse_pivots = work.inverse_pivots.data();
  const int *below = plan.below.data(), *right = plan.right.data();
  const Pivot* pivots = plan.pivots.data();
  const int rows = linkage.rows, count = linkage.joints;
  for (int k = 0, b = 0; k < count; ++k) {
    const Pivot pivot = pivots[k];
    const double* column = factors + pivot.joint * rows;
    const T value = row(pivot.row) * inverse_pivots[k];
    joint(pivot.joint) = value;
    for (; b < pivot.below_end; ++b) row(below[b]) -= value * column[below[b]];
  }
  for (int k = count - 1; k >= 0; --k) {
    const Pivot pivot = pivots[k];
    T value = joint(pivot.joint);
    for (int r = k > 0 ? pivots[k - 1].right_end : 0; r < pivot.right_end; ++r) {
      value -= joint(right[r]) * factors[right[r] * rows + pivot.row];
    }
    joint(pivot.joint) = value;
  }
}

void solve_rows(const Linkage& linkage, const Plan& plan, const Scratch& work, double* rows,
                double* joints) {
  substitute<double>(
      linkage, plan, work, [&](int i) STRUTWORK_LAMBDA -> double& { return rows[i]; },
      [&](int j) STRUTWORK_LAMBDA -> double& { return joints[j]; });
}

/// One basis vector to a lane, so that they all cost about as much as one.
void find_basis(const Linkage& linkage, const Plan& plan, Scratch& work) {
  const int lanes = first_coordinate_lane + plan.given + plan.free;
  for (int first = 0; first < lanes; first += width<Lanes>) {
    const int block = first / block_lanes;
    const auto in = [&](Block& all) STRUTWORK_LAMBDA -> Lanes& {
      return reinterpret_cast<Lanes&>(all.lane[first % block_lanes]);
    };
    Block *rows = work.basis_rows.data(), *joints = &work.basis[block * linkage.joints];
    const Lanes index =
        from_lanes<Lanes>([&](int k) STRUTWORK_LAMBDA { return static_cast<double>(first + k); });
    for (const Pivot& pivot : plan.pivots) {
      in(rows[pivot.row]) = select(index == Lanes(0), Lanes(-work.residual[pivot.row]),
                                   select(index == Lanes(pivot.lane), Lanes(1), Lanes(0)));
    }
    substitute<Lanes>(
        linkage, plan, work, [&](int i) STRUTWORK_LAMBDA -> Lanes& { return in(rows[i]); },
        [&](int j) STRUTWORK_LAMBDA -> Lanes& { return in(joints[j]); });
    Lanes peak(0);
    for (int j = 0; j < linkage.joints; ++j) {
      peak = max(peak, abs(in(joints[j])) * linkage.joint_weights[j]);
    }
    in(work.peaks[block]) = peak;
  }
}

}  // namespace
}  // namespace strutwork::STRUTWORK_ISA
