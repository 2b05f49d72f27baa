#include "analysis/workspace/cell.hpp"

#include <algorithm>

#include "analysis/coordinates.hpp"
#include "core/plain.hpp"

namespace strutwork {
namespace {

double length_of(const Vec3<double>& a) { return sqrt(squared_norm(a)); }

bool is_rotary_leg(const LegGeometry& leg) {
  return visit_leg(leg, [](auto type) { return type.rotary; });
}

/// An interval of a leg's geometric value.
struct ValueBounds {
  double middle, radius;  ///< NaN if the leg reaches nowhere.
  bool always_reaches;
};

/// The geometric values that put the anchor within `spread` of the right distance from `point`.
template <class Type>
ValueBounds value_bounds(Type type, const LegGeometry& leg, const Vec3<double>& point,
                         double spread) {
  if (spread == 0 || leg.rod == 0) return {type.reach(leg, point), spread, true};
  // As a rod grows, its anchor backs away from the point. The two branches meet at the dead points,
  // so an interval that passes one goes on along the other branch.
  const auto reach = [&](double rod, double branch) {
    LegGeometry changed = leg;
    changed.rod = rod;
    changed.branch *= branch;
    return rod > 0 ? type.reach(changed, point) : not_a_number;
  };
  const double shortest = leg.rod - spread, longest = leg.rod + spread;
  double near = reach(shortest, 1), far = reach(longest, 1);
  const bool always_reaches = !std::isnan(near + far);
  if (std::isnan(near) && std::isnan(far)) {  // Every anchor is within the spread, or none is.
    const double distance = length_of(point - type.sphere(leg, 0.0).anchor);
    return {abs(distance - leg.rod) <= spread ? 0 : not_a_number, pi, false};
  }
  if (std::isnan(near)) near = reach(longest, -1);
  if (std::isnan(far)) far = reach(shortest, -1);
  double width = (near - far) * leg.branch;
  if (Type::rotary && width < -1e-9) width += 2 * pi;
  return {near - leg.branch * width / 2, abs(width) / 2, always_reaches};
}

/// The most that the joint's distance from any of the leg's anchors changes within the cell.
double distance_spread(const LegBounds& leg, int span_count) {
  const Vec3<double> line = leg.joint - leg.sphere.anchor;
  const double length = length_of(line), nearest = length - leg.anchor_radius;
  if (!(nearest > 0)) return leg.joint_radius;
  double along = 0;
  for (int k = 0; k < span_count; ++k) along += abs(dot(line, leg.spans[k]));
  const double aside = leg.joint_radius * (leg.anchor_radius + leg.joint_radius / 2) / nearest;
  return min(along / length + leg.bend + aside, leg.joint_radius);
}

double angle_between(const Vec3<double>& a, const Vec3<double>& b) {
  return atan2(length_of(cross(a, b)), dot(a, b));
}

/// The distance between the segments a + s·u and b + t·v, for s and t in [0, 1].
double segment_distance(const Vec3<double>& a, const Vec3<double>& u, const Vec3<double>& b,
                        const Vec3<double>& v) {
  const Vec3<double> gap = a - b;
  const double uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), skew = uu * vv - uv * uv;
  const auto unit = [](double x) { return std::clamp(x, 0.0, 1.0); };
  double s = skew > 1e-14 * uu * vv ? unit((uv * dot(v, gap) - vv * dot(u, gap)) / skew) : 0;
  const double t = unit((uv * s + dot(v, gap)) / vv);
  s = unit((uv * t - dot(u, gap)) / uu);
  return length_of(gap + u * s - v * t);
}

}  // namespace

Cell box_cell(const EulerOrder& euler, const Vector6& centre, const Vector6& half_widths,
              const Quaternion& reference) {
  Cell cell{PoseBox{.euler = euler}.pose(centre)};
  cell.centre.orientation *= reference;
  const Matrix6 twists = coordinate_twists(euler, centre);
  for (int k = 0; k < 6; ++k) {
    if (half_widths[k] > 0) cell.spans.col(cell.count++) = twists.col(k) * half_widths[k];
  }
  return cell;
}

Cell path_cell(const Pose& start, const Vector6& direction, double from, double to) {
  Cell cell{displaced(start, direction * ((from + to) / 2)), 1};
  cell.spans.col(0) = direction * ((to - from) / 2);
  return cell;
}

Vec3<double> carried_by_anchor(const LegGeometry& leg, double g, const Vec3<double>& vector) {
  if (!is_rotary_leg(leg)) return vector;
  return plain(from_rotation_vector(to_eigen(leg.axis * g)) * to_eigen(vector));
}

