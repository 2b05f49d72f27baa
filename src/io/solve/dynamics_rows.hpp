// Inverse dynamics of a table's rows, for each kind of robot.
#pragma once

#include <strutwork/io/dynamics.hpp>

namespace strutwork {

struct DynamicsSettings {
  TableLayout layout;
  bool motion;
  Execution execution;
  DynamicsExtras extras;
  bool from_joints = false;  ///< It decides only the coordinates of the extra mass matrix.
  Rounding rounding;
};

struct RowDynamics {
  Columns extra;
  /// The span has a row of `extra` for each row.
  std::function<void(const MotionRows&, const ForceRows&, std::span<double>)> solve;
};

RowDynamics row_dynamics(const Platform& platform, const DynamicsSettings& settings);
RowDynamics row_dynamics(const Arm& arm, const DynamicsSettings& settings);
RowDynamics row_dynamics(const Mechanism& mechanism, const DynamicsSettings& settings);

/// The columns of a mass matrix, row by row, for the task's freedoms or else for the joints.
Columns mass_matrix_columns(const TableLayout& layout, bool of_joints);

/// Each writes its numbers at `next`, and returns the place after them.
double* put_task_mass_matrix(const Matrix6& mass, const TableLayout& layout, double* next);
template <class Values>
double* put_values(const Values& values, double* next) {
  return std::copy_n(values.data(), values.size(), next);
}

}  // namespace strutwork
