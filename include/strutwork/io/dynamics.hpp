#pragma once

#include <strutwork/io/motion.hpp>
#include <strutwork/mechanism/mechanism.hpp>

namespace strutwork {

/// Any robot as a mechanism. Throws Error for a platform with no home.
Mechanism to_mechanism(const Robot& robot);

/// Whether a table gives a robot's motion as Quantity::pose or as Quantity::q. If it has both, the
/// one with rates counts; failing that, an arm's joints and any other robot's pose. For poses of an
/// arm or a mechanism it narrows the table to the columns that are present.
Quantity motion_quantity(const Robot& robot, TableReader& table);

/// Inverse dynamics of the next rows of a motion, from their poses or else their joint values.
using DynamicsSolver = std::function<void(const MotionRows& motion, const ForceRows& rows)>;

/// The solver for any robot. The layout's freedoms are the task. In a `motion` each row continues
/// from the last. It, or the solver, throws Error if the robot's forces cannot be found that way.
DynamicsSolver dynamics_solver(const Robot& robot, const TableLayout& layout, bool motion,
                               const Execution& execution = {}, const Rounding& rounding = {});

/// Forward dynamics under the `tau` and any `wrenches` of each row, which change evenly between the
/// times `t`. It starts at the first of the `poses` and `velocity`, or else of `q` and `qd`, or
/// else at home. After a row that fails, all do. Throws Error if `t` does not rise or the sizes
/// disagree.
ResultRows simulate(const Robot& robot, const MotionRows& rows, const Progress& progress = {});

/// More columns for a job to write.
struct DynamicsExtras {
  bool passive = false;  ///< The values of a mechanism's other joints.
  bool mass_matrix = false;
  bool reactions = false;
};

/// Each selects the columns that it reads, and returns the work on them.
TableJob dynamics_job(const Robot& robot, TableReader& table, const DynamicsExtras& extras = {});
TableJob simulation_job(const Robot& robot, TableReader& table, bool passive = false);

}  // namespace strutwork
