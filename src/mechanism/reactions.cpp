// The forces inside a mechanism, which inverse dynamics has no need of.
#include "core/plain.hpp"
#include "mechanism/kinetics.hpp"

namespace strutwork {
namespace {

/// The least force along each closing row that supplies what the drives leave of `needed`.
Vector closing_forces(Chart& chart, Vector needed) {
  const Linkage& linkage = chart.linkage();
  const Matrix transposed = closing_jacobian(linkage, chart.work()).transpose();
  for (int j = 0; j < linkage.joints; ++j) needed[j] /= linkage.joint_weights[j];
  Vector forces = Vector::Zero(linkage.task_row);
  for (int pass = 0; pass < 4; ++pass) {  // Each pass removes most of the damping's error.
    forces += damped_least_squares(transposed, needed - transposed.lazyProduct(forces), 1e-9);
  }
  for (int row = 0; row < linkage.task_row; ++row) forces[row] *= linkage.row_weights[row];
  return forces;
}

Vector6 to_wrench(const Vec3<double>& force, const Vec3<double>& moment) {
  return {force.x, force.y, force.z, moment.x, moment.y, moment.z};
}

}  // namespace

Matrix closing_jacobian(const Linkage& linkage, const Scratch& work) {
  Matrix jacobian(linkage.task_row, linkage.joints);
  for (int j = 0; j < linkage.joints; ++j) {
    for (int row = 0; row < linkage.task_row; ++row) {
      jacobian(row, j) = work.jacobian[j * linkage.rows + row] * linkage.row_weights[row] /
                         linkage.joint_weights[j];
    }
  }
  return jacobian;
}

Reactions find_reactions(Chart& chart, const JointVector& tau, const Vector6& wrench) {
  const Linkage& linkage = chart.linkage();
  Scratch& work = chart.work();
  Vector needed(linkage.joints);
  tree_forces(chart, wrench, needed.data());
  for (int i = 0; i < tau.size(); ++i) needed[chart.model().drives[i]] -= tau[i];
  const Vector forces = closing_forces(chart, needed);

  Reactions reactions;
  for (std::size_t loop = 0; loop + 1 < linkage.closures.size(); ++loop) {
    const Closure& closure = linkage.closures[loop];
    const ClosureState& ends = work.closures[loop];
    Vector3 twist = Vector3::Zero();
    for (int k = 0; k < closure.angles; ++k) twist[k] = forces[closure.row + 3 + k];
    const Vec3<double> force = plain(forces.segment<3>(closure.row));
    const Vec3<double> moment = ends.second.axes * plain(twist);
    reactions.loops.push_back(to_wrench(force, moment));

    const SpatialVector carried{force, moment + cross(ends.first.point, force)};
    for (const int j : closure.first_path) work.nodes[j].load = work.nodes[j].load + carried * -1;
    for (const int j : closure.second_path) work.nodes[j].load = work.nodes[j].load + carried;
  }
  for (int j = 0; j < linkage.joints; ++j) {
    const SpatialVector& load = work.nodes[j].load;
    reactions.joints.push_back(
        to_wrench(load.linear, load.angular - cross(work.nodes[j].frame.point, load.linear)));
  }
  return reactions;
}

}  // namespace strutwork
