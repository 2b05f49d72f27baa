#pragma once

#include <strutwork/arm/arm.hpp>
#include <strutwork/io/columns.hpp>

#include "core/start.hpp"
#include "run.hpp"

namespace strutwork::python {

/// Python's Result: an outcome for each sample, and the fields that the call fills.
class Result {
 public:
  explicit Result(Extent extent) : Result(Samples("outcomes", extent, shape_of<Outcome>())) {}

  static Result one(const PoseResult& solved);
  static Result one(const JointResult& solved);
  static Result one(const IkResult& solved);

  Extent extent() const { return outcomes_.extent(); }
  std::span<Outcome> outcomes() const { return outcomes_.as<Outcome>(); }

  /// Each gives a new field, whose values are not initialised.
  Samples add(const char* name, Shape shape) { return add({name, extent(), shape}); }
  Samples add_poses() { return add("pose", shape_of<Pose>()); }
  /// The columns that the program adds on request. Absent if there are none.
  Samples add_extras(const Columns& columns);
  Samples add(Samples field) { return fields_.emplace_back(std::move(field)); }

  /// Throws AttributeError if there is none.
  const Samples& field(std::string_view name) const;

  /// Makes every field of the row NaN, unless it is solved.
  void blank_if_unsolved(std::size_t row) const;

  static void bind(nb::module_& module);

 private:
  explicit Result(Samples outcomes) : outcomes_(std::move(outcomes)) { fields_.reserve(2); }

  template <class Make>
  nb::object cached(const char* name, const Make& make);
  Dict extras() const;
  Result pick(const Any& index) const;
  std::string repr() const;
  nb::tuple state() const;
  static Result from_state(const nb::tuple& state);

  Samples outcomes_;
  std::vector<Samples> fields_;
  std::vector<std::string> extra_names_;
  nb::object cache_;  ///< The arrays made so far, so that `result.matrix[i]` in a loop is cheap.
};

/// The rates that go in and come out of a kinematic solve: a speed, and perhaps an acceleration.
struct RateSamples {
  Samples speed, acceleration;

  static RateSamples of_joints(nb::handle qd, nb::handle qdd, int joints);
  static RateSamples of_poses(nb::handle velocity, nb::handle acceleration);

  /// The fields that answer these rates.
  RateSamples add_joint_fields(Result& result, int joints) const;
  RateSamples add_pose_fields(Result& result) const;

  /// Stores a row's rates. A row whose rates fail has failed.
  void put(const Result& result, std::size_t row, const JointRates& rates) const;
  void put(const Result& result, std::size_t row, const PoseRates& rates) const;

  /// Stores rates(row) for each solved row, if these fields are there.
  template <class Rates>
  void fill(const Result& result, const Run& run, const Rates& rates) const {
    if (!speed) return;
    run.quiet().each(result.extent(), [&](std::size_t row) {
      result.outcomes()[row].solved() ? put(result, row, rates(row))
                                      : result.blank_if_unsolved(row);
    });
  }
};

}  // namespace strutwork::python
