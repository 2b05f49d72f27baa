// Complex arithmetic and a linear solve, with one problem in each lane.
#pragma once

#include "core/lanes.hpp"
#include "platform/all_poses/paths.hpp"

namespace strutwork::STRUTWORK_ISA {

using ComplexLanes = homotopy::Complex<Lanes>;

STRUTWORK_INLINE ComplexLanes complex_zero() { return {Lanes(0.0), Lanes(0.0)}; }
STRUTWORK_INLINE ComplexLanes conjugate(const ComplexLanes& a) { return {a.re, -a.im}; }
STRUTWORK_INLINE ComplexLanes negated(const ComplexLanes& a) { return {-a.re, -a.im}; }
STRUTWORK_INLINE Lanes squared_modulus(const ComplexLanes& a) { return a.re * a.re + a.im * a.im; }
STRUTWORK_INLINE ComplexLanes scaled(const ComplexLanes& a, const Lanes& scale) {
  return {a.re * scale, a.im * scale};
}
STRUTWORK_INLINE ComplexLanes reciprocal(const ComplexLanes& a) {
  return scaled(conjugate(a), 1.0 / squared_modulus(a));
}
STRUTWORK_INLINE ComplexLanes product(const ComplexLanes& a, const ComplexLanes& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// sum += a·b, where `a` may be the same in every lane.
template <class T>
STRUTWORK_INLINE void add_product(ComplexLanes& sum, const homotopy::Complex<T>& a,
                                  const ComplexLanes& b) {
  sum = {sum.re + b.re * a.re - b.im * a.im, sum.im + b.im * a.re + b.re * a.im};
}
STRUTWORK_INLINE void subtract_product(ComplexLanes& sum, const ComplexLanes& a,
                                       const ComplexLanes& b) {
  sum = {sum.re - a.re * b.re + a.im * b.im, sum.im - a.re * b.im - a.im * b.re};
}

STRUTWORK_INLINE ComplexLanes choose(const Mask<Lanes>& mask, const ComplexLanes& yes,
                                     const ComplexLanes& no) {
  return {select(mask, yes.re, no.re), select(mask, yes.im, no.im)};
}
STRUTWORK_INLINE void swap_where(const Mask<Lanes>& mask, ComplexLanes& a, ComplexLanes& b) {
  const ComplexLanes old_a = a;
  a = choose(mask, b, a);
  b = choose(mask, old_a, b);
}

/// Gaussian elimination with partial pivoting, in which each lane picks its own pivots.
template <int N>
struct ComplexLu {
  ComplexLanes a[N][N];  ///< Fill it, then call factor(). The diagonal ends as 1 / pivot.
  Mask<Lanes> swapped[N][N];

  void factor() {
    for (int k = 0; k < N; ++k) {
      Lanes largest = squared_modulus(a[k][k]);
      for (int i = k + 1; i < N; ++i) {
        const Lanes size = squared_modulus(a[i][k]);
        swapped[k][i] = size > largest;
        largest = max(size, largest);
      }
      swap_rows(k, k);
      a[k][k] = reciprocal(a[k][k]);
      for (int i = k + 1; i < N; ++i) a[i][k] = product(a[i][k], a[k][k]);
      for (int j = k + 1; j < N; ++j) {
        swap_rows(k, j);
        const ComplexLanes top = a[k][j];
        for (int i = k + 1; i < N; ++i) subtract_product(a[i][j], a[i][k], top);
      }
    }
  }

  /// Replaces the right-hand side `x` with the solution.
  void solve(ComplexLanes (&x)[N]) const {
    STRUTWORK_UNROLL
    for (int k = 0; k < N; ++k) {
      STRUTWORK_UNROLL
      for (int i = k + 1; i < N; ++i) swap_where(swapped[k][i], x[k], x[i]);
      STRUTWORK_UNROLL
      for (int i = k + 1; i < N; ++i) subtract_product(x[i], a[i][k], x[k]);
    }
    STRUTWORK_UNROLL
    for (int k = N - 1; k >= 0; --k) {
      x[k] = product(x[k], a[k][k]);
      STRUTWORK_UNROLL
      for (int i = 0; i < k; ++i) subtract_product(x[i], a[i][k], x[k]);
    }
  }

  Lanes smallest_pivot() const {
    Lanes largest(0.0);
    for (int k = 0; k < N; ++k) largest = max(largest, squared_modulus(a[k][k]));
    return 1.0 / sqrt(largest);
  }

 private:
  STRUTWORK_INLINE void swap_rows(int k, int column) {
    ComplexLanes top = a[k][column];
    for (int i = k + 1; i < N; ++i) swap_where(swapped[k][i], top, a[i][column]);
    a[k][column] = top;
  }
};

}  // namespace strutwork::STRUTWORK_ISA
