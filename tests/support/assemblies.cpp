#include "support/assemblies.hpp"

#include "core/scalar.hpp"
#include "support/platforms.hpp"

namespace strutwork::test {
namespace {

int pick(int count, Random& random) { return static_cast<int>(random.engine()() % count); }

PlatformSpec hexapod_spec(Layout layout, Random& random) {
  if (layout > Layout::three_three) {
    const int first = layout == Layout::half_turn ? 0 : static_cast<int>(Layout::symmetric);
    PlatformSpec spec = hexapod_spec(static_cast<Layout>(first + pick(5 - first, random)), random);
    const double error =
        layout == Layout::nearly_special ? std::pow(10, random.uniform(-10, -2)) : 0;
    for (Leg& leg : spec.legs) {
      leg.base += random.in_cube(error);
      leg.platform += random.in_cube(error);
    }
    return spec;
  }
  const double base_gap = layout == Layout::three_three ? 0 : random.uniform(0.05, 0.4);
  const double platform_gap = layout == Layout::symmetric ? random.uniform(0.05, 0.4) : 0;
  PlatformSpec spec = paired_hexapod(base_gap, platform_gap, random.uniform(0.1, 1));
  if (layout >= Layout::symmetric) return spec;
  const Vector3 extent(1, 1, layout == Layout::general ? 1 : 0);
  for (Leg& leg : spec.legs) {
    leg.base = random.in_cube(1).cwiseProduct(extent);
    leg.platform = random.in_cube(1).cwiseProduct(extent);
  }
  return spec;
}

Assembly with_other_legs(Random& random) {
  const Family family = families[1 + pick(families.size() - 1, random)];
  const Platform platform(random_spec(family, random, 0.03 * pick(2, random)));
  for (double reach = 30;; reach *= 0.8) {
    const Pose pose = random_pose(platform, random, reach);
    if (const JointResult joints = platform.ik(pose); joints.ok())
      return {platform, pose, joints.q};
  }
}

}  // namespace

PlatformSpec paired_hexapod(double base_gap, double platform_gap, double platform_radius) {
  PlatformSpec spec;
  for (const double mark : {0.0, 2 * pi / 3, 4 * pi / 3}) {
    for (const double side : {-1, 1}) {
      const double below = mark + side * base_gap, above = mark + side * (pi / 3 - platform_gap);
      spec.legs.push_back(
          {.base = {std::cos(below), std::sin(below), 0},
           .platform = platform_radius * Vector3(std::cos(above), std::sin(above), 0)});
    }
  }
  return spec;
}

Assembly random_assembly(Layout layout, Random& random) {
  if (layout == Layout::other_legs) return with_other_legs(random);
  const Platform platform(hexapod_spec(layout, random));
  Pose pose{random.in_cube(1.5), random.rotation()};
  if (layout == Layout::equal_legs) pose = {{0, 0, random.uniform(0.2, 3)}};
  if (layout == Layout::half_turn) {
    const int axis = pick(4, random);
    const Vector3 about = axis < 3 ? Vector3::Unit(axis) : random.in_cube(1).normalized();
    pose.orientation = Quaternion(0, about.x(), about.y(), about.z());
  }
  return {platform, pose, platform.ik(pose).q};
}

double distance_to_list(const Pose& pose, const AllPoses& found, double size) {
  double least = infinity;
  for (const AssemblyMode& mode : found.poses) {
    const Vector6 gap = difference(mode.pose, pose);
    least = std::min(least, std::max(gap.head<3>().norm() / size, gap.tail<3>().norm()));
  }
  return least;
}

}  // namespace strutwork::test
