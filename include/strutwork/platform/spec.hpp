#pragma once

#include <optional>
#include <string>
#include <strutwork/core/types.hpp>
#include <variant>
#include <vector>

namespace strutwork {

/// A leg that changes its length, or a straight cable. Its geometric value is that length.
struct Strut {
  Body cylinder;
  Body piston;
  std::optional<Vector3> u_axis;  ///< The universal joint's axis that is fixed in the base.
  double u1_damping = 0;
  double u2_damping = 0;
};

/// An arm that turns about `axis`, and a rod from its tip. Its geometric value is the arm's angle.
struct Crank {
  Vector3 axis = Vector3::UnitZ();
  Vector3 arm = Vector3::Zero();  ///< From the base point to the tip, at angle 0.
  double rod = 0;
  int branch = 1;  ///< The sign of axis·((tip − base) × (platform joint − tip)).
  Body crank_body;
  Body rod_body;
  double rotor_inertia = 0;
  double elbow_damping = 0;
  double platform_damping = 0;
};

/// A carriage that runs along `axis`, and a rod from it. Its geometric value is the travel.
struct Slider {
  Vector3 axis = Vector3::UnitZ();
  double rod = 0;
  int branch = 1;  ///< The sign of axis·(platform joint − carriage).
  Body carriage;
  Body rod_body;
  double elbow_damping = 0;
  double platform_damping = 0;
};

/// How far a joint lets its strut or rod lean.
struct Cone {
  double angle = infinity;      ///< The largest angle from `axis`.
  std::optional<Vector3> axis;  ///< Points into the leg. By default, along the leg at home.
};

/// One actuated leg. Its joint value is sign · (geometric value − zero).
struct Leg {
  std::string name;
  std::variant<Strut, Crank, Slider> type;
  Vector3 base = Vector3::Zero();
  Vector3 platform = Vector3::Zero();  ///< In the platform's frame.
  double zero = 0;
  bool zero_at_home = false;  ///< Take `zero` from the home pose.
  int sign = 1;
  Range range;
  double speed = infinity;
  Range force;
  std::optional<double> noise;  ///< The sensor's standard deviation, as a joint value.
  double damping = 0;           ///< Viscous, in the drive.
  double friction = 0;          ///< Coulomb, in the drive.

  // Only the workspace analysis reads the rest.
  Cone base_cone;       ///< In the base's frame. A crank's is at its tip, and is given at angle 0.
  Cone platform_cone;   ///< In the platform's frame.
  double diameter = 0;  ///< Of the strut or rod, which others must clear.
  std::optional<double> stiffness;   ///< Force or torque for each unit of the joint value.
  std::optional<double> resolution;  ///< The sensor's step, as a joint value.
};

/// The platform's freedoms.
enum class Motion {
  spatial,      ///< All six.
  planar,       ///< x, y and the turn about z.
  translation,  ///< x, y and z.
};

/// A rigid body held by legs, in SI units and radians. In a pose, the platform's point p lies at
/// position + pivot + R·(p − pivot).
struct PlatformSpec {
  std::string name;
  Motion motion = Motion::spatial;
  std::optional<Pose> home;
  Vector3 pivot = Vector3::Zero();
  std::vector<Leg> legs;
  std::vector<Body> bodies;  ///< Fixed to the platform, in its frame.
  Vector3 gravity{0, 0, -9.81};
};

}  // namespace strutwork
