#pragma once

#include <strutwork/core/limits.hpp>

#include "core/scalar.hpp"

namespace strutwork {

/// How a step along a path fares.
enum class Step {
  passes,
  unsure,  ///< A shorter step may pass.
  fails,   ///< Its end is ruled out.
};

struct March {
  double distance = 0;
  bool stopped = false;  ///< No step longer than the tolerance passes from there.
  bool gave_up = false;
};

/// Goes along a path as far as test(from, to) passes, with a bounded number of tests.
template <class Test>
March march(double length, double first_step, double tolerance, const Test& test) {
  constexpr int most_tests = 20000;
  double at = 0, step = first_step, wall = infinity;
  for (int tests = 0; at < length; ++tests) {
    step = min(step, (wall - at) / 2);
    if (step < tolerance) return {.distance = at, .stopped = true};
    if (tests == most_tests) return {.distance = at, .gave_up = true};
    const double next = min(at + step, length);
    const Step result = test(at, next);
    if (result == Step::fails) wall = next;
    step = (next - at) * (result == Step::passes ? 1.5 : 0.5);
    if (result == Step::passes) at = next;
  }
  return {.distance = length};
}

}  // namespace strutwork
