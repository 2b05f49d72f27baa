// Between callers' values for the drives and the engine's for every joint.
#pragma once

#include "mechanism/model.hpp"

namespace strutwork {

inline JointVector of_drives(const MechanismModel& model, std::span<const double> joints) {
  JointVector values(model.drives.size());
  for (int i = 0; i < values.size(); ++i) values[i] = joints[model.drives[i]];
  return values;
}

inline JointVector unknown_drives(const MechanismModel& model) {
  return JointVector::Constant(std::ssize(model.drives), not_a_number);
}

/// Whether values are finite, and small enough that their products are.
template <class Values>
bool is_moderate(const Values& values) {
  return values.squaredNorm() < 1e100;
}

/// Whether `q` has a usable value for each drive.
inline bool places_drives(const MechanismModel& model, const Joints& q) {
  return q.size() == std::ssize(model.drives) && q.squaredNorm() < 1e18;
}

/// Whether `rates` has a usable value for each drive, or none at all.
inline bool fits_drives(const MechanismModel& model, const Joints& rates) {
  return (rates.size() == 0 || rates.size() == std::ssize(model.drives)) && is_moderate(rates);
}

inline bool fits_task(const MechanismModel& model, const Vector6& wrench) {
  return model.spec.task ? is_moderate(wrench) : wrench.isZero(0);
}

inline const double* data_or_null(const Joints& rates) {
  return rates.size() > 0 ? rates.data() : nullptr;
}

}  // namespace strutwork
