// The dual active-set method of Goldfarb and Idnani (1983), for an identity Hessian.
#include "core/least_norm.hpp"

#include <algorithm>
#include <array>

namespace strutwork {
namespace {

/// A normal whose part outside the others' span is shorter than this depends on them.
constexpr double dependent_normal = 1e-10;

/// The normals of the constraints that hold as equalities, as the factors of N = Q·R.
class NormalBasis {
 public:
  struct Parts {
    JointVector along;    ///< In the columns of Q.
    JointVector outside;  ///< The rest.
  };

  explicit NormalBasis(Eigen::Index size) : q_(size, size), r_(size, size) {}

  Parts split(const JointVector& normal) const {
    Parts parts{JointVector::Zero(count_), normal};
    for (int pass = 0; pass < 2; ++pass) {  // The second pass restores orthogonality.
      for (int k = 0; k < count_; ++k) {
        const double share = q_.col(k).dot(parts.outside);
        parts.along[k] += share;
        parts.outside -= share * q_.col(k);
      }
    }
    return parts;
  }

  /// The weights of the normals whose sum is the part `along` them.
  JointVector weights(JointVector along) const {
    for (int k = count_ - 1; k >= 0; --k) {
      along[k] /= r_(k, k);
      along.head(k) -= along[k] * r_.col(k).head(k);
    }
    return along;
  }

  void append(const Parts& parts) {
    r_.col(count_).head(count_) = parts.along;
    r_(count_, count_) = parts.outside.norm();
    q_.col(count_) = parts.outside / r_(count_, count_);
    ++count_;
  }

  void keep_first(int count) { count_ = count; }

 private:
  JointMatrix q_, r_;
  int count_ = 0;
};

class ForceSharing {
 public:
  explicit ForceSharing(std::span<const Range> limits)
      : limits_(limits), basis_(std::ssize(limits)), tau_(JointVector::Zero(std::ssize(limits))) {}

  /// Meets one equation, and goes on meeting the earlier ones. False if it depends on them.
  bool meet(const JointVector& normal, double value) {
    if (equations_ == tau_.size()) return false;
    const NormalBasis::Parts parts = basis_.split(normal);
    if (!(parts.outside.norm() > dependent_normal * normal.norm())) return false;
    tau_ += parts.outside * ((value - normal.dot(tau_)) / parts.outside.squaredNorm());
    basis_.append(parts);
    ++equations_;
    return true;
  }

  Status meet_limits() {
    for (int round = 0; round < 8 * max_joints; ++round) {
      const Bound worst = most_violated();
      if (worst.drive < 0) return Status::ok;
      if (!hold(worst)) return Status::unreachable;
    }
    return Status::no_convergence;
  }

  /// The forces, with rounding error past a limit removed.
  double force(int drive) const {
    return std::clamp(tau_[drive], limits_[drive].lower, limits_[drive].upper);
  }

 private:
  struct Bound {
    int drive = -1;
    double inward = 0;  ///< 1 at a lower limit, −1 at an upper one.
    double multiplier = 0;
  };

  double violation(const Bound& bound) const {
    const Range& range = limits_[bound.drive];
    return bound.inward > 0 ? range.lower - tau_[bound.drive] : tau_[bound.drive] - range.upper;
  }

  NormalBasis::Parts split(const Bound& bound) const {
    return basis_.split(bound.inward * JointVector::Unit(tau_.size(), bound.drive));
  }

  Bound most_violated() const {
    Bound worst;
    double largest = 1e-12 * tau_.norm();
    for (int drive = 0; drive < tau_.size(); ++drive) {
      for (const double inward : {1.0, -1.0}) {
        if (const Bound bound{drive, inward}; violation(bound) > largest) {
          worst = bound;
          largest = violation(bound);
        }
      }
    }
    return worst;
  }

  /// Moves onto a violated bound, releasing any that stop pushing. False if it cannot be met.
  bool hold(Bound bound) {
    while (true) {  // Each pass returns, or releases one of the held bounds.
      const NormalBasis::Parts parts = split(bound);
      const JointVector relief = basis_.weights(parts.along).tail(held_count_);
      const bool can_move = parts.outside.norm() > dependent_normal;
      double step = can_move ? violation(bound) / parts.outside.squaredNorm() : infinity;
      int released = -1;
      for (int k = 0; k < held_count_; ++k) {
        if (relief[k] > dependent_normal && held_[k].multiplier < step * relief[k]) {
          step = held_[k].multiplier / relief[k];
          released = k;
        }
      }
      if (step == infinity) return false;

      if (can_move) tau_ += step * parts.outside;
      for (int k = 0; k < held_count_; ++k) held_[k].multiplier -= step * relief[k];
      bound.multiplier += step;
      if (released < 0) {
        basis_.append(parts);
        held_[held_count_++] = bound;
        return true;
      }
      release(released);
    }
  }

  void release(int index) {
    basis_.keep_first(equations_ + index);
    --held_count_;
    for (int k = index; k < held_count_; ++k) {
      held_[k] = held_[k + 1];
      basis_.append(split(held_[k]));
    }
  }

  std::span<const Range> limits_;
  NormalBasis basis_;
  JointVector tau_;
  std::array<Bound, max_joints> held_;
  int held_count_ = 0;
  int equations_ = 0;
};

}  // namespace

Status least_norm_forces(const JointMatrix& jacobian, const JointVector& load,
                         std::span<const Range> limits, JointVector& tau) noexcept {
  ForceSharing sharing(limits);
  for (int k = 0; k < jacobian.cols(); ++k) {
    if (!sharing.meet(jacobian.col(k), load[k])) return Status::singular;
  }
  const Status status = sharing.meet_limits();
  if (status == Status::ok) {
    tau.resize(jacobian.rows());
    for (int drive = 0; drive < tau.size(); ++drive) tau[drive] = sharing.force(drive);
  }
  return status;
}

}  // namespace strutwork
