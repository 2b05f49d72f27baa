#pragma once

#include <strutwork/mechanism/solver.hpp>

#include "mechanism/chart.hpp"

namespace strutwork {

/// The tree's equations of motion, reduced to a linearized chart's coordinates by its basis. The
/// loops' forces do no work along the basis, so they never appear. Only the constructor allocates.
class Kinetics {
 public:
  explicit Kinetics(const Linkage& linkage);

  /// Chart::set_speeds(), but with no momentum in idle freedoms.
  Status set_speeds(Chart& chart, const double* speeds) noexcept;

  /// The drive forces for the rates that were set. Idle freedoms are left to accelerate.
  Status drive_forces(Chart& chart, const Vector6& wrench, JointVector& tau) noexcept;

  /// Factors the free coordinates' mass matrix, and returns its rank.
  int weigh_free(Chart& chart) noexcept;
  /// After that: adds to `qdd` what the joint forces `forces` give the free coordinates.
  void accelerate_free(Chart& chart, const double* forces, double* qdd) noexcept;

  /// The given coordinates' mass matrix, by slot, in a matrix of this size.
  Matrix mass_matrix(Chart& chart, int size);

 private:
  void isolate_idle(Chart& chart) noexcept;
  void momentum(Chart& chart, int coordinate, double* joints) noexcept;

  Matrix momenta_;  ///< Of the joints, for each free coordinate.
  Cholesky free_mass_;
  std::vector<double> forces_, joints_, amounts_;
};

/// The joint forces that the open tree needs for the chart's rates.
void tree_forces(Chart& chart, const Vector6& wrench, double* forces) noexcept;

// These need only the chart's frames and rates.
double total_energy(Chart& chart) noexcept;
double dissipated_power(Chart& chart) noexcept;
Reactions find_reactions(Chart& chart, const JointVector& tau, const Vector6& wrench);

/// The closing rows of the Jacobian, weighted.
Matrix closing_jacobian(const Linkage& linkage, const Scratch& work);

}  // namespace strutwork
