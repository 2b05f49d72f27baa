// An arm as its kernels see it, in plain types.
#pragma once

#include <strutwork/arm/task.hpp>
#include <strutwork/core/limits.hpp>
#include <vector>

#include "core/vec.hpp"

namespace strutwork {

template <class T>
struct Frame {
  Mat3<T> rotation;
  Vec3<T> position;
};

template <class S>
STRUTWORK_INLINE Vec3<S> narrowed(const Vec3<double>& a) {
  return {static_cast<S>(a.x), static_cast<S>(a.y), static_cast<S>(a.z)};
}
template <class S>
STRUTWORK_INLINE Mat3<S> narrowed(const Mat3<double>& m) {
  return {narrowed<S>(m.x), narrowed<S>(m.y), narrowed<S>(m.z)};
}

/// Turns two axes of a frame about the third.
template <class T, class S>
STRUTWORK_INLINE void turn_pair(Vec3<T>& a, Vec3<T>& b, const S& sine, const S& cosine) {
  const Vec3<T> turned = a * cosine + b * sine;
  b = b * cosine - a * sine;
  a = turned;
}

/// One moving joint, mimic or not, and the way on to the next: a turn about z or a slide along it,
/// a shift, and a twist about x.
template <class S>
struct ChainAxis {
  Vec3<S> shift;
  SinCos<S> twist;
  S multiplier;  ///< Its motion for each unit of its joint's value.
  int joint;
  bool slides;
  bool square = false;  ///< The twist is a right angle, to within the precision.
};

/// A chain with every axis re-expressed as z, in the precision S.
template <class S>
struct Chain {
  int axis_count;
  int joint_count;
  bool plain;     ///< Each axis is a revolute joint of its own.
  Mat3<S> start;  ///< The first axis's frame, which is at the origin.
  SinCos<S> last_turn;
  ChainAxis<S> axes[max_joints];
  /// An axis turns by turn_rate times its joint's value, plus turn_offset. Spare entries are 0.
  S turn_rate[max_joints];
  S turn_offset[max_joints];
  bool joint_slides[max_joints];
};

/// Joint values past this have too few digits left to place a link.
inline constexpr double largest_joint_value = 1e9;

struct JointBounds {
  double lower[max_joints];
  double upper[max_joints];
};

/// Which seeds lie near a pose of the tool, and the turns of the first and last joints that bring
/// them nearer.
struct Bearing {
  int seed;
  float first_turn, last_turn;
};

/// Configurations spread over the joints' ranges. They are in the order of a k-d tree of their
/// poses, so those that share an index's high bits are neighbours.
struct Seeds {
  static constexpr int count = 8192, leaf_size = 8;
  static constexpr int scattering_stride = 3449;  ///< Its multiples meet every index, in no order.

  struct Split {
    int feature;
    float value;
  };
  struct alignas(32) Row {
    float values[leaf_size];
  };

  Split splits[count / leaf_size];  ///< The root is 1, and the children of i are 2i and 2i + 1.
  /// For each leaf: a row for each joint, then for the two turns of the seeds' own Bearings.
  std::vector<Row> rows;

  /// A row's values, from the seed `index` to the end of its leaf.
  STRUTWORK_INLINE const float* values(int index, int row, int joints) const {
    return rows[index / leaf_size * (joints + 2) + row].values + index % leaf_size;
  }
};

struct ArmGeometry {
  Chain<double> chain;
  Chain<float> rough_chain;
  Vec3<double> origin;  ///< Where the chain starts, in the base frame.
  double size;
  bool has_slides;

  JointBounds limits;
  /// The limits, less those of joints that have a turn within range wherever they point.
  JointBounds search_limits;
  JointBounds no_limits;
  double middle[max_joints];  ///< Of each range.
  bool periodic[max_joints];  ///< Whether a whole turn of the joint changes nothing.
  Seeds seeds;
};

/// A target, prepared for one solve. Errors and Jacobians are scaled to have no unit: distances,
/// and the values of sliding joints, are divided by `length`.
struct Goal {
  Frame<double> frame;  ///< From the chain's origin. Coordinates outside the task are 0.
  Vec3<double> weight;  ///< 1 / length, or 0 for a coordinate outside the task.
  double length;
  Aim aim;
  double lever;      ///< The length that makes an angle a residual.
  double tolerance;  ///< On the residual.
};

}  // namespace strutwork
