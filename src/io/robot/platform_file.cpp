// The keys of a platform's file.
#include "core/scalar.hpp"
#include "io/robot/kinds.hpp"

namespace strutwork {
namespace {

/// `damping` is a table with the drive's and two passive joints', or just the drive's.
void describe_damping(Section& keys, Leg& leg, std::string_view first_key, double& first,
                      std::string_view second_key, double& second) {
  if (keys.holds("damping", TomlValue::Kind::number)) return keys.required("damping", leg.damping);
  keys.table("damping", [&](Section& damping) {
    damping.optional("drive", leg.damping);
    damping.optional(first_key, first);
    damping.optional(second_key, second);
  });
}

template <class RodLeg>
void describe_rod(Section& keys, Leg& leg, RodLeg& type) {
  keys.required("rod", type.rod, Dimension::length);
  keys.required("branch", type.branch);
  keys.optional("rod_body", type.rod_body);
  describe_damping(keys, leg, "elbow", type.elbow_damping, "platform", type.platform_damping);
}

void describe_leg_type(Section& keys, Leg& leg, Strut& strut) {
  keys.optional("u_axis", strut.u_axis);
  keys.optional("cylinder", strut.cylinder);
  keys.optional("piston", strut.piston);
  describe_damping(keys, leg, "u1", strut.u1_damping, "u2", strut.u2_damping);
}

void describe_leg_type(Section& keys, Leg& leg, Crank& crank) {
  keys.required("axis", crank.axis);
  keys.required("arm", crank.arm, Dimension::length);
  describe_rod(keys, leg, crank);
  keys.optional("crank_body", crank.crank_body);
  keys.optional("rotor_inertia", crank.rotor_inertia);
}

void describe_leg_type(Section& keys, Leg& leg, Slider& slider) {
  keys.required("axis", slider.axis);
  describe_rod(keys, leg, slider);
  keys.optional("carriage", slider.carriage);
}

void describe_zero(Section& keys, Leg& leg, Dimension joint) {
  if (leg.zero_at_home || keys.holds("zero", TomlValue::Kind::text)) {
    int home = 0;
    keys.choice("zero", home, {"home"});
    leg.zero_at_home = true;
  } else {
    keys.optional("zero", leg.zero, joint);
  }
}

void describe_cone(Section& keys, std::string_view key, Cone& cone) {
  if (keys.holds(key, TomlValue::Kind::number)) {
    return keys.required(key, cone.angle, Dimension::angle);
  }
  keys.table(key, [&](Section& parts) {
    parts.optional("axis", cone.axis);
    parts.optional("angle", cone.angle, Dimension::angle, infinity);
  });
}

void describe_leg(Section& keys, Leg& leg) {
  keys.optional("name", leg.name);
  keys.choice("type", leg.type, {"strut", "crank", "slider"});
  keys.required("base", leg.base, Dimension::length);
  keys.required("platform", leg.platform, Dimension::length);
  std::visit([&](auto& type) { describe_leg_type(keys, leg, type); }, leg.type);

  const Dimension joint =
      std::holds_alternative<Crank>(leg.type) ? Dimension::angle : Dimension::length;
  describe_zero(keys, leg, joint);
  keys.optional("sign", leg.sign, Dimension::none, 1);
  keys.optional("range", leg.range, joint);
  keys.optional("speed", leg.speed, joint, infinity);
  keys.limits("force", leg.force);
  keys.optional("noise", leg.noise, joint);
  keys.optional("friction", leg.friction);
  describe_cone(keys, "base_cone", leg.base_cone);
  describe_cone(keys, "platform_cone", leg.platform_cone);
  keys.optional("diameter", leg.diameter, Dimension::length);
  keys.optional("stiffness", leg.stiffness);
  keys.optional("resolution", leg.resolution, joint);
}

void turn(Strut& strut, const Quaternion& by) {
  if (strut.u_axis) strut.u_axis = by * *strut.u_axis;
}

void turn(Crank& crank, const Quaternion& by) {
  crank.axis = by * crank.axis;
  crank.arm = by * crank.arm;
}

void turn(Slider& slider, const Quaternion& by) {
  slider.axis = by * slider.axis;
  slider.carriage = transformed(slider.carriage, {Vector3::Zero(), by});
}

/// The legs, and then copies of them at even steps about z.
std::vector<Leg> repeated_about_z(const std::vector<Leg>& sector, int count) {
  std::vector<Leg> legs;
  for (int step = 0; step < count; ++step) {
    const Quaternion by = from_rotation_vector({0, 0, 2 * pi * step / count});
    for (Leg leg : sector) {
      if (!leg.name.empty()) leg.name += std::to_string(step + 1);
      leg.base = by * leg.base;
      leg.platform = by * leg.platform;
      for (Cone* cone : {&leg.base_cone, &leg.platform_cone}) {
        if (cone->axis) cone->axis = by * *cone->axis;
      }
      std::visit([&](auto& type) { turn(type, by); }, leg.type);
      legs.push_back(std::move(leg));
    }
  }
  return legs;
}

void describe_platform(Section& root, PlatformSpec& spec) {
  int symmetry = 1;
  describe_name_and_gravity(root, spec.name, spec.gravity);
  root.table("platform", [&](Section& keys) {
    keys.choice("motion", spec.motion, {"spatial", "planar", "translation"}, false);
    keys.file().planar = spec.motion == Motion::planar;
    keys.optional("home", spec.home);
    keys.optional("pivot", spec.pivot, Dimension::length);
    keys.optional("symmetry", symmetry, Dimension::none, 1);
    if (symmetry < 1 || symmetry > max_joints) {
      keys.fail("symmetry", "\"symmetry\" must be from 1 to " + std::to_string(max_joints));
    }
    keys.tables("body", spec.bodies, Section::describe_body);
  });
  root.tables("leg", spec.legs, describe_leg);
  if (symmetry > 1 && spec.legs.size() <= max_joints)
    spec.legs = repeated_about_z(spec.legs, symmetry);
}

}  // namespace

Robot read_platform(Section& root) {
  PlatformSpec spec;
  describe_platform(root, spec);
  return root.build("leg", [&] { return Platform(std::move(spec)); });
}

void write_robot(Section& root, const Platform& platform) {
  PlatformSpec spec = platform.spec();
  describe_platform(root, spec);
}

void fill_layout(TableLayout& layout, const Platform& platform) {
  for (int leg = 0; leg < platform.joint_count(); ++leg) {
    layout.joints.push_back({platform.spec().legs[leg].name, platform.is_rotary(leg)});
  }
  layout.freedoms.assign(platform.freedoms().begin(), platform.freedoms().end());
  layout.rest = platform.spec().home.value_or(Pose());
}

}  // namespace strutwork
