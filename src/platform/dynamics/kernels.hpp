#pragma once

#include <cstddef>
#include <strutwork/core/status.hpp>

#include "core/dispatch.hpp"
#include "platform/dynamics/bodies.hpp"
#include "platform/geometry.hpp"

namespace strutwork {

/// MotionSamples and ForceRows as plain arrays. Null stands for an empty span.
struct DynamicsArrays {
  const double* poses;
  const double* velocities;
  const double* accelerations;
  const double* wrenches;
  Outcome* outcomes;
  double* tau;
  double* q;
  double* qd;
  double* qdd;
};

/// Inverse dynamics. Redundant legs get the thrusts of least norm, whatever their limits.
struct DynamicsKernels {
  void (*one)(const PlatformGeometry&, const PlatformBodies&, const DynamicsArrays&);
  void (*many)(const PlatformGeometry&, const PlatformBodies&, const DynamicsArrays&,
               std::size_t first, std::size_t count);

  template <Isa>
  static const DynamicsKernels& table();
};

}  // namespace strutwork
