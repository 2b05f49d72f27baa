#pragma once

#include <strutwork/arm/arm.hpp>

#include "core/ldlt.hpp"

namespace strutwork {

/// The damped pseudo-inverse J⁺ = Jᵀ·(J·Jᵀ + damping)⁻¹ of a Jacobian, which must outlive it.
class LeastSquares {
 public:
  LeastSquares(const ArmJacobian& jacobian, double damping) noexcept : jacobian_(jacobian) {
    const Matrix6 normal = times_transposed(jacobian);
    STRUTWORK_UNROLL
    for (int i = 0; i < 6; ++i) {
      STRUTWORK_UNROLL
      for (int j = 0; j <= i; ++j) factors_.a[i][j] = normal(i, j) + (i == j ? damping : 0);
    }
    factors_.factor();
  }

  /// J⁺·motion.
  JointVector solve(const Vector6& motion) const noexcept {
    return jacobian_.transpose().lazyProduct(divided(motion));
  }

  /// A matrix with the eigenvalues of other·J⁺.
  Matrix6 ratio(const ArmJacobian& other) const noexcept {
    Matrix6 result = times_transposed(other);
    for (int i = 0; i < 6; ++i) result.col(i) = divided(result.col(i));
    return result;
  }

  /// How many singular values are well above the root of the damping.
  int rank() const noexcept { return static_cast<int>(nearbyint(ratio(jacobian_).trace())); }

 private:
  /// J·otherᵀ. Its columns lie in J's range, so a small damping does not magnify them.
  Matrix6 times_transposed(const ArmJacobian& other) const noexcept {
    Matrix6 product = Matrix6::Zero();
    for (int j = 0; j < other.cols(); ++j) {
      product += jacobian_.col(j).lazyProduct(other.col(j).transpose());
    }
    return product;
  }

  Vector6 divided(const Vector6& b) const noexcept {
    double x[6]{b[0], b[1], b[2], b[3], b[4], b[5]};
    factors_.solve(x);
    return Vector6(x);
  }

  const ArmJacobian& jacobian_;
  Ldlt<6, double> factors_;
};

}  // namespace strutwork
