#include "result.hpp"

#include <fmt/format.h>

#include <map>

#include "poses.hpp"

namespace strutwork::python {
namespace {

struct FieldInfo {
  const char* name;
  const char* doc;
};

/// The fields that Python sees as they are.
constexpr std::array plain_fields{
    FieldInfo{"q", "Joint values: (n,) or (N, n)."},
    FieldInfo{"qd", "Joint speeds."},
    FieldInfo{"qdd", "Joint accelerations."},
    FieldInfo{"tau", "Drive forces or torques, positive along the joint value."},
    FieldInfo{"velocity", "(6,) or (N, 6), in base axes: the linear part, then the angular."},
    FieldInfo{"acceleration", "As `velocity`."},
    FieldInfo{"nearest_q", "An arm's solution, or else the joint values that came nearest."},
    FieldInfo{"conditioning", "Of each of all poses: 1 at best, and 0 at a singularity."},
};
constexpr std::array other_fields{"pose", "connected", "extras", "row"};

/// The lasting copy of a field's name.
const char* field_name(std::string_view name) {
  for (const FieldInfo& field : plain_fields) {
    if (field.name == name) return field.name;
  }
  for (const char* other : other_fields) {
    if (other == name) return other;
  }
  throw Error("this result is from another version of strutwork");
}

/// read(outcome) as a Python number, or as an array with one for each sample.
template <class Read>
nb::object outcome_values(const Result& result, const Read& read) {
  using Value = decltype(read(Outcome()));
  if (result.extent().single) return nb::cast(read(result.outcomes()[0]));
  const std::size_t count = result.extent().count;
  const auto values = std::make_unique<Value[]>(count);
  std::ranges::transform(result.outcomes(), values.get(), read);
  return nb::ndarray<nb::numpy, Value>(values.get(), {count}).cast(nb::rv_policy::copy);
}

nb::object status_names(const Result& result) {
  if (result.extent().single) return nb::cast(to_string(result.outcomes()[0].status));
  nb::list names;
  for (int code = 0; code <= static_cast<int>(Status::bad_input); ++code) {
    names.append(to_string(static_cast<Status>(code)));
  }
  const auto code = [](const Outcome& outcome) {
    return static_cast<std::uint8_t>(outcome.status);
  };
  return numpy("take")(names, outcome_values(result, code));
}

bool is_ok(const Result& result) {
  if (!result.extent().single) throw Error("this result has many samples; use result.ok.all()");
  return result.outcomes()[0].ok();
}

RateSamples read_rates(Samples speed, Samples acceleration, const char* speed_name) {
  if (acceleration && !speed)
    throw Error(fmt::format("{} needs {}", acceleration.name(), speed_name));
  return {std::move(speed), std::move(acceleration)};
}

template <class Values>
void put_rates(const RateSamples& fields, const Result& result, std::size_t row, Status status,
               const Values& speed, const Values& acceleration) {
  merge_status(result.outcomes()[row], status);
  if (!result.outcomes()[row].solved()) return result.blank_if_unsolved(row);
  fields.speed.vector(row) = speed;
  if (fields.acceleration) fields.acceleration.vector(row) = acceleration;
}

}  // namespace

Result Result::one(const PoseResult& solved) {
  Result result(Extent{});
  result.outcomes()[0] = solved;
  result.add_poses().at<Pose>(0) = solved.pose;
  return result;
}

Result Result::one(const JointResult& solved) {
  Result result(Extent{});
  result.outcomes()[0] = solved;
  result.add("q", solved.q.size()).vector(0) = solved.q;
  return result;
}

Result Result::one(const IkResult& solved) {
  Result result = one(static_cast<const JointResult&>(solved));
  const JointVector& nearest = solved.nearest_q.size() > 0 ? solved.nearest_q : solved.q;
  result.add("nearest_q", nearest.size()).vector(0) = nearest;
  return result;
}

Samples Result::add_extras(const Columns& columns) {
  if (columns.empty()) return {};
  for (const Column& column : columns) extra_names_.push_back(column.name);
  return add("extras", columns.size());
}

const Samples& Result::field(std::string_view name) const {
  std::string present = "status";
  for (const Samples& field : fields_) {
    if (field.name() == name) return field;
  }
  for (const Samples& field : fields_) present.append(", ").append(field.name());
  throw nb::attribute_error(fmt::format("this result has no {}, only {}", name, present).c_str());
}

void Result::blank_if_unsolved(std::size_t row) const {
  if (outcomes()[row].solved()) return;
  for (const Samples& field : fields_) {
    if (field.name() != std::string_view("nearest_q")) field.vector(row).setConstant(not_a_number);
  }
}

template <class Make>
nb::object Result::cached(const char* name, const Make& make) {
  if (extent().single) return make();
  if (!cache_.is_valid()) cache_ = nb::dict();
  auto cache = nb::borrow<nb::dict>(cache_);
  if (!cache.contains(name)) cache[name] = make();
  return cache[name];
}

Dict Result::extras() const {
  nb::dict columns;
  if (extra_names_.empty()) return columns;
  const nb::object by_column = field("extras").array().attr("T");
  for (std::size_t i = 0; i < extra_names_.size(); ++i) {
    columns[extra_names_[i].c_str()] = by_column[i];
  }
  return columns;
}

Result Result::pick(const Any& index) const {
  Result picked(outcomes_.pick(index));
  for (const Samples& field : fields_) picked.add(field.pick(index));
  picked.extra_names_ = extra_names_;
  return picked;
}

std::string Result::repr() const {
  std::string text = "<Result: ";
  if (extent().single) {
    text += to_string(outcomes()[0].status);
  } else {
    std::map<Status, std::size_t> counts;
    for (const Outcome& outcome : outcomes()) ++counts[outcome.status];
    text += fmt::format("{} samples", extent().count);
    for (const auto& [status, count] : counts)
      text += fmt::format(", {} {}", count, to_string(status));
  }
  for (const Samples& field : fields_) {
    if (!extent().single || !outcomes()[0].solved()) {
      text.append(&field == fields_.data() ? "; " : ", ").append(field.name());
    } else if (field.name() == std::string_view("pose")) {
      text.append(", pose=").append(nb::repr(nb::cast(Poses{field})).c_str());
    } else {
      text += fmt::format(", {}=[{:.6g}]", field.name(), fmt::join(field.as(), ", "));
    }
  }
  return text + '>';
}

nb::tuple Result::state() const {
  nb::list fields;
  for (const Samples& field : fields_) {
    fields.append(
        nb::make_tuple(field.name(), field.shape().rank, field.shape().size(), field.array()));
  }
  return nb::make_tuple(outcomes_.array(), fields, extra_names_);
}

Result Result::from_state(const nb::tuple& state) {
  Result result(Samples::read("outcomes", state[0], shape_of<Outcome>()));
  for (const nb::handle field : state[1]) {
    const Shape shape = nb::cast<int>(field[1]) == 0 ? Shape() : nb::cast<std::size_t>(field[2]);
    result.add(Samples::read(field_name(nb::cast<std::string>(field[0])), field[3], shape));
  }
  result.extra_names_ = nb::cast<std::vector<std::string>>(state[2]);
  return result;
}

void Result::bind(nb::module_& module) {
  nb::class_<Result> type(
      module, "Result",
      "What a solver found. For many samples each field has a leading axis, and "
      "an index, a slice or a mask picks rows. Values are NaN unless `solved`.");
  const auto derived = [&](const char* name, auto make, const char* doc) {
    const auto get = [=](Result& self) -> Any {
      return self.cached(name, [&] { return make(self); });
    };
    type.def_prop_ro(name, get, doc);
  };
  const auto of_outcome = [&](const char* name, auto read, const char* doc) {
    derived(
        name, [=](const Result& self) { return outcome_values(self, read); }, doc);
  };
  const auto of_pose = [&](const char* name, nb::object (*make)(const Samples&), const char* doc) {
    derived(
        name, [=](const Result& self) { return make(self.field("pose")); }, doc);
  };
  derived("status", status_names,
          "'ok', 'out_of_range', 'unreachable', 'singular', 'no_convergence', 'inconsistent' or "
          "'bad_input', as in tables.");
  of_outcome(
      "ok", [](const Outcome& o) { return o.ok(); }, "Whether the status is 'ok'.");
  of_outcome(
      "solved", [](const Outcome& o) { return o.solved(); },
      "Whether there is an answer to read, though it may be past a limit.");
  of_outcome(
      "residual", [](const Outcome& o) { return o.residual; },
      "What the answer misses its input by, in metres.");
  of_outcome(
      "iterations", [](const Outcome& o) { return o.iterations; }, "The solver's steps.");
  of_outcome(
      "suspect", [](const Outcome& o) -> int { return o.suspect; },
      "The index of the joint whose reading was found faulty and left out, or -1.");
  of_pose("position", positions, "(3,) or (N, 3), in metres.");
  of_pose("quaternion", quaternions, "(4,) or (N, 4), as w, x, y, z with w ≥ 0.");
  of_pose("matrix", matrices, "(4, 4) or (N, 4, 4).");
  derived(
      "connected",
      [](const Result& self) { return self.field("connected").array().attr("__eq__")(1); },
      "Of each of all poses: whether fk() reaches it from home.");
  derived(
      "row", [](const Result& self) { return numpy("intp")(self.field("row").array()); },
      "Of each of ik_all()'s solutions: the index of its target.");
  for (const FieldInfo& field : plain_fields) {
    type.def_prop_ro(
        field.name,
        [name = field.name](const Result& self) -> Array { return self.field(name).array(); },
        field.doc);
  }
  type.def_prop_ro(
          "pose", [](const Result& self) { return Poses{self.field("pose")}; }, "The pose.")
      .def_prop_ro("extras", &Result::extras,
                   "Passive joints and reactions, if asked for, under the program's column names.")
      .def("__len__", [](const Result& self) { return length(self.extent()); })
      .def("__bool__", is_ok)
      .def("__getitem__", &Result::pick)
      .def("__repr__", &Result::repr)
      .def("__getstate__", &Result::state)
      .def("__setstate__",
           [](Result* self, const nb::tuple& state) { new (self) Result(from_state(state)); });
}

RateSamples RateSamples::of_joints(nb::handle qd, nb::handle qdd, int joints) {
  return read_rates(Samples::read("qd", qd, joints), Samples::read("qdd", qdd, joints), "qd");
}

RateSamples RateSamples::of_poses(nb::handle velocity, nb::handle acceleration) {
  return read_rates(Samples::read("velocity", velocity, 6),
                    Samples::read("acceleration", acceleration, 6), "velocity");
}

RateSamples RateSamples::add_joint_fields(Result& result, int joints) const {
  return {speed ? result.add("qd", joints) : Samples(),
          acceleration ? result.add("qdd", joints) : Samples()};
}

RateSamples RateSamples::add_pose_fields(Result& result) const {
  return {speed ? result.add("velocity", 6) : Samples(),
          acceleration ? result.add("acceleration", 6) : Samples()};
}

void RateSamples::put(const Result& result, std::size_t row, const JointRates& rates) const {
  put_rates(*this, result, row, rates.status, rates.qd, rates.qdd);
}

void RateSamples::put(const Result& result, std::size_t row, const PoseRates& rates) const {
  put_rates(*this, result, row, rates.status, rates.velocity, rates.acceleration);
}

}  // namespace strutwork::python
