#pragma once

#include "core/scalar.hpp"

namespace strutwork {

/// An unrolled LDLᵀ solve of a small symmetric positive definite system, for any number type.
/// Fill the lower triangle of `a`, then call factor().
template <int N, class T>
struct Ldlt {
  T a[N][N];           ///< After factor(), L below the diagonal and D on it.
  T inverse_pivot[N];  ///< 1 / D.

  STRUTWORK_INLINE void clear() {
    STRUTWORK_UNROLL
    for (int i = 0; i < N; ++i) {
      STRUTWORK_UNROLL
      for (int j = 0; j <= i; ++j) a[i][j] = T(0);
    }
  }

  /// Adds u·vᵀ, which must be symmetric.
  STRUTWORK_INLINE void add_outer(const T (&u)[N], const T (&v)[N]) {
    STRUTWORK_UNROLL
    for (int i = 0; i < N; ++i) {
      STRUTWORK_UNROLL
      for (int j = 0; j <= i; ++j) a[i][j] += u[i] * v[j];
    }
  }

  STRUTWORK_INLINE void factor() {
    STRUTWORK_UNROLL
    for (int k = 0; k < N; ++k) {
      // Scalar code waits on its divisions, so it starts each odd one with the one before.
      constexpr bool pairs = std::is_same_v<T, double>;
      if (!pairs || k % 2 == 0) inverse_pivot[k] = T(1) / a[k][k];
      if (pairs && k % 2 == 0 && k + 1 < N) {
        inverse_pivot[k + 1] = a[k][k] / (a[k][k] * a[k + 1][k + 1] - square(a[k + 1][k]));
      }
      STRUTWORK_UNROLL
      for (int i = N - 1; i > k; --i) {
        const T multiplier = a[i][k] * inverse_pivot[k];
        STRUTWORK_UNROLL
        for (int j = k + 1; j <= i; ++j) a[i][j] -= multiplier * a[j][k];
        a[i][k] = multiplier;
      }
    }
  }

  /// Whether the factored matrix was positive definite.
  STRUTWORK_INLINE Mask<T> is_positive() const {
    Mask<T> positive = a[0][0] > T(0);
    STRUTWORK_UNROLL
    for (int k = 1; k < N; ++k) positive = positive && a[k][k] > T(0);
    return positive;
  }

  /// The inverse's entry (k, k).
  STRUTWORK_INLINE T inverse_diagonal(int k) const {
    T column[N], entry = inverse_pivot[k];  // Of L's inverse, negated.
    STRUTWORK_UNROLL
    for (int i = k + 1; i < N; ++i) {
      column[i] = a[i][k];
      STRUTWORK_UNROLL
      for (int j = k + 1; j < i; ++j) column[i] -= a[i][j] * column[j];
      entry += square(column[i]) * inverse_pivot[i];
    }
    return entry;
  }

  /// Replaces the right-hand side `x` with the solution.
  STRUTWORK_INLINE void solve(T (&x)[N]) const {
    STRUTWORK_UNROLL
    for (int i = 1; i < N; ++i) {
      STRUTWORK_UNROLL
      for (int j = 0; j < i; ++j) x[i] -= a[i][j] * x[j];
    }
    STRUTWORK_UNROLL
    for (int i = N - 1; i >= 0; --i) {
      x[i] *= inverse_pivot[i];
      STRUTWORK_UNROLL
      for (int j = N - 1; j > i; --j) x[i] -= a[j][i] * x[j];
    }
  }
};

}  // namespace strutwork
