#include "analysis/workspace/model.hpp"

#include <strutwork/core/error.hpp>

#include "analysis/workspace/cell.hpp"
#include "core/plain.hpp"
#include "platform/free_inverse.hpp"
#include "platform/validate.hpp"

namespace strutwork {
namespace {

/// A leg's cone, with the axis `at_home` if it states none.
ConeLimit cone_limit(const PlatformSpec& spec, int leg, const Cone& cone,
                     const Vec3<double>& at_home) {
  if (cone.angle == infinity) return {};
  if (!cone.axis && !spec.home) {
    throw leg_error(spec, leg, "its cone needs an axis, because the platform has no home");
  }
  return {cone.angle, cone.axis ? plain(*cone.axis) : at_home};
}

/// A pose cannot tell a crank's turns apart. So of a range of a turn or more, only an end within
/// half a turn of home is kept, and it stops the crank from both sides.
Range crank_stroke(const LegGeometry& leg) {
  constexpr double nearly_a_turn = 2 * pi - 0.1;
  const auto [lower, upper] = leg.range;
  if (upper - lower < 2 * pi) return leg.range;
  if (leg.home - lower < pi) return {lower, lower + nearly_a_turn};
  if (upper - leg.home < pi) return {upper - nearly_a_turn, upper};
  return {};
}

/// Legs that are joined closer together than their diameters allow share a joint, and must touch.
bool share_a_joint(const Leg& a, const Leg& b, double clearance) {
  const bool fixed = std::holds_alternative<Strut>(a.type) && std::holds_alternative<Strut>(b.type);
  return (a.platform - b.platform).norm() < clearance ||
         (fixed && (a.base - b.base).norm() < clearance);
}

std::vector<LegPair> colliding_pairs(const std::vector<Leg>& legs) {
  std::vector<LegPair> pairs;
  for (int i = 0; i < std::ssize(legs); ++i) {
    for (int j = i + 1; j < std::ssize(legs); ++j) {
      const double clearance = (legs[i].diameter + legs[j].diameter) / 2;
      if (clearance > 0 && !share_a_joint(legs[i], legs[j], clearance)) {
        pairs.push_back({i, j, clearance});
      }
    }
  }
  return pairs;
}

}  // namespace

WorkspaceModel::WorkspaceModel(Platform robot)
    : platform(std::move(robot)),
      geometry(platform.model().geometry),
      mask(freedom_mask(platform.freedoms())),
      metric(Vector6::Ones()),
      horizon(10 * platform.size()),
      fine_step(1e-3 * platform.size()),
      pairs(colliding_pairs(platform.spec().legs)),
      has_thin_limits(!pairs.empty()) {
  metric.tail<3>().setConstant(geometry.radius);
  for (const LegPair& pair : pairs) fine_step = min(fine_step, pair.clearance);

  const Pose home = platform.spec().home.value_or(Pose::invalid());
  const JointVector q = platform.ik(home).q;
  for (int i = 0; i < geometry.leg_count; ++i) {
    const Leg& leg = platform.spec().legs[i];
    strokes.push_back(platform.is_rotary(i) ? crank_stroke(geometry.legs[i])
                                            : geometry.legs[i].range);
    const double stroke = strokes[i].upper - strokes[i].lower;
    has_thin_limits |= platform.is_rotary(i) && stroke > 1.5 * pi && stroke < infinity;
    const LegPoints points = platform.leg_points(home, i, q[i]);
    const Vector3 line = points.platform - points.anchor;
    const double g = geometric_value(geometry.legs[i], q[i]);
    base_cones.push_back(cone_limit(platform.spec(), i, leg.base_cone,
                                    carried_by_anchor(geometry.legs[i], -g, plain(line))));
    platform_cones.push_back(cone_limit(platform.spec(), i, leg.platform_cone,
                                        plain(home.orientation.conjugate() * -line)));
    for (const double end : {leg.range.lower, leg.range.upper}) {
      if (std::isfinite(end) && !platform.is_rotary(i)) horizon = max(horizon, 4 * abs(end));
    }
  }
}

void require_inside(const WorkspaceModel& model, const Pose& start) {
  const Travel stay = travel_from(model, start, Vector6::Zero(), 0);
  if (stay.status == Status::ok) return;
  if (stay.status == Status::bad_input) throw Error("the starting pose is not a pose");
  std::string cause(to_string(stay.obstacle.limit));
  if (stay.obstacle.leg >= 0) cause += " of leg " + std::to_string(stay.obstacle.leg + 1);
  if (stay.obstacle.other_leg >= 0)
    cause += " from leg " + std::to_string(stay.obstacle.other_leg + 1);
  throw Error("the starting pose is outside the workspace: " + cause);
}

std::string_view to_string(Limit limit) noexcept {
  constexpr std::array<std::string_view, 8> names{"none",      "lower_stroke", "upper_stroke",
                                                  "reach",     "base_cone",    "platform_cone",
                                                  "clearance", "singularity"};
  return names[static_cast<int>(limit)];
}

Workspace::Workspace(Platform platform)
    : model_(std::make_shared<WorkspaceModel>(std::move(platform))) {}

const Platform& Workspace::platform() const noexcept { return model_->platform; }

}  // namespace strutwork
