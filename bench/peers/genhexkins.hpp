#pragma once

#include <array>

namespace strutwork::bench {

/// LinuxCNC's own hexapod module, with its default geometry and settings. Inches and degrees.
class Genhexkins {
 public:
  using Pose = std::array<double, 9>;  ///< x y z a b c u v w.
  using Joints = std::array<double, 16>;

  /// Loads the module that scripts/fetch-genhexkins.sh unpacks. Throws Error if it cannot.
  Genhexkins();

  /// `pose` is the guess, and then the answer. Returns whether the module reports success.
  bool forward(const Joints& joints, Pose& pose) const;
  void inverse(const Pose& pose, Joints& joints) const;

 private:
  int (*forward_)(const double*, double*, const unsigned long*, unsigned long*);
  int (*inverse_)(const double*, double*, const unsigned long*, unsigned long*);
};

}  // namespace strutwork::bench
