#pragma once

#include <strutwork/platform/dynamics.hpp>
#include <vector>

#include "platform/dynamics/kernels.hpp"

namespace strutwork {

struct PlatformDynamics::Model {
  explicit Model(const Platform& platform);

  PlatformBodies bodies{};
  const DynamicsKernels& solve = kernels<DynamicsKernels>();
  /// The force limits of redundant legs, which are met after the kernel has run. Otherwise empty.
  std::vector<Range> shared_limits;
  /// Whether every tau is its leg's thrust, so that the kernel's forces have the least norm.
  bool all_struts = true;
};

}  // namespace strutwork
