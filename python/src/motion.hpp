#pragma once

#include "robot.hpp"

namespace strutwork::python {

/// The quantity with this keyword.
Quantity read_quantity(std::string_view name);

/// A table's quantities, as keyword arguments give them. Those that are None are absent.
struct MotionArguments {
  nb::handle t = Py_None, pose = Py_None, velocity = Py_None, acceleration = Py_None;
  nb::handle q = Py_None, qd = Py_None, qdd = Py_None, tau = Py_None, wrench = Py_None;

  /// Throws Error for any other keyword.
  static MotionArguments from_keywords(const nb::kwargs& keywords);
};

/// The same as samples, each of one extent.
struct MotionInput {
  MotionInput(const AnyRobot& robot, const MotionArguments& given, const Run& run = {});

  /// Throws Error unless there are poses or joint values, and only their own rates. Where `t` is
  /// given, finds the rates that are not.
  void complete_rates(const AnyRobot& robot);

  MotionSamples samples() const;
  TableRows table_rows() const;
  /// With 0 for the rates and the wrench that are absent.
  MotionRows motion_rows() const;

  Samples t, poses, velocity, acceleration, q, qd, qdd, tau, wrench;
  Extent extent;
};

/// Each quantity that the rows have, under the name of its keyword.
std::vector<Samples> to_samples(const TableRows& rows, int joints);
Dict to_dict(const TableRows& rows, int joints);

}  // namespace strutwork::python
