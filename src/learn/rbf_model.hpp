#pragma once

#include <strutwork/learn/rbf.hpp>

#include "learn/grid.hpp"
#include "platform/model.hpp"

namespace strutwork {

/// A point among an RBF's centres.
using RbfPoint = Eigen::Matrix<double, Eigen::Dynamic, 1, Eigen::DontAlign, 6, 1>;

/// The u of RbfSpec.
inline RbfPoint rbf_point(const RbfSpec& spec, const Joints& q) noexcept {
  const JointVector offset = q - spec.input_offset;
  return spec.input_map.lazyProduct(offset);
}

/// `q` with each crank at the turn that it reaches from `start`.
inline JointVector turns_from(const Platform& platform, const Linearisation& start,
                              const Joints& q) noexcept {
  JointVector turned = q;
  for (int i = 0; i < q.size(); ++i) {
    turned[i] = turn_reached(platform.model().geometry.legs[i], start.q[i], q[i]);
  }
  return turned;
}

/// Throws Error unless the legs reach `start` and hold the platform there.
Linearisation linearised_start(const Platform& platform, const Pose& start);

/// `centres` has a row for each dimension.
inline Gaussians gaussians_at(const Grid<double>& centres) noexcept {
  return {centres.rows(), centres.stride(), centres.row()};
}

}  // namespace strutwork
