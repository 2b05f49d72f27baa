// Arms and joint values for tests and benchmarks.
#pragma once

#include <strutwork/arm/arm.hpp>

#include "core/random.hpp"

namespace strutwork::test {

Arm three_link();
Arm ur5();    ///< Standard DH, with limits of ±2π.
Arm panda();  ///< Modified DH, with a range that excludes 0 and one that passes π.

/// A chain with oblique axes of any length, turned base and tool frames, and fixed joints between
/// the moving ones. Every third joint slides if `slides` is set.
Arm random_arm(Random& random, int joints, bool slides = false, double link_length = 0.3);

/// The joint's range, or ±π if it has none.
Range sampled_range(const Arm& arm, int joint);

enum class Sampling {
  uniform,
  at_limits,        ///< Some joints are at an end of their range.
  at_right_angles,  ///< Most are at a multiple of 90°, which is often singular.
};

JointVector random_joints(const Arm& arm, Random& random, Sampling sampling = Sampling::uniform);

bool within_limits(const Arm& arm, const Joints& q);

/// The larger of the distance and the angle by which `q` misses a target's task. It multiplies the
/// links' own frames, so it shares no code with the solvers.
double miss(const Arm& arm, const Joints& q, const Pose& target, const Task& task = {});

}  // namespace strutwork::test
