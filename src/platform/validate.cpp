#include "platform/validate.hpp"

#include "core/plain.hpp"

namespace strutwork {
namespace {

void demand(bool condition, const std::string& cause) {
  if (!condition) throw Error(cause);
}

void demand_point(const Vector3& point, const std::string& name) {
  demand(point.allFinite() && point.norm() < 1e9, name + " must be finite, and within 1e9 m");
}

void demand_amount(double value, const std::string& name) {
  demand(value >= 0 && value < infinity, name + " must be finite and not negative");
}

void demand_body(const Body& body, const std::string& name) {
  if (const char* fault = find_fault(body)) throw Error(name + ": " + fault);
}

void demand_range(const Range& range, const std::string& name) {
  demand(range.lower <= range.upper && range.lower < infinity && range.upper > -infinity,
         name + " must run from its lower limit to its upper");
}

void make_unit(Vector3& axis, const std::string& name) {
  demand(axis.allFinite() && axis.norm() > 1e-12, name + " must be finite and not zero");
  if (abs(axis.norm() - 1) > 1e-15) axis.normalize();
}

void validate_type(Strut& strut) {
  demand_body(strut.cylinder, "cylinder");
  demand_body(strut.piston, "piston");
  if (strut.u_axis) make_unit(*strut.u_axis, "u_axis");
  demand_amount(strut.u1_damping, "damping");
  demand_amount(strut.u2_damping, "damping");
}

template <class Type>
void validate_rod(Type& type) {
  make_unit(type.axis, "axis");
  demand(type.rod > 0 && type.rod < 1e9, "rod must be a positive length");
  demand(type.branch == 1 || type.branch == -1, "branch must be 1 or -1");
  demand_body(type.rod_body, "rod_body");
  demand_amount(type.elbow_damping, "damping");
  demand_amount(type.platform_damping, "damping");
}

void validate_type(Crank& crank) {
  validate_rod(crank);
  demand_point(crank.arm, "arm");
  demand(crank.arm.cross(crank.axis).norm() > 1e-9 * crank.rod,
         "arm must not be zero or lie along axis");
  demand_body(crank.crank_body, "crank_body");
  demand_amount(crank.rotor_inertia, "rotor_inertia");
}

void validate_type(Slider& slider) {
  validate_rod(slider);
  demand_body(slider.carriage, "carriage");
}

void validate_cone(Cone& cone, const std::string& name) {
  if (cone.axis) make_unit(*cone.axis, name + "'s axis");
  demand(cone.angle > 0 && (!cone.axis || cone.angle < infinity), name + " needs a positive angle");
}

void demand_positive(const std::optional<double>& value, const std::string& name) {
  demand(!value || (*value > 0 && *value < infinity), name + " must be positive");
}

void validate_leg(Leg& leg, bool has_home) {
  std::visit([](auto& type) { validate_type(type); }, leg.type);
  demand_point(leg.base, "base");
  demand_point(leg.platform, "platform");
  demand(std::isfinite(leg.zero), "zero must be finite");
  demand(has_home || !leg.zero_at_home, "its zero is at home, but the platform has no home");
  demand(leg.sign == 1 || leg.sign == -1, "sign must be 1 or -1");
  demand_range(leg.range, "range");
  demand_range(leg.force, "force");
  demand(leg.speed > 0, "speed must be positive");
  demand_positive(leg.noise, "noise");
  demand_positive(leg.resolution, "resolution");
  demand_positive(leg.stiffness, "stiffness");
  demand_amount(leg.diameter, "diameter");
  validate_cone(leg.base_cone, "base_cone");
  validate_cone(leg.platform_cone, "platform_cone");
  demand_amount(leg.damping, "damping");
  demand_amount(leg.friction, "friction");
}

}  // namespace

PartError leg_error(const PlatformSpec& spec, int index, const std::string& cause) {
  const std::string& name = spec.legs[index].name;
  return {index, "leg " + std::to_string(index + 1) + (name.empty() ? "" : " (" + name + ")") +
                     ": " + cause};
}

void validate(PlatformSpec& spec, int freedoms) {
  const int count = static_cast<int>(spec.legs.size());
  const std::string legs = "the platform has " + std::to_string(count) + " legs";
  demand(count >= freedoms, legs + ", but its freedoms need " + std::to_string(freedoms));
  demand(count <= max_joints, legs + ", but the limit is " + std::to_string(max_joints));
  demand_point(spec.pivot, "pivot");
  demand_point(spec.gravity, "gravity");
  if (spec.home) {
    demand_point(spec.home->position, "home");
    demand(is_usable(plain(*spec.home)), "home must have a unit quaternion");
    spec.home->orientation.normalize();
  }
  for (const Body& body : spec.bodies) demand_body(body, "a body of the platform");
  for (int i = 0; i < count; ++i) {
    try {
      validate_leg(spec.legs[i], spec.home.has_value());
    } catch (const Error& error) {
      throw leg_error(spec, i, error.what());
    }
  }
}

}  // namespace strutwork
