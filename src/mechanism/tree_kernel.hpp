// The recursions over the tree. They work in base axes, so nothing is transformed between nodes.
#pragma once

#include "core/friction.hpp"
#include "core/lanes.hpp"
#include "mechanism/linkage.hpp"

namespace strutwork::STRUTWORK_ISA {
namespace {

using V3 = Vec3<double>;
using M3 = Mat3<double>;

STRUTWORK_INLINE M3 product(const M3& a, const M3& b) { return {a * b.x, a * b.y, a * b.z}; }

STRUTWORK_INLINE void put(const V3& value, double* rows) {
  rows[0] = value.x;
  rows[1] = value.y;
  rows[2] = value.z;
}

STRUTWORK_INLINE void put_angles(const V3& value, int count, double* rows) {
  rows[3] = value.x;
  rows[4] = value.y;
  if (count == 3) rows[5] = value.z;
}

STRUTWORK_INLINE void place_nodes(const Linkage& linkage, Scratch& work) {
  const double* q = work.q.data();
  double *sines = work.sines.data()->lane, *cosines = work.cosines.data()->lane;
  for_each_group<Lanes>(linkage.joints, [&](std::size_t first, int count) STRUTWORK_LAMBDA {
    const SinCos<Lanes> turn = sin_cos(load_column<Lanes>(q + first, 1, count));
    turn.sin.store_aligned(sines + first);
    turn.cos.store_aligned(cosines + first);
  });
  NodeState* states = work.nodes.data();
  for (int j = 0; j < linkage.joints; ++j) {
    const Node& node = linkage.nodes[j];
    const NodeFrame& parent = states[node.origin.node].frame;
    const V3 point = parent.point + parent.axes * node.origin.point;
    const M3 axes = node.turned ? product(parent.axes, node.origin.axes) : parent.axes;
    if (node.prismatic) {
      states[j].frame = {axes, point + axes.z * q[j]};
      states[j].axis = {axes.z, {0, 0, 0}};
    } else {
      const double sine = sines[j], cosine = cosines[j];
      states[j].frame = {{axes.x * cosine + axes.y * sine, axes.y * cosine - axes.x * sine, axes.z},
                         point};
      states[j].axis = {cross(point, axes.z), axes.z};
    }
  }
}

/// The turn of a loop's first frame in its second, to first order; for a hinge, that of its axis.
STRUTWORK_INLINE V3 misalignment(const ClosureState& ends, int angles) {
  const M3 &first = ends.first.axes, &second = ends.second.axes;
  const V3 z = transposed_times(second, first.z);
  if (angles == 2) return {-z.y, z.x, 0};
  const M3 turn{transposed_times(second, first.x), transposed_times(second, first.y), z};
  return quaternion_of(turn).v * 2.0;
}

STRUTWORK_INLINE void place_closure(const Linkage& linkage, const Closure& closure,
                                    ClosureState& ends, Scratch& work) {
  const NodeState* states = work.nodes.data();
  const auto locate = [&](const Mount& mount, NodeFrame& end) STRUTWORK_LAMBDA {
    const NodeFrame& frame = states[mount.node].frame;
    end.point = frame.point + frame.axes * mount.point;
    if (closure.angles > 0) end.axes = product(frame.axes, mount.axes);
  };
  locate(closure.first, ends.first);
  locate(closure.second, ends.second);
  if (closure.row != linkage.task_row) {
    double* residual = &work.residual[closure.row];
    put(ends.first.point - ends.second.point, residual);
    if (closure.angles > 0) {
      put_angles(misalignment(ends, closure.angles), closure.angles, residual);
    }
  }

  const auto fill = [&](const std::vector<int>& path, V3 point, double sign) STRUTWORK_LAMBDA {
    for (const int j : path) {
      double* column = &work.jacobian[j * linkage.rows + closure.row];
      const SpatialVector axis = states[j].axis * sign;
      put(at_point(axis, point), column);
      if (closure.angles > 0) {
        put_angles(transposed_times(ends.second.axes, axis.angular), closure.angles, column);
      }
    }
  };
  fill(closure.first_path, ends.first.point, 1);
  fill(closure.second_path, ends.second.point, -1);
}

void place(const Linkage& linkage, Scratch& work) {
  place_nodes(linkage, work);
  ClosureState* ends = work.closures.data();
  for (const Closure& closure : linkage.closures) place_closure(linkage, closure, *ends++, work);
  for (const Coupling& mimic : linkage.couplings) {
    work.residual[mimic.row] =
        work.q[mimic.joint] - mimic.multiplier * work.q[mimic.leader] - mimic.offset;
  }
}

void move(const Linkage& linkage, Scratch& work) {
  NodeState* states = work.nodes.data();
  for (int j = 0; j < linkage.joints; ++j) {
    const NodeState& parent = states[linkage.nodes[j].origin.node];
    const SpatialVector carried = parent.velocity, own = states[j].axis * work.qd[j];
    const SpatialVector swept{
        cross(carried.angular, own.linear) + cross(carried.linear, own.angular),
        cross(carried.angular, own.angular)};
    states[j].drift = parent.drift + swept;
    states[j].velocity = carried + own;
  }
  const ClosureState* ends = work.closures.data();
  for (const Closure& closure : linkage.closures) {
    const NodeState &first = states[closure.first.node], &second = states[closure.second.node];
    double* drift = &work.drift[closure.row];
    put(point_acceleration(first.velocity, first.drift, ends->first.point) -
            point_acceleration(second.velocity, second.drift, ends->second.point),
        drift);
    if (closure.angles > 0) {
      const V3 turning = first.drift.angular - second.drift.angular +
                         cross(first.velocity.angular, second.velocity.angular);
      put_angles(transposed_times(ends->second.axes, turning), closure.angles, drift);
    }
    ++ends;
  }
}

/// Sets each node's load to what its own body needs: against gravity and at speed if `moving`.
template <bool moving>
STRUTWORK_INLINE void load_bodies(const Linkage& linkage, NodeState* states, const double* qdd) {
  states[linkage.joints].load = {};
  for (int j = 0; j < linkage.joints; ++j) {
    const Node& node = linkage.nodes[j];
    NodeState& state = states[j];
    SpatialVector acceleration = states[node.origin.node].push + state.axis * qdd[j];
    state.push = acceleration;
    if (!node.has_body) {
      state.load = {};
      continue;
    }
    if constexpr (moving) acceleration = acceleration + state.drift;
    const M3& axes = state.frame.axes;
    const V3 com = state.frame.point + axes * node.com;
    V3 moment = node.inertia * transposed_times(axes, acceleration.angular), force;
    if constexpr (moving) {
      const V3 spin = transposed_times(axes, state.velocity.angular);
      moment = moment + cross(spin, node.inertia * spin);
      force = (point_acceleration(state.velocity, acceleration, com) - linkage.gravity) * node.mass;
    } else {
      force = at_point(acceleration, com) * node.mass;
    }
    state.load = {force, axes * moment + cross(com, force)};
  }
}

/// Passes the loads down to the base, and takes each joint's share.
template <bool moving>
STRUTWORK_INLINE void gather_loads(const Linkage& linkage, Scratch& work, const double* qdd,
                                   double* forces) {
  NodeState* states = work.nodes.data();
  for (int j = linkage.joints - 1; j >= 0; --j) {
    const Node& node = linkage.nodes[j];
    const SpatialVector load = states[j].load, &axis = states[j].axis;
    double force = dot(axis.linear, load.linear) + dot(axis.angular, load.angular) +
                   node.rotor_inertia * qdd[j];
    if constexpr (moving) force += friction_force(node.damping, node.friction, work.qd[j]);
    forces[j] = force;
    if (const int parent = node.origin.node; parent != linkage.joints) {
      states[parent].load = states[parent].load + load;
    }
  }
}

void tree_forces(const Linkage& linkage, Scratch& work, const double* qdd,
                 const SpatialVector& wrench, double* forces) {
  NodeState* states = work.nodes.data();
  load_bodies<true>(linkage, states, qdd);
  for (const NodeDamper& damper : linkage.dampers) {
    const V3 torque = resisted_spin(damper, states) * damper.damping;
    V3 &first = states[damper.first].load.angular, &second = states[damper.second].load.angular;
    first = first + torque;
    second = second - torque;
  }
  SpatialVector& task = states[linkage.closures.back().first.node].load;
  const V3 moment = wrench.angular + cross(work.closures.back().first.point, wrench.linear);
  task = {task.linear - wrench.linear, task.angular - moment};
  gather_loads<true>(linkage, work, qdd, forces);
}

void inertial_forces(const Linkage& linkage, Scratch& work, const double* qdd, double* forces) {
  load_bodies<false>(linkage, work.nodes.data(), qdd);
  gather_loads<false>(linkage, work, qdd, forces);
}

}  // namespace
}  // namespace strutwork::STRUTWORK_ISA
