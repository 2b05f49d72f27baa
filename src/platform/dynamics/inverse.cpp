#include <algorithm>

#include "core/least_norm.hpp"
#include "core/parallel.hpp"
#include "core/plain.hpp"
#include "platform/dynamics/model.hpp"
#include "platform/model.hpp"

namespace strutwork {
namespace {

/// Replaces a sample's forces with those of least norm within `limits` that have the same effect.
void share_forces(const Platform& platform, std::span<const Range> limits, bool least_already,
                  const Pose& pose, const DynamicsArrays& arrays, std::size_t row) {
  const int n = platform.joint_count();
  Outcome& outcome = arrays.outcomes[row];
  Eigen::Map<Eigen::VectorXd> tau(arrays.tau + row * n, n);
  const auto within = [](double force, const Range& range) {
    return force >= range.lower && force <= range.upper;
  };
  if (!outcome.solved() ||
      (least_already && std::equal(tau.begin(), tau.end(), limits.begin(), within))) {
    return;
  }
  // About the centroid, so that a far pivot costs no accuracy.
  const Vector3 offset = pose.orientation.normalized() *
                         (to_eigen(platform.model().geometry.centroid) - platform.spec().pivot);
  PlatformJacobian lines = platform.jacobian(pose);
  for (auto line : lines.rowwise()) line.tail<3>() += line.head<3>().cross(offset);
  JointMatrix jacobian(n, platform.freedoms().size());
  for (int k = 0; k < jacobian.cols(); ++k) jacobian.col(k) = lines.col(platform.freedoms()[k]);

  JointVector shared;
  const Status status =
      least_norm_forces(jacobian, jacobian.transpose().lazyProduct(tau), limits, shared);
  if (status == Status::ok) {
    tau = shared;
    return;
  }
  outcome = {.status = status, .residual = not_a_number};
  for (double* values : {arrays.tau, arrays.q, arrays.qd, arrays.qdd}) {
    if (values != nullptr) std::fill_n(values + row * n, n, not_a_number);
  }
}

/// The first number of a batch argument that may be left empty.
template <class Item>
auto optional_array(const char* name, std::span<Item> items, std::size_t expected) {
  using Number = std::conditional_t<std::is_const_v<Item>, const double, double>;
  if (!items.empty()) require_size(name, items.size(), expected);
  return items.empty() ? nullptr : reinterpret_cast<Number*>(items.data());
}

}  // namespace

ForceResult PlatformDynamics::inverse(const Pose& pose, const Vector6& velocity,
                                      const Vector6& acceleration,
                                      const Vector6& wrench) const noexcept {
  const PlatformGeometry& geometry = platform_.model().geometry;
  ForceResult result;
  for (JointVector* values : {&result.q, &result.qd, &result.qdd, &result.tau}) {
    values->resize(geometry.leg_count);
  }
  const DynamicsArrays arrays{pose_rows(&pose), velocity.data(),  acceleration.data(),
                              wrench.data(),    &result,          result.tau.data(),
                              result.q.data(),  result.qd.data(), result.qdd.data()};
  model_->solve.one(geometry, model_->bodies, arrays);
  if (!model_->shared_limits.empty()) {
    share_forces(platform_, model_->shared_limits, model_->all_struts, pose, arrays, 0);
  }
  return result;
}

void PlatformDynamics::inverse(const MotionSamples& motion, const ForceRows& rows,
                               const Execution& execution) const {
  const std::size_t samples = motion.poses.size(), values = samples * platform_.joint_count();
  require_size("outcomes", rows.outcomes.size(), samples);
  require_size("tau", rows.tau.size(), values);
  const DynamicsArrays arrays{pose_rows(motion.poses.data()),
                              optional_array("velocities", motion.velocities, samples),
                              optional_array("accelerations", motion.accelerations, samples),
                              optional_array("wrenches", motion.wrenches, samples),
                              rows.outcomes.data(),
                              rows.tau.data(),
                              optional_array("q", rows.q, values),
                              optional_array("qd", rows.qd, values),
                              optional_array("qdd", rows.qdd, values)};
  for_each_chunk(samples, default_chunk, execution, [&](std::size_t first, std::size_t count) {
    model_->solve.many(platform_.model().geometry, model_->bodies, arrays, first, count);
    if (model_->shared_limits.empty()) return;
    for (std::size_t row = first; row < first + count; ++row) {
      share_forces(platform_, model_->shared_limits, model_->all_struts, motion.poses[row], arrays,
                   row);
    }
  });
}

}  // namespace strutwork
