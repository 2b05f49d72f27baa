// The dual active-set method of Goldfarb and Idnani (1983), for an identity Hessian.
#include "core/least_norm.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/scalar.hpp"

namespace strutwork {
namespace {

/// A normal whose part outside the others' span is shorter than this depends on them.
constexpr double dependent_normal = 1e-10;

/// A value for each drive, then zeros. Working on four at a time, with no loose end, takes a third
/// of the time of a JointVector's arithmetic.
class DriveVector {
 public:
  DriveVector() = default;
  explicit DriveVector(int drives) : blocks_((drives + 3) / 4) {
    for (int k = 0; k < blocks_; ++k) values_.col(k).setZero();
  }

  double& operator[](int drive) { return values_(drive); }
  double operator[](int drive) const { return values_(drive); }

  double dot(const DriveVector& other) const {
    Eigen::Array4d sum = Eigen::Array4d::Zero();
    for (int k = 0; k < blocks_; ++k) sum += values_.col(k) * other.values_.col(k);
    return sum.sum();
  }
  void add(double factor, const DriveVector& other) {
    for (int k = 0; k < blocks_; ++k) values_.col(k) += factor * other.values_.col(k);
  }
  void set(double factor, const DriveVector& other) {
    blocks_ = other.blocks_;
    for (int k = 0; k < blocks_; ++k) values_.col(k) = factor * other.values_.col(k);
  }

 private:
  Eigen::Array<double, 4, max_joints / 4> values_;
  int blocks_;
};

/// The normals of the constraints that hold as equalities, as the factors of N = Q·R.
class NormalBasis {
 public:
  /// A normal's parts. It starts with the whole normal `outside`.
  struct Parts {
    explicit Parts(int drives) : outside(drives) {}

    DriveVector outside;
    double along[max_joints];  ///< In the columns of Q.
    double squared_outside;
  };

  void split(Parts& parts) const {
    std::fill_n(parts.along, count_, 0.0);
    parts.squared_outside = parts.outside.dot(parts.outside);
    for (int pass = 0; pass < 2; ++pass) {
      double shares[max_joints];
      for (int k = 0; k < count_; ++k) parts.along[k] += shares[k] = q_[k].dot(parts.outside);
      for (int k = 0; k < count_; ++k) parts.outside.add(-shares[k], q_[k]);
      const double before = std::exchange(parts.squared_outside, parts.outside.dot(parts.outside));
      if (parts.squared_outside > before / 10)
        break;  // Too little cancelled to cost orthogonality.
    }
  }

  /// The weights of the normals from `first` on, in the sum of all that makes the part along them.
  JointVector weights(const Parts& parts, int first) const {
    JointVector result(count_ - first);
    for (int k = count_ - 1; k >= first; --k) {
      double rest = parts.along[k];
      for (int i = k + 1; i < count_; ++i) rest -= r_[i][k] * result[i - first];
      result[k - first] = rest / r_[k][k];
    }
    return result;
  }

  void append(const Parts& parts) {
    std::copy_n(parts.along, count_, r_[count_]);
    r_[count_][count_] = std::sqrt(parts.squared_outside);
    q_[count_].set(1 / r_[count_][count_], parts.outside);
    ++count_;
  }

  void keep_first(int count) { count_ = count; }

 private:
  DriveVector q_[max_joints];
  double r_[max_joints][max_joints];  ///< By columns.
  int count_ = 0;
};

class ForceSharing {
 public:
  explicit ForceSharing(std::span<const Range> limits)
      : limits_(limits), drives_(std::ssize(limits)), tau_(drives_) {}

  /// Meets one equation, and goes on meeting the earlier ones. False if it depends on them.
  bool meet(const double* normal, double value) {
    if (equations_ == drives_) return false;
    NormalBasis::Parts parts(drives_);
    for (int drive = 0; drive < drives_; ++drive) parts.outside[drive] = normal[drive];
    const double missing = value - parts.outside.dot(tau_);
    const double least = square(dependent_normal) * parts.outside.dot(parts.outside);
    basis_.split(parts);
    if (!(parts.squared_outside > least)) return false;
    tau_.add(missing / parts.squared_outside, parts.outside);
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
    NormalBasis::Parts parts(drives_);
    parts.outside[bound.drive] = bound.inward;
    basis_.split(parts);
    return parts;
  }

  Bound most_violated() const {
    Bound worst;
    double largest = 1e-12 * std::sqrt(tau_.dot(tau_));
    for (int drive = 0; drive < drives_; ++drive) {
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
      const JointVector relief = basis_.weights(parts, equations_);
      const bool can_move = parts.squared_outside > square(dependent_normal);
      double step = can_move ? violation(bound) / parts.squared_outside : infinity;
      int released = -1;
      for (int k = 0; k < held_count_; ++k) {
        if (relief[k] > dependent_normal && held_[k].multiplier < step * relief[k]) {
          step = held_[k].multiplier / relief[k];
          released = k;
        }
      }
      if (step == infinity) return false;

      if (can_move) tau_.add(step, parts.outside);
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
  int drives_;
  NormalBasis basis_;
  DriveVector tau_;
  std::array<Bound, max_joints> held_;
  int held_count_ = 0;
  int equations_ = 0;
};

}  // namespace

Status least_norm_forces(const JointMatrix& jacobian, const JointVector& load,
                         std::span<const Range> limits, JointVector& tau) noexcept {
  ForceSharing sharing(limits);
  for (int k = 0; k < jacobian.cols(); ++k) {
    if (!sharing.meet(jacobian.col(k).data(), load[k])) return Status::singular;
  }
  const Status status = sharing.meet_limits();
  if (status == Status::ok) {
    tau.resize(jacobian.rows());
    for (int drive = 0; drive < tau.size(); ++drive) tau[drive] = sharing.force(drive);
  }
  return status;
}

}  // namespace strutwork
