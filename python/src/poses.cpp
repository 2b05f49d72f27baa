#include "poses.hpp"

#include <fmt/format.h>

#include <cstring>
#include <strutwork/arm/arm.hpp>
#include <strutwork/io/columns.hpp>

#include "core/matrix_rows.hpp"
#include "result.hpp"

namespace strutwork::python {
namespace {

using RowMajor3 = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

template <class Make>
Samples make_poses(const char* name, Extent extent, const Run& run, const Make& make) {
  Samples poses(name, extent, shape_of<Pose>());
  Pose* const out = poses.as<Pose>().data();
  run.quiet().each(extent, [&](std::size_t row) { new (out + row) Pose(make(row)); });
  return poses;
}

/// An array of put(pose, values) for each pose.
template <class Put>
nb::object describe_each(const Samples& poses, Shape shape, const Put& put) {
  const Samples values("values", poses.extent(), shape);
  Run().each(poses.extent(), [&](std::size_t row) { put(poses.at<Pose>(row), values.row(row)); });
  return values.array();
}

bool is_array(nb::handle object) { return PyObject_CheckBuffer(object.ptr()) != 0; }
bool holds_poses(nb::handle object) {
  return nb::isinstance<Poses>(object) || nb::isinstance<Result>(object);
}
bool is_scipy_rotation(nb::handle object) {
  return !is_array(object) && !holds_poses(object) && nb::hasattr(object, "as_quat");
}

/// Quaternions or matrices.
Samples read_rotations(nb::handle object) {
  if (object.is_none()) return {};
  if (is_scipy_rotation(object)) {
    return Samples::read("rotation", numpy("roll")(object.attr("as_quat")(), 1, -1), 4);
  }
  const Doubles array = to_doubles(object, "rotation");
  for (const Shape shape : {Shape(4), Shape(3, 3)}) {
    if (Samples rotations = Samples::view("rotation", array, shape)) return rotations;
  }
  throw Error(
      "rotation must be a SciPy Rotation, quaternions of shape (4,) or (N, 4), or matrices of "
      "shape "
      "(3, 3) or (N, 3, 3), not an array of shape " +
      shape_text(array));
}

/// It is NaN unless the row is a rotation, by the same tests as in tables.
Quaternion rotation_at(const Samples& rotations, std::size_t row) {
  static const TableLayout quaternion_columns{.freedoms = {3, 4, 5}, .quaternion = true};
  if (rotations.shape().rank == 1) {
    return quaternion_columns.pose({rotations.row(row), 4}).orientation;
  }
  Matrix4 transform = Matrix4::Identity();
  transform.topLeftCorner<3, 3>() = RowMajor3::Map(rotations.row(row));
  return Pose::from_matrix(transform).orientation;
}

Target read_parts(const TargetArguments& given, const Pose& rest, const Run& run) {
  const Samples position = Samples::read("position", given.position, 3);
  const Samples direction = Samples::read("direction", given.direction, 3);
  const Samples rotation = read_rotations(given.rotation);
  if (rotation && direction) throw Error("give a rotation or a direction, not both");
  const auto make = [&](std::size_t row) {
    const Vector3& point = position ? position.at<Vector3>(row) : rest.position;
    if (direction) return pointing(point, direction.at<Vector3>(row));
    return Pose{point, rotation ? rotation_at(rotation, row) : rest.orientation};
  };
  const Aim aim = direction ? Aim::direction : rotation ? Aim::orientation : Aim::none;
  return {make_poses("pose", common_extent({position, rotation, direction}), run, make),
          static_cast<bool>(position), aim};
}

Poses from_euler(const ArrayLike& position, const ArrayLike& angles, std::string_view order) {
  const EulerOrder euler(order);
  const Samples points = Samples::read("position", position, 3);
  const Samples turns = Samples::read("angles", angles, 3);
  return {make_poses("pose", common_extent({points, turns}), {}, [&](std::size_t row) {
    return Pose{points.at<Vector3>(row), euler.rotation(turns.at<Vector3>(row))};
  })};
}

Array euler_angles(const Poses& self, std::string_view order) {
  return describe_each(self.samples, 3, [euler = EulerOrder(order)](const Pose& pose, double* out) {
    Vector3::Map(out) = euler.angles(pose.orientation);
  });
}

Any scipy_rotation(const Poses& self) {
  const nb::object type = nb::module_::import_("scipy.spatial.transform").attr("Rotation");
  return type.attr("from_quat")(numpy("roll")(quaternions(self.samples), -1, -1));
}

Poses inverse_poses(const Poses& self) {
  return {make_poses("pose", self.samples.extent(), {},
                     [&](std::size_t row) { return self.samples.at<Pose>(row).inverse(); })};
}

Poses composed(const Poses& self, const PoseLike& other) {
  const Samples &left = self.samples, right = read_poses("the other pose", other);
  return {make_poses("pose", common_extent({left, right}), {},
                     [&](std::size_t row) { return left.at<Pose>(row) * right.at<Pose>(row); })};
}

std::string poses_repr(const Poses& self) {
  if (!self.samples.extent().single) return fmt::format("<Pose: {} samples>", self.samples.count());
  const Pose& pose = self.samples.at<Pose>(0);
  const Vector3& p = pose.position;
  const Quaternion& q = pose.orientation;
  return fmt::format("Pose([{:.9g}, {:.9g}, {:.9g}], [{:.9g}, {:.9g}, {:.9g}, {:.9g}])", p.x(),
                     p.y(), p.z(), q.w(), q.x(), q.y(), q.z());
}

}  // namespace

Poses Poses::one(const Pose& pose) {
  return {make_poses("pose", {}, {}, [&](std::size_t) { return pose; })};
}

Samples read_poses(const char* name, nb::handle object, const Run& run) {
  if (object.is_none()) return {};
  if (nb::isinstance<Poses>(object)) return nb::cast<const Poses&>(object).samples;
  if (nb::isinstance<Result>(object)) return nb::cast<const Result&>(object).field("pose");
  if (!is_array(object) && nb::hasattr(object, "as_matrix")) {
    return read_poses(name, object.attr("as_matrix")(), run);
  }
  if (const bool is_list = nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object);
      is_list && nb::len(object) > 0 && holds_poses(object[0])) {
    std::vector<Pose> poses;
    for (const nb::handle item : object) {
      if (item.is_none()) throw Error(fmt::format("{} has None among its poses", name));
      poses.push_back(read_pose(name, item));
    }
    return Samples::copy(name, poses, Extent::many(poses.size()), shape_of<Pose>());
  }
  const Samples transforms = Samples::read(name, object, {4, 4});
  return make_poses(name, transforms.extent(), run,
                    [&](std::size_t row) { return pose_from_rows(transforms.row(row)); });
}