CellBounds::CellBounds(const WorkspaceModel& model, const Cell& cell) noexcept
    : model_(model), cell_(cell), rotation_(rotation_matrix(plain(cell.centre).orientation)) {
  for (int k = 0; k < cell.count; ++k) turn_ += cell.spans.col(k).tail<3>().norm();
  const Vec3<double> pivot = plain(cell.centre.position) + model.geometry.pivot;
  const int n = model.geometry.leg_count;
  for (int i = 0; i < n && !obstacle_; ++i) bound_leg(i, pivot);
  for (int i = 0; i < n && !obstacle_; ++i) check_cones(i);
  for (const LegPair& pair : model.pairs) {
    if (!obstacle_) check_clearance(pair);
  }
}

void CellBounds::check(double margin, double spread, const Obstacle& limit) {
  if (margin >= spread) return;
  clear_ = false;
  if (margin < -spread && !obstacle_) obstacle_ = limit;
}

void CellBounds::bound_leg(int index, const Vec3<double>& pivot) {
  const LegGeometry& leg = model_.geometry.legs[index];
  LegBounds& bounds = legs_[index];
  const Vec3<double> arm =
      rotation_ * (leg.joint + model_.geometry.centroid - model_.geometry.pivot);
  bounds.joint = pivot + arm;
  double farthest_squared = 0;
  for (int k = 0; k < cell_.count; ++k) {
    const auto span = cell_.spans.col(k);
    bounds.spans[k] = plain(span.head<3>()) + cross(plain(span.tail<3>()), arm);
    farthest_squared += squared_norm(bounds.spans[k]);
    for (int j = 0; j < k; ++j) farthest_squared += 2 * abs(dot(bounds.spans[j], bounds.spans[k]));
  }
  bounds.bend = turn_ > 0 ? square(turn_) / 2 * length_of(arm) : 0;
  bounds.joint_radius = sqrt(farthest_squared) + bounds.bend;

  const auto narrow = [&](double spread) {
    return visit_leg(leg, [&](auto type) {
      const ValueBounds value = value_bounds(type, leg, bounds.joint, spread);
      bounds.g = value.middle;
      bounds.g_radius = value.radius;
      bounds.sphere = type.sphere(leg, value.middle);
      bounds.anchor_radius = value.radius * length_of(bounds.sphere.anchor_slope);
      return value.always_reaches;
    });
  };
  bool always_reaches = narrow(bounds.joint_radius);
  if (cell_.count > 0) always_reaches = narrow(distance_spread(bounds, cell_.count));
  clear_ = clear_ && always_reaches;
  if (std::isnan(bounds.g)) return check(-1, 0, {Limit::reach, index});

  const Range& stroke = model_.strokes[index];
  double q = joint_value(leg, bounds.g);
  if (is_rotary_leg(leg)) {
    if (stroke.upper == infinity) return;
    q = nearest_turn(q, (stroke.lower + stroke.upper) / 2);
  }
  check(q - stroke.lower, bounds.g_radius, {Limit::lower_stroke, index});
  check(stroke.upper - q, bounds.g_radius, {Limit::upper_stroke, index});
}

void CellBounds::check_cones(int index) {
  const ConeLimit &base = model_.base_cones[index], &top = model_.platform_cones[index];
  if (base.angle == infinity && top.angle == infinity) return;
  const LegGeometry& leg = model_.geometry.legs[index];
  const LegBounds& bounds = legs_[index];
  const Vec3<double> line = bounds.joint - bounds.sphere.anchor;
  const double sine = (bounds.joint_radius + bounds.anchor_radius) / length_of(line);
  const double swing = sine < 1 ? std::asin(sine) : pi;
  check(base.angle - angle_between(line, carried_by_anchor(leg, bounds.g, base.axis)),
        swing + (is_rotary_leg(leg) ? bounds.g_radius : 0), {Limit::base_cone, index});
  check(top.angle - angle_between(-line, rotation_ * top.axis), swing + turn_,
        {Limit::platform_cone, index});
}

void CellBounds::check_clearance(const LegPair& pair) {
  const LegBounds &a = legs_[pair.first], &b = legs_[pair.second];
  const double distance = segment_distance(a.sphere.anchor, a.joint - a.sphere.anchor,
                                           b.sphere.anchor, b.joint - b.sphere.anchor);
  check(distance - pair.clearance,
        max(a.joint_radius, a.anchor_radius) + max(b.joint_radius, b.anchor_radius),
        {Limit::clearance, pair.first, pair.second});
}

}  // namespace strutwork
