// A robot as calibration sees it: poses that depend on readings and on a list of parameters.
#pragma once

#include <functional>
#include <strutwork/analysis/calibration.hpp>

namespace strutwork::calibration {

struct Parameter {
  std::string name;
  bool angle = false;
  double nominal = 0;
  int part = 0;  ///< The leg that it belongs to.
  /// Of parameters that do the same to the poses, the one with the most of this is fitted.
  double preference = 1;
};

/// Adds offsets to the numbers of a design as a function names them, and lists what was named. So
/// one function defines a robot's parameters.
class Adjuster {
 public:
  /// With no offsets it only lists.
  explicit Adjuster(Vector offsets = {}) : offsets_(std::move(offsets)) {}

  /// What follows belongs to this part, and its names start with `name`.
  void begin(std::string name, int part = 0);

  void length(const std::string& name, double& value, double preference = 1);
  void angle(const std::string& name, double& value, double preference = 1);
  /// The first `dimensions` coordinates.
  void point(const std::string& name, Vector3& value, int dimensions = 3, double preference = 1);
  /// Moves a frame along and about its parent's axes.
  void frame(const std::string& name, Pose& value, double preference = 1);
  /// Turns a unit vector, about the two base axes that are farthest from it, and returns the turn.
  Quaternion tilt(const std::string& name, Vector3& axis);

  const std::vector<Parameter>& parameters() const { return parameters_; }

 private:
  double next(const std::string& name, bool is_angle, double nominal, double preference);

  Vector offsets_;
  std::vector<Parameter> parameters_;
  std::string prefix_;
  int part_ = 0;
};

struct Prediction {
  Pose pose = Pose::invalid();
  Vector closure;  ///< What each of a platform's redundant legs misses the pose by.
  /// By each parameter: the pose's six coordinates, then `closure`.
  Matrix slopes;
};

/// The pose at the readings `q`, or NaN. A platform takes the one `near`, or the one connected to
/// home.
using Predictor = std::function<Prediction(const Joints& q, const std::optional<Pose>& near)>;

struct Model {
  std::vector<Parameter> parameters;
  int joint_count = 0;
  double size = 0;
  std::vector<int> freedoms;  ///< The entries of a Vector6 that it moves in.
  int closures = 0;           ///< The size of Prediction::closure.
  /// The robot with offsets from its nominal parameters. Throws Error if it is unusable.
  std::function<Predictor(const Vector& offsets, bool with_slopes)> at;

  /// The length or angle that counts as 1 for a parameter.
  double scale(std::size_t parameter) const { return parameters[parameter].angle ? 1 : size; }
};

Model model_of(const Platform& platform);
Model model_of(const Arm& arm);
Platform adjusted(const Platform& platform, const Vector& offsets);
Arm adjusted(const Arm& arm, const Vector& offsets);

/// A robot with one parameter a little under its value, and a little over.
template <class Robot>
struct Nudged {
  Robot under, over;
  double width;
};

/// Central differences of the geometry make(offsets), from which a model works out its slopes.
template <class Make>
auto nudged(const Model& model, const Vector& offsets, const Make& make) {
  std::vector<Nudged<decltype(make(offsets))>> result;
  for (Eigen::Index k = 0; k < offsets.size(); ++k) {
    const Vector step = Vector::Unit(offsets.size(), k) * 1e-6 * model.scale(k);
    result.push_back({make(offsets - step), make(offsets + step), 2 * step[k]});
  }
  return result;
}

}  // namespace strutwork::calibration
