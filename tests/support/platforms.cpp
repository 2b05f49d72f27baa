#include "support/platforms.hpp"

#include "core/scalar.hpp"

namespace strutwork::test {
namespace {

Vector3 on_circle(double radius, double degrees, double z = 0) {
  return {radius * std::cos(degrees * pi / 180), radius * std::sin(degrees * pi / 180), z};
}

/// The bearing of a hexapod's joint, when its pairs are `half_gap` degrees either side of 120°
/// marks.
double bearing(int leg, double half_gap) {
  const int pair = leg / 2;
  return 120.0 * pair + (leg % 2 == 0 ? -half_gap : half_gap);
}

Leg make_leg(const decltype(Leg::type)& type, const Vector3& base, const Vector3& platform) {
  return {.type = type, .base = base, .platform = platform};
}

Leg hexapod_leg(int i, int type) {
  const Vector3 platform = on_circle(0.35, bearing(i, 48));
  const Vector3 base = on_circle(0.6, bearing(i, 12));
  if (type == 0) return make_leg(Strut(), base, platform);
  if (type == 1) return make_leg(Slider(), base, platform);
  const double side = i % 2 == 0 ? -1 : 1;
  return make_leg(
      Crank{.axis = on_circle(1, bearing(i, 0)), .arm = on_circle(0.25, bearing(i, 0) + 90 * side)},
      base, platform);
}

std::vector<Leg> regular_legs(Family family) {
  std::vector<Leg> legs;
  const auto add = [&](int count, const auto& leg) {
    for (int i = 0; i < count; ++i) legs.push_back(leg(i));
  };
  switch (family) {
    case Family::stewart:
    case Family::shake_table:
    case Family::twelve_legs:
      add(6, [](int i) { return hexapod_leg(i, 0); });
      add(family == Family::stewart       ? 0
          : family == Family::shake_table ? 1
                                          : 6,
          [](int i) {
            return make_leg(Strut(), on_circle(0.9, bearing(i, 45), 0.2),
                            on_circle(0.3, bearing(i, 15), 0.1));
          });
      break;
    case Family::slider:
    case Family::rotary:
    case Family::mixed:
      add(6, [&](int i) {
        return hexapod_leg(i, family == Family::mixed ? i / 2 : family == Family::slider ? 1 : 2);
      });
      break;
    case Family::cable:
      add(8, [](int i) {
        const int corner = i / 2;
        const double side = i % 2 == 0 ? 1 : -1;
        return make_leg(Strut(), on_circle(1.2, 45 + 90 * corner, 1.5),
                        on_circle(0.25, 45 + 90 * corner + 70 * side, 0.15 * side));
      });
      break;
    case Family::delta:
      add(3, [](int i) {
        return make_leg(Crank{.axis = on_circle(1, 120 * i + 90), .arm = on_circle(0.3, 120 * i)},
                        on_circle(0.25, 120 * i), on_circle(0.06, 120 * i));
      });
      break;
    case Family::linear_delta:
      add(3, [](int i) {
        return make_leg(Slider(), on_circle(0.5, 120 * i), on_circle(0.06, 120 * i));
      });
      break;
    case Family::planar_rrr:
      add(3, [](int i) {
        return make_leg(Crank{.arm = on_circle(0.4, 120 * i + 100)}, on_circle(0.75, 120 * i),
                        on_circle(0.25, 120 * i));
      });
      break;
    case Family::planar_struts:
      add(3, [](int i) {
        return make_leg(Strut(), on_circle(0.75, 120 * i), on_circle(0.25, 120 * i + 70));
      });
      break;
  }
  return legs;
}

/// Gives a crank or slider the rod and branch that reach `joint` at a geometric value of 0.
void fit_rod(Leg& leg, const Vector3& joint) {
  if (auto* crank = std::get_if<Crank>(&leg.type)) {
    const Vector3 rod = joint - leg.base - crank->arm;
    crank->rod = rod.norm();
    crank->branch = crank->axis.dot(crank->arm.cross(rod)) > 0 ? 1 : -1;
  } else if (auto* slider = std::get_if<Slider>(&leg.type)) {
    slider->rod = (joint - leg.base).norm();
    slider->branch = slider->axis.dot(joint - leg.base) > 0 ? 1 : -1;
  }
}

}  // namespace

std::ostream& operator<<(std::ostream& out, Family family) {
  constexpr std::array names{"stewart",      "rotary",      "slider",       "shake_table",
                             "cable",        "twelve_legs", "mixed",        "delta",
                             "linear_delta", "planar_rrr",  "planar_struts"};
  return out << names[static_cast<int>(family)];
}

PlatformSpec random_spec(Family family, Random& random, double irregularity) {
  const bool planar = family >= Family::planar_rrr, translates = !planar && family >= Family::delta;
  PlatformSpec spec;
  spec.motion = planar ? Motion::planar : translates ? Motion::translation : Motion::spatial;
  const Vector3 height(0, 0, planar ? 0 : translates ? -0.65 : 0.65);
  spec.home = Pose{height};
  spec.pivot = random.in_cube(0.1);
  spec.legs = regular_legs(family);
  const Vector3 scatter(irregularity, irregularity, planar ? 0 : irregularity);
  for (Leg& leg : spec.legs) {
    leg.base += random.in_cube(1).cwiseProduct(scatter);
    leg.platform += random.in_cube(1).cwiseProduct(scatter);
    leg.sign = random.uniform(-1, 1) < 0 ? -1 : 1;
    leg.zero = random.uniform(-0.2, 0.2);
    fit_rod(leg, leg.platform + height);
  }
  return spec;
}

Pose random_pose(const Platform& platform, Random& random, double reach) {
  Vector6 step = Vector6::Zero();
  for (const int k : platform.freedoms())
    step[k] = random.uniform(-reach, reach) * (k < 3 ? 0.05 : 0.1);
  return displaced(platform.spec().home.value_or(Pose()), step);
}

PlatformSpec tran_vu_spec() {
  PlatformSpec spec{.name = "tran-vu", .home = Pose{Vector3(0, 0, 1.3785)}};
  for (int i = 0; i < 6; ++i) {
    spec.legs.push_back(
        make_leg(Strut(), on_circle(1, bearing(i, 15)), on_circle(0.55, bearing(i, 45))));
    spec.legs.back().range = {1.3, 1.7};
  }
  return spec;
}

}  // namespace strutwork::test
