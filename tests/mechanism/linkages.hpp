// Small mechanisms whose motion and forces are known in closed form.
#pragma once

#include <strutwork/mechanism/mechanism.hpp>

#include "core/scalar.hpp"

namespace strutwork::test {

/// A uniform bar along x.
inline Body bar(double mass, double length) {
  const double across = mass * length * length / 12;
  return {mass, {length / 2, 0, 0}, Vector3(across / 50, across, across).asDiagonal()};
}

inline int add_hinge(MechanismSpec& spec, int parent, const Vector3& at, const Vector3& axis,
                     const Body& body = {}, double home = 0) {
  if (spec.tree.links.empty()) spec.tree.links.push_back({"base"});
  const std::string name = "link" + std::to_string(spec.tree.links.size());
  spec.tree.links.push_back({name, parent, {name, JointType::revolute, {at}, axis}, body});
  spec.home.resize(spec.tree.links.size());
  spec.home.back() = home;
  return static_cast<int>(spec.tree.links.size()) - 1;
}

/// A four-bar in the xy plane, with gravity along −y. By default its crank turns right round.
struct FourBar {
  double crank = 0.2, coupler = 0.7, rocker = 0.5, ground = 0.6;
  static constexpr int crank_link = 1, coupler_link = 2, rocker_link = 3;

  /// The task frame is the rocker's tip.
  MechanismSpec spec(LoopType type = LoopType::hinge) const {
    MechanismSpec spec{.driven = {crank_link}, .gravity = {0, -9.81, 0}};
    add_hinge(spec, 0, Vector3::Zero(), Vector3::UnitZ(), bar(1, crank), 1);
    add_hinge(spec, crank_link, {crank, 0, 0}, Vector3::UnitZ(), bar(2, coupler), -0.7);
    add_hinge(spec, 0, {ground, 0, 0}, Vector3::UnitZ(), bar(1.5, rocker), 1.2);
    spec.task = {rocker_link, {{rocker, 0, 0}}};
    spec.loops = {{"pin", type, {coupler_link, {{coupler, 0, 0}}}, *spec.task}};
    return spec;
  }

  struct Solution {
    double coupler_angle, rocker_angle, torque;
  };

  /// The textbook solution, with the crank's torque from the balance of power.
  Solution solve(double angle, double speed, double acceleration) const {
    using std::cos, std::sin;
    const double dx = crank * cos(angle) - ground, dy = crank * sin(angle), d = std::hypot(dx, dy);
    const double c = nearest_turn(std::atan2(dy, dx), pi) -
                     std::acos((square(rocker) + d * d - square(coupler)) / (2 * rocker * d));
    const double b = std::atan2(rocker * sin(c) - dy, rocker * cos(c) - dx), a = angle;
    // Each angle's first and second derivatives by the crank's.
    const double b1 = crank * sin(c - a) / (coupler * sin(b - c));
    const double c1 = crank * sin(b - a) / (rocker * sin(b - c));
    const double b2 = (rocker * c1 * c1 - crank * cos(a - c) - coupler * b1 * b1 * cos(b - c)) /
                      (coupler * sin(b - c));
    const double c2 = (rocker * c1 * c1 * cos(c - b) - crank * cos(a - b) - coupler * b1 * b1) /
                      (rocker * sin(b - c));
    const double crank_inertia = square(crank) / 3 + 2 * square(crank), cross = 2 * crank * coupler;
    const double coupler_inertia = 2 * square(coupler) / 3, rocker_inertia = square(rocker) / 2;
    const double inertia = crank_inertia + coupler_inertia * b1 * b1 + rocker_inertia * c1 * c1 +
                           cross * b1 * cos(a - b);
    const double inertia_slope = 2 * coupler_inertia * b1 * b2 + 2 * rocker_inertia * c1 * c2 +
                                 cross * (b2 * cos(a - b) - b1 * (1 - b1) * sin(a - b));
    const double weight =
        9.81 * (2.5 * crank * cos(a) + coupler * b1 * cos(b) + 0.75 * rocker * c1 * cos(c));
    return {b, c, inertia * acceleration + inertia_slope * speed * speed / 2 + weight};
  }
};

/// Two cranks with skew axes, and a rod between two ball joints, which can spin. The rod is cut in
/// two and welded, or else ends in a point loop.
inline MechanismSpec spatial_four_bar(LoopType type, double rod_offset = 0) {
  MechanismSpec spec{.driven = {1}};
  const int crank = add_hinge(spec, 0, Vector3::Zero(), Vector3::UnitZ(), bar(1, 0.15));
  const int rocker = add_hinge(spec, 0, {0.8, 0.1, 0.1}, Vector3::UnitY(), bar(1, 0.5), -1.7);
  const auto add_ball = [&](int parent, double at, Body body) {
    body.com.y() = rod_offset;
    int link = add_hinge(spec, parent, {at, 0, 0}, Vector3::UnitZ());
    link = add_hinge(spec, link, Vector3::Zero(), Vector3::UnitY(), {}, parent == crank ? -0.7 : 1);
    return add_hinge(spec, link, Vector3::Zero(), Vector3::UnitX(), body);
  };
  spec.task = {rocker, {{0.5, 0, 0}}};
  if (type == LoopType::point) {
    spec.loops = {{"", type, {add_ball(crank, 0.15, bar(0.6, 0.9)), {{0.9, 0, 0}}}, *spec.task}};
  } else {
    spec.loops = {{"",
                   type,
                   {add_ball(crank, 0.15, bar(0.3, 0.45)), {{0.45, 0, 0}}},
                   {add_ball(rocker, 0.5, bar(0.3, -0.45)), {{-0.45, 0, 0}}}}};
  }
  return spec;
}

/// A five-bar in the xy plane, driven at both base pivots. The task is where the two arms meet.
inline MechanismSpec five_bar() {
  MechanismSpec spec{.driven = {1, 3}, .freedoms = {0, 1}, .gravity = {0, -9.81, 0}};
  add_hinge(spec, 0, {-0.1, 0, 0}, Vector3::UnitZ(), bar(1, 0.3), 2.2);
  add_hinge(spec, 1, {0.3, 0, 0}, Vector3::UnitZ(), bar(0.5, 0.4), -1.4);
  add_hinge(spec, 0, {0.1, 0, 0}, Vector3::UnitZ(), bar(1, 0.3), pi - 2.2);
  add_hinge(spec, 3, {0.3, 0, 0}, Vector3::UnitZ(), bar(0.5, 0.4), 1.4);
  spec.task = {2, {{0.4, 0, 0}}};
  spec.loops = {{"", LoopType::point, *spec.task, {4, {{0.4, 0, 0}}}}};
  return spec;
}

inline JointVector values(std::initializer_list<double> list) {
  return JointVector::Map(list.begin(), static_cast<Eigen::Index>(list.size()));
}

}  // namespace strutwork::test
