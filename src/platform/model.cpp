#include "platform/model.hpp"

#include <algorithm>
#include <strutwork/core/error.hpp>

#include "core/plain.hpp"
#include "core/random.hpp"
#include "platform/readings.hpp"
#include "platform/validate.hpp"

namespace strutwork {
namespace {

void describe(const Strut& /*strut*/, LegGeometry& /*leg*/) {}

void describe(const Crank& crank, LegGeometry& leg) {
  const Vector3 along = crank.axis * crank.axis.dot(crank.arm), radial = crank.arm - along;
  leg.base = leg.base + plain(along);
  leg.axis = plain(crank.axis);
  leg.arm = plain(radial);
  leg.quarter = cross(leg.axis, leg.arm);
  leg.rod = crank.rod;
  leg.branch = crank.branch;
  leg.lever = radial.norm();
}

void describe(const Slider& slider, LegGeometry& leg) {
  leg.axis = plain(slider.axis);
  leg.rod = slider.rod;
  leg.branch = slider.branch;
}

/// Everything that does not depend on the robot's size or on home.
void lay_out(const PlatformSpec& spec, PlatformGeometry& geometry) {
  geometry.leg_count = static_cast<int>(spec.legs.size());
  geometry.turns_about_z = spec.motion != Motion::translation;
  geometry.tilts = spec.motion == Motion::spatial;
  geometry.pivot = plain(spec.pivot);
  Vector3 centroid = Vector3::Zero();
  for (const Leg& leg : spec.legs) centroid += leg.platform / geometry.leg_count;
  geometry.centroid = plain(centroid);

  double spread = 0;
  geometry.flat = true;
  for (int i = 0; i < geometry.leg_count; ++i) {
    const Leg& leg = spec.legs[i];
    LegGeometry& result = geometry.legs[i];
    result.kind = static_cast<LegKind>(leg.type.index());
    result.base = plain(leg.base);
    result.joint = plain(leg.platform - centroid);
    result.sign = leg.sign;
    result.branch = result.lever = 1;
    std::visit([&](const auto& type) { describe(type, result); }, leg.type);
    geometry.flat &= leg.platform.z() == spec.legs[0].platform.z();
    geometry.anchors_move |= result.kind != LegKind::strut;
    spread += squared_norm(result.joint) / geometry.leg_count;
  }
  geometry.radius = sqrt(spread);
}

void measure_size(const PlatformSpec& spec, PlatformGeometry& geometry) {
  double size = 0, extent = 0;
  for (int i = 0; i < geometry.leg_count; ++i) {
    const Leg& leg = spec.legs[i];
    size = std::max(size, geometry.legs[i].rod);
    if (spec.home && geometry.legs[i].kind == LegKind::strut) {
      size = std::max(size, (platform_point(spec, *spec.home, leg.platform) - leg.base).norm());
    }
    for (const Leg& other : spec.legs) {
      size =
          std::max({size, (leg.base - other.base).norm(), (leg.platform - other.platform).norm()});
    }
    extent = std::max(extent, leg.base.norm());
  }
  if (size == 0) throw Error("the design is singular everywhere: all its joints coincide");
  geometry.size = size;
  geometry.tolerance = rounding_errors * std::max(size, extent);
  if (!geometry.turns_about_z || geometry.radius < 1e-9 * size) geometry.radius = size;
}

/// Bounds how fast the legs' unit rows change with separation(). For a leg of length r, whose joint
/// is k radii from the centroid, the squared rate is at most (1 + 2k² + k²·(r / radius + k)²) / r².
void bound_curvature(PlatformGeometry& geometry) {
  for (int i = 0; i < geometry.leg_count; ++i) {
    const double k =
        geometry.turns_about_z ? sqrt(squared_norm(geometry.legs[i].joint)) / geometry.radius : 0;
    geometry.lipschitz[0] += square(k / geometry.radius);
    geometry.lipschitz[1] += 2 * k * square(k) / geometry.radius;
    geometry.lipschitz[2] += square(1 + square(k));
  }
}

/// Works out the leg's zero, range, noise and value at home.
void set_scale(const PlatformSpec& spec, double size, int index, Leg& leg, LegGeometry& result) {
  const bool rotary = result.kind == LegKind::crank;
  double at_home = 0;
  if (spec.home) {
    const Vec3<double> joint = plain(platform_point(spec, *spec.home, leg.platform));
    at_home = visit_leg(result, [&](auto type) { return type.reach(result, joint); });
    if (std::isnan(at_home)) throw leg_error(spec, index, "it cannot reach the home pose");
  }
  if (leg.zero_at_home) leg.zero = at_home;
  result.zero = leg.zero;
  const double slack = 1e-12 * (rotary ? 1 : size);
  result.range = {leg.range.lower - slack, leg.range.upper + slack};
  result.noise = leg.noise.value_or(1e-4 * size / result.lever);
  const double middle = std::clamp(0.0, leg.range.lower, leg.range.upper);
  result.home = spec.home ? joint_value(result, at_home) : middle;
  result.home = turn_reached(result, middle, result.home);
}

/// Whether the legs' lines are dependent wherever the platform and the anchors are put.
bool is_singular_everywhere(const PlatformModel& model) {
  const PlatformGeometry& geometry = model.geometry;
  Random random(1);
  Linearisation about{};
  for (int trial = 0; trial < 100; ++trial) {
    Vector6 step = Vector6::Zero();
    for (const int k : model.freedoms())
      step[k] = random.uniform(-1, 1) * (k < 3 ? geometry.size : 1);
    about.at = model.placement(displaced(model.spec.home.value_or(Pose()), step));
    for (int i = 0; i < geometry.leg_count; ++i) {
      const LegGeometry& leg = geometry.legs[i];
      about.q[i] = joint_value(leg, random.uniform(0.5, 1.5) * geometry.size / leg.lever);
    }
    model.solvers->linearise(geometry, 0, about);
    if (about.conditioning > singular_conditioning) return false;
  }
  return true;
}

}  // namespace

PlatformModel::PlatformModel(PlatformSpec design)
    : spec(std::move(design)),
      freedom_count(static_cast<int>(freedoms().size())),
      solvers(&kernels<PlatformKernelTable>().by_motion[static_cast<int>(spec.motion)]) {
  validate(spec, freedom_count);
  lay_out(spec, geometry);
  measure_size(spec, geometry);
  bound_curvature(geometry);
  if (spec.home && !keeps_to_freedoms(geometry, plain(*spec.home))) {
    throw Error("the home pose moves the platform in a freedom that it does not have");
  }
  for (int i = 0; i < geometry.leg_count; ++i) {
    set_scale(spec, geometry.size, i, spec.legs[i], geometry.legs[i]);
  }
  for (int spare = 1; spare <= spare_legs(*this, 0); ++spare) {
    geometry.misfit_limit[spare] = chi_square_limit(spare);
  }
  if (spec.home) home_status = linearise(*spec.home, home);
  if (home_status != Status::ok && is_singular_everywhere(*this)) {
    throw Error(
        "the design is singular everywhere: at every pose the platform can move with its joints "
        "locked (as when base and platform are similar hexagons)");
  }
}

std::span<const int> PlatformModel::freedoms() const noexcept {
  static constexpr std::array<int, 6> spatial{0, 1, 2, 3, 4, 5};
  static constexpr std::array<int, 3> planar{0, 1, 5};
  if (spec.motion == Motion::planar) return planar;
  return {spatial.data(), spec.motion == Motion::spatial ? 6U : 3U};
}

Placement<double> PlatformModel::placement(const Pose& pose) const noexcept {
  const Quat<double> orientation = normalized(plain(pose).orientation);
  return {centroid_at(geometry, plain(pose.position), rotation_matrix(orientation)), orientation};
}

Status PlatformModel::linearise(const Pose& pose, Linearisation& about) const noexcept {
  Outcome reach;
  solvers->ik(geometry, pose_rows(&pose), nullptr, about.q, &reach);
  if (!reach.solved()) return reach.status;
  about.at = placement(pose);
  solvers->linearise(geometry, 0, about);
  return about.conditioning > singular_conditioning ? Status::ok : Status::singular;
}

void require_start(const PlatformSpec& spec, const FkOptions& options, Status status) {
  if (status == Status::ok) return;
  if (!options.guess && !spec.home) throw Error("the platform has no home, so it needs a guess");
  const std::string start = options.guess ? "the guess" : "the home pose";
  if (status == Status::singular) {
    throw Error(start + " is singular, so no pose is connected to it: give a guess clear of it");
  }
  throw Error(start +
              (status == Status::unreachable ? " is out of reach" : " is not a valid pose"));
}

}  // namespace strutwork
