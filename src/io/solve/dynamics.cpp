#include <strutwork/arm/to_mechanism.hpp>
#include <strutwork/core/error.hpp>
#include <strutwork/platform/to_mechanism.hpp>

#include "io/solve/dynamics_rows.hpp"

namespace strutwork {
namespace {

RowDynamics any_row_dynamics(const Robot& robot, const DynamicsSettings& settings) {
  return std::visit([&](const auto& model) { return row_dynamics(model, settings); }, robot);
}

}  // namespace

Mechanism to_mechanism(const Robot& robot) {
  if (const auto* platform = std::get_if<Platform>(&robot)) return to_mechanism(*platform);
  if (const auto* arm = std::get_if<Arm>(&robot)) return to_mechanism(*arm);
  return std::get<Mechanism>(robot);
}

Quantity motion_quantity(const Robot& robot, TableReader& table) {
  const auto* mechanism = std::get_if<Mechanism>(&robot);
  if (mechanism && !mechanism->spec().task) return Quantity::q;
  const bool is_arm = std::holds_alternative<Arm>(robot), has_pose = table.has(Quantity::pose);
  const bool by_rates = table.has(Quantity::qd) != table.has(Quantity::velocity);
  const bool prefer_joints = by_rates ? table.has(Quantity::qd) : is_arm;
  if (table.has(Quantity::q) ? !has_pose || prefer_joints : !has_pose && is_arm) return Quantity::q;
  if (is_arm || mechanism) table.keep_present_freedoms();
  return Quantity::pose;
}

Columns mass_matrix_columns(const TableLayout& layout, bool of_joints) {
  const Columns coordinates =
      of_joints ? TableLayout{.joints = std::vector<TableJoint>(layout.joints.size())}.columns(
                      Quantity::q)
                : TableLayout{.freedoms = layout.freedoms}.columns(Quantity::pose);
  Columns columns;
  for (const Column& row : coordinates) {
    for (const Column& column : coordinates)
      columns.push_back({"m_" + row.name + '_' + column.name});
  }
  return columns;
}

double* put_task_mass_matrix(const Matrix6& mass, const TableLayout& layout, double* next) {
  for (const int row : layout.freedoms) {
    for (const int column : layout.freedoms) *next++ = mass(row, column);
  }
  return next;
}

DynamicsSolver dynamics_solver(const Robot& robot, const TableLayout& layout, bool motion,
                               const Execution& execution, const Rounding& rounding) {
  return [solve = any_row_dynamics(robot, {layout, motion, execution, {}, false, rounding}).solve](
             const MotionRows& rows, const ForceRows& forces) { solve(rows, forces, {}); };
}

TableJob dynamics_job(const Robot& robot, TableReader& table, const DynamicsExtras& extras) {
  const Quantity position = motion_quantity(robot, table);
  MotionReader reader(table, position);
  RowDynamics dynamics =
      any_row_dynamics(robot, {table.layout(), table.is_motion(), table.execution(), extras,
                               position == Quantity::q, table.rounding()});
  const auto angles = std::ranges::count_if(table.layout().freedoms, [](int k) { return k >= 3; });
  if (position == Quantity::pose && angles == 2 && reader.lookahead() > 0) {
    throw Error(
        "two angles alone do not give the angular velocity; pass the table through ik first");
  }

  TableJob job{.results = {Quantity::q, Quantity::tau},
               .extra = dynamics.extra,
               .lookahead = reader.lookahead()};
  if (reader.moves()) job.results.insert(job.results.begin() + 1, {Quantity::qd, Quantity::qdd});
  job.solve = [reader, solve = std::move(dynamics.solve)](const InputRows& in,
                                                          ResultRows& out) mutable {
    solve(reader.next(in, out.count), {out.outcomes, out.tau, out.q, out.qd, out.qdd}, out.extra);
  };
  return job;
}

}  // namespace strutwork
