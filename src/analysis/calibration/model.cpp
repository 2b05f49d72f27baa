#include "analysis/calibration/model.hpp"

namespace strutwork::calibration {

void Adjuster::begin(std::string name, int part) {
  prefix_ = std::move(name);
  part_ = part;
}

double Adjuster::next(const std::string& name, bool is_angle, double nominal, double preference) {
  const auto index = static_cast<Eigen::Index>(parameters_.size());
  parameters_.push_back(
      {prefix_.empty() ? name : prefix_ + " " + name, is_angle, nominal, part_, preference});
  return offsets_.size() == 0 ? 0 : offsets_[index];
}

void Adjuster::length(const std::string& name, double& value, double preference) {
  value += next(name, false, value, preference);
}

void Adjuster::angle(const std::string& name, double& value, double preference) {
  value += next(name, true, value, preference);
}

void Adjuster::point(const std::string& name, Vector3& value, int dimensions, double preference) {
  for (int k = 0; k < dimensions; ++k) length(name + " " + "xyz"[k], value[k], preference);
}

void Adjuster::frame(const std::string& name, Pose& value, double preference) {
  point(name, value.position, 3, preference);
  Vector3 turn = Vector3::Zero();
  for (int k = 0; k < 3; ++k) angle(name + " turn " + "xyz"[k], turn[k], preference);
  value.orientation = from_rotation_vector(turn) * value.orientation;
}

Quaternion Adjuster::tilt(const std::string& name, Vector3& axis) {
  int nearest = 0;
  axis.cwiseAbs().maxCoeff(&nearest);
  Vector3 turn = Vector3::Zero();
  for (int k = 0; k < 3; ++k) {
    if (k != nearest) angle(name + " turn " + "xyz"[k], turn[k]);
  }
  Quaternion rotation = from_rotation_vector(turn);
  axis = rotation * axis;
  return rotation;
}

}  // namespace strutwork::calibration
