// A mechanism as the kernels see it: plain data, with fixed joints merged away.
//
// Everything that settles the joints is a row of one system of equations. First come the closing
// rows, of loops and mimics, then six for the task frame, then one for each joint's own value.
#pragma once

#include <vector>

#include "core/dispatch.hpp"
#include "core/vec.hpp"

namespace strutwork {

/// A frame that is fixed to a node. The base is the node after the last.
struct Mount {
  int node;
  Mat3<double> axes;
  Vec3<double> point;
};

/// A moving joint and all that is fixed to it, in a frame whose z is the joint's axis.
struct Node {
  Mount origin;
  bool turned;  ///< Whether the origin's axes differ from the parent's.
  bool prismatic;
  bool has_body;
  double mass;
  Vec3<double> com;
  Mat3<double> inertia;
  double damping, friction, rotor_inertia;
};

/// Two frames that must meet: three rows for their origins, in base axes, then `angles` rows for
/// the turn of the first about the second's x, y and z.
struct Closure {
  Mount first, second;
  int row, angles;
  std::vector<int> first_path, second_path;  ///< The joints that move one frame but not the other.
};

/// A row that holds one joint at `multiplier` times another, plus `offset`.
struct Coupling {
  int row, joint, leader;
  double multiplier, offset;
};

struct NodeDamper {
  int first, second;
  double damping;
  Vec3<double> free_axis;  ///< In the first node; 0 if there is none.
};

struct Linkage {
  int joints, task_row, joint_row, rows;
  std::vector<Node> nodes;
  std::vector<Closure> closures;  ///< The loops, then the task frame against the base's.
  std::vector<Coupling> couplings;
  std::vector<NodeDamper> dampers;
  Vec3<double> gravity;
  /// 1 for an angle, and 1 / size for a length: they make rows and joints comparable.
  std::vector<double> row_weights, joint_weights;
  std::vector<char> pattern;  ///< The Jacobian's entries that are not always 0.
};

/// One step of an elimination.
struct Pivot {
  int row, joint;
  int lane;                  ///< The basis vector in which this row is 1, or -1.
  int below_end, right_end;  ///< Where its part of the plan's lists ends.
  double planned_inverse;    ///< 1 over its value when the plan was made.
};

/// A sparse elimination of as many rows as there are joints. It serves while its pivots stay near
/// their planned values. The rows that close no loop are the independent coordinates.
struct Plan {
  bool valid = false;
  double weakest = 0;  ///< The least weighted pivot under full pivoting: 0 at a singularity.
  std::vector<Pivot> pivots;
  std::vector<int> below;    ///< The rows that each pivot is eliminated from.
  std::vector<int> right;    ///< The other joints in each pivot's row.
  std::vector<int> entries;  ///< The places in the Jacobian that the elimination uses.
  int entry_count = 0;
  /// The row of each basis vector: given rows, then those of the joints that are left free.
  std::vector<int> coordinates;
  int given = 0, free = 0;
};

struct SpatialVector {
  Vec3<double> linear, angular;  ///< At the base's origin, in base axes.
};

struct NodeFrame {
  Mat3<double> axes;
  Vec3<double> point;
};

struct NodeState {
  NodeFrame frame;
  SpatialVector axis;  ///< The velocity that a unit joint speed gives.
  SpatialVector velocity;
  SpatialVector drift;  ///< The acceleration that the speeds alone give.
  SpatialVector push;   ///< The acceleration that the joints' accelerations add.
  SpatialVector load;   ///< The wrench that the joint passes on.
};

struct ClosureState {
  NodeFrame first, second;  ///< Axes are set only if the closure has angles.
};

inline constexpr int block_lanes = 8;

struct alignas(64) Block {
  double lane[block_lanes];
};

/// What the kernels read and write. Matrices are stored joint by joint.
struct Scratch {
  std::vector<double> q, qd, qdd;
  std::vector<Block> sines, cosines;
  std::vector<NodeState> nodes;
  std::vector<ClosureState> closures;
  std::vector<double> residual, drift;  ///< Of each row; drift as for a node.
  std::vector<double> jacobian, factors, inverse_pivots;
  /// The joints' speeds for a unit speed of each independent coordinate. Lane 0 is Newton's step.
  std::vector<Block> basis, basis_rows;
  std::vector<Block> peaks;  ///< The largest weighted entry of each lane.

  STRUTWORK_INLINE double& basis_entry(int joint, int lane) {
    return basis[lane / block_lanes * qd.size() + joint].lane[lane % block_lanes];
  }
  STRUTWORK_INLINE double peak(int lane) const {
    return peaks[lane / block_lanes].lane[lane % block_lanes];
  }
};

/// The basis vector of independent coordinate k is in this lane plus k.
inline constexpr int first_coordinate_lane = 1;

STRUTWORK_INLINE Vec3<double> at_point(const SpatialVector& motion, const Vec3<double>& point) {
  return motion.linear + cross(motion.angular, point);
}

/// The acceleration of a body's point, from the body's spatial velocity and acceleration.
STRUTWORK_INLINE Vec3<double> point_acceleration(const SpatialVector& velocity,
                                                 const SpatialVector& acceleration,
                                                 const Vec3<double>& point) {
  return at_point(acceleration, point) + cross(velocity.angular, at_point(velocity, point));
}

STRUTWORK_INLINE SpatialVector operator+(const SpatialVector& a, const SpatialVector& b) {
  return {a.linear + b.linear, a.angular + b.angular};
}
STRUTWORK_INLINE SpatialVector operator*(const SpatialVector& a, double scale) {
  return {a.linear * scale, a.angular * scale};
}

/// The turning that a damper resists.
STRUTWORK_INLINE Vec3<double> resisted_spin(const NodeDamper& damper, const NodeState* nodes) {
  const NodeState& first = nodes[damper.first];
  const Vec3<double> spin = first.velocity.angular - nodes[damper.second].velocity.angular;
  const Vec3<double> axis = first.frame.axes * damper.free_axis;
  return spin - axis * dot(axis, spin);
}

struct MechanismKernels {
  /// From q: the frames, the Jacobian and the closing rows' residuals.
  void (*place)(const Linkage&, Scratch&);
  /// False if a pivot has strayed from the plan.
  bool (*factor)(const Linkage&, const Plan&, Scratch&);
  /// From the factors and residuals: the basis and its peaks.
  void (*find_basis)(const Linkage&, const Plan&, Scratch&);
  /// The joint rates that give the plan's rows these rates, which it overwrites.
  void (*solve)(const Linkage&, const Plan&, const Scratch&, double* rows, double* joints);
  /// From qd: the velocities and drifts.
  void (*move)(const Linkage&, Scratch&);
  /// The joint forces that the open tree needs for `qdd`, against a wrench on the task frame.
  void (*tree_forces)(const Linkage&, Scratch&, const double* qdd, const SpatialVector& wrench,
                      double* forces);
  /// The tree's mass matrix times `qdd`.
  void (*inertial_forces)(const Linkage&, Scratch&, const double* qdd, double* forces);

  template <Isa>
  static const MechanismKernels& table();
};

}  // namespace strutwork
