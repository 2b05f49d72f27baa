#pragma once

#include <span>
#include <strutwork/core/types.hpp>

namespace strutwork {

/// Up to max_joints rows and columns. It never allocates.
using JointMatrix =
    Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::DontAlign, max_joints, max_joints>;

/// Shares a load among redundant drives: finds the `tau` of least norm with jacobianᵀ·tau = load
/// and each entry within its `limits`. The Jacobian has a row for each drive.
///
/// Gives `ok`, `unreachable` if the limits admit no such forces, `singular` if the columns are
/// dependent, or `no_convergence`. `tau` is set only if `ok`. It allocates nothing.
Status least_norm_forces(const JointMatrix& jacobian, const JointVector& load,
                         std::span<const Range> limits, JointVector& tau) noexcept;

}  // namespace strutwork
