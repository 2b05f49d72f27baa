#pragma once

#include <array>

#include "analysis/calibration/least_squares.hpp"
#include "analysis/calibration/model.hpp"

namespace strutwork::calibration {

using Rows = std::vector<int>;

/// The kinds of residual. Each has a noise of its own.
enum Group { position_group, angle_group, closure_group, group_count };

/// A model beside its measurements. The unknowns are offsets from the model's nominal parameters,
/// then from the instrument's frame. They and the residuals are in radians and robot sizes.
class Problem {
 public:
  /// It keeps the spans. Throws Error if their sizes disagree or are too large.
  Problem(Model model, std::span<const double> q, std::span<const Pose> measured,
          const CalibrationOptions& options, int threads);

  const Model& model() const { return model_; }
  /// The model's, then the instrument's.
  const std::vector<Parameter>& parameters() const { return parameters_; }
  int unknowns() const { return static_cast<int>(parameters_.size()); }
  double scale(int unknown) const { return parameters_[unknown].angle ? 1 : model_.size; }

  int row_count() const { return static_cast<int>(measured_.size()); }
  Eigen::Map<const Eigen::VectorXd> readings(int row) const;
  /// The group of each of a row's residuals.
  const std::vector<Group>& groups() const { return groups_; }
  int width() const { return static_cast<int>(groups_.size()); }
  /// How many of a row's residuals are independent, in one group and in all.
  int equations(Group group) const;
  int equations() const;

  /// Finds each row's nominal pose, which settles its assembly mode, and returns the rows that
  /// have one. Call it first.
  Rows locate();
  /// Puts the instrument's frame, if it is unknown, where the nominal poses fit `rows` best.
  void align_instrument(const Rows& rows);

  /// The residuals of each row in turn. Those of a row with no pose are NaN.
  Misfit misfit(const Vector& x, const Rows& rows, bool with_slopes) const;

  Vector model_offsets(const Vector& x) const;
  std::optional<Pose> instrument(const Vector& x) const;

 private:
  void add_instrument_slopes(const Pose& frame, Prediction& prediction) const;
  bool reads_angles() const { return equations(angle_group) > 0; }

  Model model_;
  std::span<const double> q_;
  std::span<const Pose> measured_;
  int threads_;
  std::vector<Parameter> parameters_;
  std::vector<int> coordinates_;  ///< Which of a Prediction's slopes each residual has.
  std::vector<Group> groups_;
  std::vector<int> instrument_freedoms_;
  Pose instrument_;
  std::vector<Pose> nominal_;
};

}  // namespace strutwork::calibration
