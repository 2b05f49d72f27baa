#pragma once

#include <strutwork/io/motion.hpp>

#include "peers/pinocchio.hpp"

namespace strutwork::bench {

/// A platform's loops opened into the smallest tree, with the platform on the end of the first leg,
/// in Pinocchio. Every joint's motion is worked out beforehand, so rnea() does nothing else.
class OpenedTree {
 public:
  /// The motion must have `t`, in fine steps.
  OpenedTree(const Platform& platform, const MotionRows& motion);

  void rnea() { peer_->rnea(q_, qd_, qdd_, tau_); }

  /// The most by which the power of these drive forces, less losses, misses that of the last
  /// rnea(), as a share of its peak.
  double power_error(const std::vector<double>& drive_forces) const;

 private:
  std::unique_ptr<Pinocchio> peer_;
  std::vector<double> q_, qd_, qdd_, tau_;
  std::vector<JointVector> drive_speeds_;
  std::vector<double> losses_;
};

}  // namespace strutwork::bench
