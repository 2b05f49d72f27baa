// Newton's method on the 12 elements of the transform, after Liu, Cao, Wang, Wang, Xu and Lu.
//
// The equations are the legs' squared lengths and the six of RᵀR = I, all quadratic. The steps that
// satisfy the linearised constraints are exactly dR = R⁻ᵀ·((I − RᵀR)/2 + [ω]×), so only the lengths
// are left for the QR solve, and noise in redundant legs never bends the rotation.
#pragma once

#include "platform/fk/sphere_fit.hpp"

namespace strutwork::STRUTWORK_ISA {

/// Least squares by QR (modified Gram–Schmidt). The last column is the right-hand side.
template <int N>
void solve_by_qr(double (&system)[max_joints][N + 1], int rows, double (&x)[N]) {
  double upper[N][N + 1] = {};
  STRUTWORK_UNROLL
  for (int k = 0; k < N; ++k) {
    for (int i = 0; i < rows; ++i) {
      for (int j = k; j <= N; ++j) upper[k][j] += system[i][k] * system[i][j];
    }
    const double scale = 1 / upper[k][k];
    for (int j = k + 1; j <= N; ++j) upper[k][j] *= scale;
    for (int i = 0; i < rows; ++i) {
      for (int j = k + 1; j <= N; ++j) system[i][j] -= system[i][k] * upper[k][j];
    }
  }
  for (int k = N - 1; k >= 0; --k) {
    x[k] = upper[k][N];
    for (int j = k + 1; j < N; ++j) x[k] -= upper[k][j] * x[j];
  }
}

/// Iterates from fit.at and leaves the answer there. Returns false if the steps do not shrink, or
/// if the determinant of R does not stay positive.
template <class Motion>
bool settle_elements(SphereFit<Motion, double>& fit) {
  constexpr int N = Motion::freedoms, most_steps = 20;
  const PlatformGeometry& platform = fit.platform;
  Vec3<double> t = fit.at.position;
  Mat3<double> r = rotation_matrix(fit.at.orientation);
  double last_stride = infinity;
  for (int step = 0; step < most_steps; ++step) {
    const double determinant = dot(r.x, cross(r.y, r.z));
    if (!(determinant > 0)) return false;
    const Mat3<double> dual{cross(r.y, r.z) * (1 / determinant),
                            cross(r.z, r.x) * (1 / determinant),
                            cross(r.x, r.y) * (1 / determinant)};  // R⁻ᵀ.
    const Mat3<double> restored{(r.x + dual.x) * 0.5, (r.y + dual.y) * 0.5, (r.z + dual.z) * 0.5};

    double system[max_joints][N + 1];
    for (int i = 0; i < platform.leg_count; ++i) {
      const auto& leg = fit.legs[i];
      const Vec3<double>& joint = platform.legs[i].joint;
      const Vec3<double> arm = r * joint, line = t + arm - leg.anchor;
      const Vec3<double> direction = line * leg.weight;
      double row[N];
      Motion::pack(direction, cross(joint, transposed_times(dual, direction)), row);
      for (int k = 0; k < N; ++k) system[i][k] = row[k];
      system[i][N] = (square(leg.radius) - squared_norm(line)) * leg.weight / 2 -
                     dot(direction, restored * joint - arm);
    }
    double x[N];
    solve_by_qr<N>(system, platform.leg_count, x);

    const Vec3<double> shift = Motion::linear(x), w = Motion::angular(x);
    const Mat3<double> next{restored.x + dual.y * w.z - dual.z * w.y,
                            restored.y + dual.z * w.x - dual.x * w.z,
                            restored.z + dual.x * w.y - dual.y * w.x};
    const double turn_squared =
        (squared_norm(next.x - r.x) + squared_norm(next.y - r.y) + squared_norm(next.z - r.z)) / 2;
    const double stride = squared_norm(shift) + turn_squared * square(platform.radius);
    t = t + shift;
    r = next;
    ++fit.iterations;
    if (stride < square(1e-8 * platform.radius)) {
      const Quat<double> found = quaternion_of(r);
      const double side = dot(found, fit.at.orientation) < 0 ? -1 : 1;
      fit.at = {t, {found.v * side, found.w * side}};
      return true;
    }
    if (!(stride < last_stride)) return false;
    last_stride = stride;
  }
  return false;
}

}  // namespace strutwork::STRUTWORK_ISA
