#pragma once

#include <kdl/chainiksolverpos_lma.hpp>
#include <optional>
#include <strutwork/arm/arm.hpp>

#include "core/random.hpp"

namespace strutwork::bench {

/// KDL's Levenberg–Marquardt solver with unit weights. It knows no limits, so it is restarted at
/// random until an answer, moved by whole turns, is within them. The joints must be revolute.
class KdlWithRestarts {
 public:
  KdlWithRestarts(const Arm& arm, double tolerance);

  std::optional<JointVector> ik(const Pose& target, Random& random);

 private:
  Arm arm_;
  KDL::Chain chain_;
  KDL::ChainIkSolverPos_LMA solver_;
};

}  // namespace strutwork::bench
