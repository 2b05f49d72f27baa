// Whether a cell is free of singularities. With J the legs' lines at its centre and G = JᵀJ, the
// lines J + Δ have full rank as long as the trace of Δ·G⁻¹·Δᵀ is below 1.
#include "analysis/products.hpp"
#include "analysis/workspace/cell.hpp"
#include "core/plain.hpp"
#include "platform/free_inverse.hpp"

namespace strutwork {

Vector6 CellBounds::line_entries(const Vec3<double>& force, const Vec3<double>& moment) const {
  const Vec3<double> m = moment * (1 / model_.metric[5]);
  return Vector6(force.x, force.y, force.z, m.x, m.y, m.z).cwiseProduct(model_.mask);
}

LegLines CellBounds::lines() const noexcept {
  LegLines result;
  for (int i = 0; i < model_.geometry.leg_count; ++i) {
    const Vec3<double> line = legs_[i].joint - legs_[i].sphere.anchor;
    const Vec3<double> unit = line * (1 / sqrt(squared_norm(line)));
    const Vector6 row = line_entries(unit, cross(rotation_ * model_.geometry.legs[i].joint, unit));
    std::copy_n(row.data(), 6, result.rows[i]);
  }
  return result;
}

bool CellBounds::is_regular() const noexcept {
  const int n = model_.geometry.leg_count, count = cell_.count;
  const LegLines centre = lines();
  Matrix6 gram = Matrix6::Zero();
  for (int i = 0; i < n; ++i) add_outer(gram, Vector6(centre.rows[i]), 1);
  const Matrix6 inverse = free_inverse(gram, model_.mask);
  const double conditioning = model_.mask.sum() / sqrt(gram.trace() * inverse.trace());
  if (!(conditioning > singular_conditioning)) return false;
  const double per_force = sqrt(inverse(0, 0) + inverse(1, 1) + inverse(2, 2));
  const double per_moment = sqrt(inverse(3, 3) + inverse(4, 4) + inverse(5, 5)) / model_.metric[5];

  // Δ is linear in the cell's motions, apart from the anchors' travel and second-order terms.
  double linear[6][6] = {};
  double rest_squared = 0;
  for (int i = 0; i < n; ++i) {
    const LegBounds& leg = legs_[i];
    const Vec3<double> arm = rotation_ * model_.geometry.legs[i].joint;
    const Vec3<double> line = leg.joint - leg.sphere.anchor;
    const double length = sqrt(squared_norm(line)),
                 radius = sqrt(squared_norm(model_.geometry.legs[i].joint));
    Vector6 change[6];
    for (int k = 0; k < count; ++k) {
      const Vec3<double> swing = cross(plain(cell_.spans.col(k).tail<3>()), arm);
      change[k] =
          line_entries(leg.spans[k], cross(arm, leg.spans[k]) + cross(swing, line)) * (1 / length);
      const Vector6 weighted = times(inverse, change[k]);
      for (int j = 0; j <= k; ++j) linear[j][k] += weighted.dot(change[j]);
    }

    double stray = leg.bend, rest = 0;
    if (leg.anchor_radius > 0) {
      const Vector6 slide =
          line_entries(leg.sphere.anchor_slope, cross(arm, leg.sphere.anchor_slope));
      rest = leg.g_radius * sqrt(slide.dot(times(inverse, slide)));
      stray += square(leg.g_radius) / 2 * sqrt(squared_norm(leg.sphere.anchor_curvature));
    }
    const double moment =
        radius * (stray + turn_ * (turn_ / 2 * length + leg.joint_radius + leg.anchor_radius));
    rest_squared += square((rest + stray * per_force + moment * per_moment) / length);
  }
  double linear_squared = 0;
  for (int k = 0; k < count; ++k) {
    for (int j = 0; j <= k; ++j) linear_squared += (j < k ? 2 : 1) * abs(linear[j][k]);
  }
  return sqrt(linear_squared) + sqrt(rest_squared) < 0.99;  // Room for rounding error.
}

}  // namespace strutwork
