#pragma once

#include <cstddef>
#include <span>
#include <strutwork/core/rounding.hpp>
#include <vector>

namespace strutwork {

/// Finds the rates of a sampled motion. Each sample's rates are those of the polynomial through the
/// seven nearest samples, whatever their spacing; at the ends the seven lie to one side. Rotations
/// are fitted as rotation vectors from the sample's own orientation. Exact samples are not
/// smoothed. Those with a `rounding` are, as far as it allows; noise beyond that is not.
///
/// Give it the whole motion in one call, or block after block: a call answers as many samples as
/// its outputs hold, and the next call starts at the first that was not answered. A sample that is
/// not finite is passed over and gets NaN. So do all, if there are fewer than three.
///
/// The calls throw PartError, with the sample's index, where `t` does not rise, and Error if the
/// sizes disagree.
class Differentiator {
 public:
  /// How many samples a call should see beyond those that it answers, until the motion ends.
  static constexpr std::size_t lookahead = 6;
  static constexpr std::size_t rounded_lookahead = 160;

  void next(std::span<const double> t, std::span<const Pose> poses, std::span<Vector6> velocities,
            std::span<Vector6> accelerations, const Rounding& rounding = {});

  /// For rows of joint values. Whole turns between samples are ignored in those that are `rotary`.
  void next(std::span<const double> t, std::span<const double> q, const std::vector<bool>& rotary,
            std::span<double> qd, std::span<double> qdd, const Rounding& rounding = {});

 private:
  template <class Unwrap, class Fit>
  void fit_each(std::span<const double> t, std::span<const double> rows,
                std::span<const double> steps, double time_step, std::size_t answers,
                const Unwrap& unwrap, const Fit& fit);

  // The usable samples: the last few of earlier calls, then this call's.
  std::vector<double> times_;
  std::vector<double> rows_;
  std::size_t forgotten_ = 0;  ///< How many came before them.
};

}  // namespace strutwork
