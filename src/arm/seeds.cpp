// Where searches start.
#include <algorithm>
#include <array>

#include "arm/model.hpp"
#include "core/plain.hpp"
#include "core/random.hpp"

namespace strutwork {
namespace {

/// Whether the axis turns with a joint that moves nothing else.
bool turns_alone(const Chain<double>& chain, int axis) {
  return chain.axis_count == chain.joint_count && !chain.axes[axis].slides &&
         chain.axes[axis].multiplier == 1;
}

/// atan2 to within 0.01, with no branch.
float rough_angle(double y, double x) {
  const double t = (abs(x) - abs(y)) / (abs(x) + abs(y) + 1e-300);
  const double from_y_axis = pi / 4 + t * (0.9817 - 0.1963 * t * t);
  return static_cast<float>(std::copysign(pi / 2 - std::copysign(from_y_axis, x), y));
}

/// Rows of joint values, each within a turn, or the arm's size, about the middle of its range.
std::vector<double> spread_joints(const ArmGeometry& arm) {
  const int joints = arm.chain.joint_count;
  Random random(1);
  std::vector<double> q(Seeds::count * joints);
  for (int j = 0; j < joints; ++j) {
    const double reach = arm.chain.joint_slides[j] ? arm.size : arm.periodic[j] ? pi : 4 * pi;
    const double lower = std::max(arm.search_limits.lower[j], arm.middle[j] - reach);
    const double upper = std::min(arm.search_limits.upper[j], arm.middle[j] + reach);
    for (int i = 0; i < Seeds::count; ++i) q[i * joints + j] = random.uniform(lower, upper);
  }
  return q;
}

/// A pose of the tool, with the turns that the first and last joints can make up split off. Seeds
/// are matched on the rest, which has two dimensions fewer.
struct ReducedPose {
  std::array<float, 6> features;  ///< A position, then a direction.
  Bearing bearing;
};

ReducedPose reduced(const ArmGeometry& arm, const Frame<double>& tool) {
  const Chain<double>& chain = arm.chain;
  const ChainAxis<double>& last = chain.axes[chain.axis_count - 1];
  Mat3<double> wrist = tool.rotation;  // To be the last axis's frame.
  turn_pair(wrist.x, wrist.y, -chain.last_turn.sin, chain.last_turn.cos);
  turn_pair(wrist.y, wrist.z, -last.twist.sin, last.twist.cos);

  Bearing bearing{};
  Mat3<double> view = chain.start;  // To face the tool.
  const Vec3<double> place = transposed_times(view, tool.position);
  const double radius = sqrt(square(place.x) + square(place.y));
  if (turns_alone(chain, 0) && radius > 0) {
    const double sine = place.y / radius, cosine = place.x / radius;
    bearing.first_turn = rough_angle(place.y, place.x);
    turn_pair(view.x, view.y, sine, cosine);
  }
  const bool tool_near_axis = square(last.shift.x) + square(last.shift.y) < square(arm.size / 10);
  if (turns_alone(chain, chain.axis_count - 1) && tool_near_axis) {
    bearing.last_turn = -rough_angle(dot(view.y, wrist.y), dot(view.y, wrist.x));
  }

  constexpr double direction_weight = 0.25;
  const Vec3<float> position =
      narrowed<float>(transposed_times(view, tool.position) * (1 / arm.size));
  const Vec3<float> direction = narrowed<float>(transposed_times(view, wrist.z) * direction_weight);
  return {{position.x, position.y, position.z, direction.x, direction.y, direction.z}, bearing};
}

/// Orders `poses` as the subtree at `node`, halving them along the feature that varies most.
void split_seeds(std::span<ReducedPose> poses, int node, Seeds& seeds) {
  if (poses.size() == Seeds::leaf_size) return;
  using Features = Eigen::Array<float, 6, 1>;
  Features sum = Features::Zero(), squares = sum;
  for (const ReducedPose& pose : poses) {
    sum += Features::Map(pose.features.data());
    squares += Features::Map(pose.features.data()).square();
  }
  int feature = 0;
  (squares * poses.size() - sum.square()).maxCoeff(&feature);
  const std::size_t half = poses.size() / 2;
  std::ranges::nth_element(poses, poses.begin() + half, {},
                           [&](const ReducedPose& pose) { return pose.features[feature]; });
  seeds.splits[node] = {feature, poses[half].features[feature]};
  split_seeds(poses.first(half), 2 * node, seeds);
  split_seeds(poses.last(half), 2 * node + 1, seeds);
}

}  // namespace

Bearing bearing_of(const ArmGeometry& arm, const Frame<double>& tool) noexcept {
  constexpr int leaves = Seeds::count / Seeds::leaf_size;
  const auto [features, turns] = reduced(arm, tool);
  int node = 1;
  while (node < leaves) {
    const Seeds::Split& split = arm.seeds.splits[node];
    node = 2 * node + (features[split.feature] >= split.value);
  }
  return {(node - leaves) * Seeds::leaf_size, turns.first_turn, turns.last_turn};
}

void sow_seeds(ArmModel& model) {
  const ArmGeometry& arm = model.geometry;
  const int joints = model.joint_count();
  const std::vector<double> q = spread_joints(arm);
  std::vector<Pose> poses(Seeds::count);
  std::vector<Outcome> outcomes(Seeds::count);
  model.kernels->fk_batch(arm, q.data(), pose_rows(poses.data()), outcomes.data(), Seeds::count);

  std::vector<ReducedPose> order(Seeds::count);
  for (int i = 0; i < Seeds::count; ++i) {
    const Placement<double> pose = plain(poses[i]);
    order[i] = reduced(arm, {rotation_matrix(pose.orientation), pose.position - arm.origin});
    order[i].bearing.seed = i;
  }
  Seeds& seeds = model.geometry.seeds;
  split_seeds(order, 1, seeds);
  seeds.rows.resize(Seeds::count / Seeds::leaf_size * (joints + 2));
  for (int i = 0; i < Seeds::count; ++i) {
    const Bearing& own = order[i].bearing;
    Seeds::Row* rows = &seeds.rows[i / Seeds::leaf_size * (joints + 2)];
    const int k = i % Seeds::leaf_size;
    for (int j = 0; j < joints; ++j)
      rows[j].values[k] = static_cast<float>(q[own.seed * joints + j]);
    rows[joints].values[k] = own.first_turn;
    rows[joints + 1].values[k] = own.last_turn;
  }
}

JointVector ArmModel::seed(int index) const noexcept {
  JointVector q(joint_count());
  for (int j = 0; j < q.size(); ++j) {
    q[j] = *geometry.seeds.values((index + 1) * Seeds::scattering_stride % Seeds::count, j,
                                  joint_count());
  }
  return q;
}

}  // namespace strutwork
