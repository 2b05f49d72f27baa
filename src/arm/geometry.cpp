// Prepares an arm's links for the kernels.
#include <algorithm>
#include <strutwork/core/error.hpp>

#include "arm/model.hpp"
#include "core/plain.hpp"

namespace strutwork {
namespace {

Quaternion turn_about(int axis, double angle) {
  return Quaternion(Eigen::AngleAxisd(angle, Vector3::Unit(axis)));
}

/// The rotation Rz(heading)·Rx(twist) that takes z to a direction.
struct Tilt {
  double heading, twist;

  explicit Tilt(const Vector3& z)
      : heading(atan2(z.x(), -z.y())), twist(atan2(std::hypot(z.x(), z.y()), z.z())) {}
  Quaternion rotation() const { return turn_about(2, heading) * turn_about(0, twist); }
};

/// Fills in each axis's joint. Returns the fixed poses before, between and after the axes.
std::vector<Pose> find_axes(const ArmModel& model, Chain<double>& chain) {
  std::vector<Pose> spans(1);
  for (const int link : model.path) {
    const Joint& joint = model.spec.tree.links[link].joint;
    const Mimic source = model.source(link);
    spans.back() = spans.back() * joint_pose(joint, source.offset);
    if (joint.type == JointType::fixed) continue;
    const Pose onto = pointing(Vector3::Zero(), joint.axis);
    spans.back() = spans.back() * onto;
    spans.push_back(onto.inverse());
    const bool slides = joint.type == JointType::prismatic;
    chain.plain = chain.plain && !slides && !joint.mimic;
    chain.turn_rate[chain.axis_count] = slides ? 0 : source.multiplier;
    chain.axes[chain.axis_count++] = {{}, {}, source.multiplier, source.link, slides};
  }
  return spans;
}

void build_chain(const ArmModel& model, ArmGeometry& arm) {
  Chain<double>& chain = arm.chain;
  chain.joint_count = static_cast<int>(model.joint_links.size());
  chain.plain = true;
  for (int j = 0; j < chain.joint_count; ++j) {
    chain.joint_slides[j] = model.joint(j).type == JointType::prismatic;
  }
  const std::vector<Pose> spans = find_axes(model, chain);
  arm.origin = plain(spans[0].position);
  chain.start = rotation_matrix(plain(spans[0]).orientation);
  double carried = 0;
  for (int i = 0; i < chain.axis_count; ++i) {
    const Quaternion rotation = spans[i + 1].orientation.normalized();
    const Tilt tilt(rotation * Vector3::UnitZ());
    chain.turn_offset[i] = nearest_turn(carried + tilt.heading, 0.0);
    chain.axes[i].shift = plain(turn_about(2, -tilt.heading) * spans[i + 1].position);
    chain.axes[i].twist = sin_cos(tilt.twist);
    chain.axes[i].square = abs(chain.axes[i].twist.cos) < 5e-16;
    // What is left is a turn about z, which joins the next axis's. Between parallel axes the
    // heading is arbitrary, and this makes up for it.
    const Quaternion rest = tilt.rotation().conjugate() * rotation;
    carried = 2 * atan2(rest.z(), rest.w());
  }
  chain.last_turn = sin_cos(carried);
}

Chain<float> single_precision(const Chain<double>& chain) {
  const auto pair = [](const SinCos<double>& a) {
    return SinCos<float>{static_cast<float>(a.sin), static_cast<float>(a.cos)};
  };
  Chain<float> rough{chain.axis_count, chain.joint_count, chain.plain, narrowed<float>(chain.start),
                     pair(chain.last_turn)};
  for (int i = 0; i < max_joints; ++i) {
    const ChainAxis<double>& axis = chain.axes[i];
    rough.axes[i] = {narrowed<float>(axis.shift),
                     pair(axis.twist),
                     static_cast<float>(axis.multiplier),
                     axis.joint,
                     axis.slides,
                     abs(axis.twist.cos) < 3e-8};
    rough.turn_rate[i] = static_cast<float>(chain.turn_rate[i]);
    rough.turn_offset[i] = static_cast<float>(chain.turn_offset[i]);
    rough.joint_slides[i] = chain.joint_slides[i];
  }
  return rough;
}

void measure_chain(const ArmModel& model, ArmGeometry& arm) {
  for (int i = 0; i < arm.chain.axis_count; ++i) {
    const ChainAxis<double>& axis = arm.chain.axes[i];
    arm.size += sqrt(squared_norm(axis.shift));
    if (!axis.slides) continue;
    arm.has_slides = true;
    const Range& range = model.joint(axis.joint).range;
    // Files write huge limits for none.
    constexpr double longest_travel = 100;
    const double travel = abs(axis.multiplier) * std::max(abs(range.lower), abs(range.upper));
    if (travel < longest_travel) arm.size += travel;
  }
  if (arm.size < 1e-12) arm.size = 1;  // A bare wrist or slide has no length of its own.
  if (!(arm.size + sqrt(squared_norm(arm.origin)) < largest_joint_value)) {
    throw Error("the arm's lengths are too large to compute with");
  }
}

bool is_periodic(const Chain<double>& chain, int joint) {
  return !chain.joint_slides[joint] &&
         std::none_of(chain.axes, chain.axes + chain.axis_count, [&](const auto& axis) {
           return axis.joint == joint &&
                  (axis.slides || axis.multiplier != nearbyint(axis.multiplier));
         });
}

void set_bounds(const ArmModel& model, ArmGeometry& arm) {
  for (int j = 0; j < arm.chain.joint_count; ++j) {
    const Range& range = model.joint(j).range;
    const auto set = [j](JointBounds& bounds, const Range& to) {
      bounds.lower[j] = to.lower;
      bounds.upper[j] = to.upper;
    };
    const double span = range.upper - range.lower;
    arm.periodic[j] = is_periodic(arm.chain, j);
    set(arm.limits, range);
    set(arm.search_limits, arm.periodic[j] && span >= 2 * pi ? Range{} : range);
    set(arm.no_limits, {});
    constexpr double widest_centred = 1000;
    arm.middle[j] =
        span < widest_centred ? range.lower + span / 2 : std::clamp(0.0, range.lower, range.upper);
  }
}

}  // namespace

Pose pointing(const Vector3& position, const Vector3& direction) noexcept {
  if (!std::isnormal(direction.squaredNorm())) return Pose::invalid();
  return {position, Tilt(direction).rotation()};
}

void prepare_geometry(ArmModel& model) {
  ArmGeometry& arm = model.geometry;
  model.kernels = &kernels<ArmKernels>();
  build_chain(model, arm);
  measure_chain(model, arm);
  arm.rough_chain = single_precision(arm.chain);
  set_bounds(model, arm);
}

}  // namespace strutwork
