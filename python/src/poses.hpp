#pragma once

#include <strutwork/arm/task.hpp>

#include "run.hpp"

namespace strutwork::python {

/// Python's Pose: one or many, as the library keeps them.
struct Poses {
  Samples samples;

  static Poses one(const Pose& pose);
};

/// A Pose, a Result that has one, a list of those, matrices or a SciPy RigidTransform. Absent for
/// None.
Samples read_poses(const char* name, nb::handle object, const Run& run = {});
/// These throw Error for many.
Pose read_pose(const char* name, nb::handle object);
std::optional<Pose> read_optional_pose(const char* name, nb::handle object);

/// A target, whole or in parts. Each is None unless it was given.
struct TargetArguments {
  nb::handle pose, position, rotation;
  nb::handle direction = Py_None;
};

struct Target {
  Samples poses;
  bool has_position = true;
  Aim aim = Aim::orientation;  ///< How much of an orientation was given.
};

/// The parts that were not given are those of `rest`. Throws Error if none was.
Target read_target(TargetArguments given, const Pose& rest, const Run& run = {});

/// New arrays; a quaternion is w, x, y, z.
nb::object positions(const Samples& poses);
nb::object quaternions(const Samples& poses);
nb::object matrices(const Samples& poses);

void bind_poses(nb::module_& module);

}  // namespace strutwork::python