Pose read_pose(const char* name, nb::handle object) {
  const Samples poses = read_poses(name, object);
  if (!poses.extent().single) throw Error(fmt::format("{} must be a single pose", name));
  return poses.at<Pose>(0);
}

std::optional<Pose> read_optional_pose(const char* name, nb::handle object) {
  return object.is_none() ? std::nullopt : std::optional(read_pose(name, object));
}

Target read_target(TargetArguments given, const Pose& rest, const Run& run) {
  if (given.rotation.is_none() && !given.pose.is_none() && is_scipy_rotation(given.pose)) {
    std::swap(given.pose, given.rotation);
  }
  const bool in_parts =
      !given.position.is_none() || !given.rotation.is_none() || !given.direction.is_none();
  if (in_parts == !given.pose.is_none()) {
    throw Error("give either a pose, or its parts such as position= and rotation=");
  }
  return in_parts ? read_parts(given, rest, run) : Target{read_poses("pose", given.pose, run)};
}

nb::object positions(const Samples& poses) {
  return describe_each(poses, 3, [](const Pose& pose, double* out) {
    std::memcpy(out, pose.position.data(), sizeof(Vector3));
  });
}

nb::object quaternions(const Samples& poses) {
  const TableLayout columns{.freedoms = {3, 4, 5}, .quaternion = true};
  return describe_each(poses, 4, [&](const Pose& pose, double* out) {
    columns.pose_values(pose, {out, 4});
  });
}

nb::object matrices(const Samples& poses) { return describe_each(poses, {4, 4}, pose_to_rows); }

void bind_poses(nb::module_& module) {
  const auto construct = [](Poses* self, const ArrayLike& position, const RotationLike& rotation) {
    new (self) Poses{read_parts({Py_None, position, rotation}, Pose(), {}).poses};
  };
  nb::class_<Poses>(module, "Pose",
                    "One pose or many, which solvers read without a copy. It never changes: each "
                    "array that it gives is new.")
      .def("__init__", construct, optional("position"), optional("rotation"),
           "`position` is (3,) or (N, 3). `rotation` is a SciPy Rotation, quaternions as w, x, y, "
           "z, or 3×3 matrices. What is no rotation becomes NaN.")
      .def_static(
          "from_matrix", [](const PoseLike& matrix) { return Poses{read_poses("matrix", matrix)}; },
          "matrix"_a, "From (4, 4) or (N, 4, 4), or a SciPy RigidTransform.")
      .def_static("from_euler", from_euler, "position"_a, "angles"_a, "order"_a = "ZYX",
                  "The angles are in the order of the name: ZYX is Rz·Ry·Rx, from rz, ry, rx.")
      .def_prop_ro(
          "position", [](const Poses& self) -> Array { return positions(self.samples); },
          "(3,) or (N, 3), in metres.")
      .def_prop_ro(
          "quaternion", [](const Poses& self) -> Array { return quaternions(self.samples); },
          "(4,) or (N, 4), as w, x, y, z with w ≥ 0.")
      .def_prop_ro(
          "matrix", [](const Poses& self) -> Array { return matrices(self.samples); },
          "(4, 4) or (N, 4, 4).")
      .def_prop_ro("rotation", scipy_rotation, "A SciPy Rotation. SciPy refuses NaN.")
      .def("euler", euler_angles, "order"_a = "ZYX", "The angles that from_euler() takes.")
      .def("inverse", inverse_poses, "The inverse transform.")
      .def("__matmul__", composed)
      .def("__len__", [](const Poses& self) { return length(self.samples.extent()); })
      .def("__bool__", [](const Poses& self) { return self.samples.count() > 0; })
      .def("__getitem__",
           [](const Poses& self, const Any& index) { return Poses{self.samples.pick(index)}; })
      .def("__repr__", poses_repr)
      .def("__getstate__", [](const Poses& self) { return nb::make_tuple(self.samples.array()); })
      .def("__setstate__", [](Poses* self, const nb::tuple& state) {
        new (self) Poses{Samples::read("pose", state[0], shape_of<Pose>())};
      });
}

}  // namespace strutwork::python
