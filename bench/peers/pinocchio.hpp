// Pinocchio behind a plain header, because its own are slow to compile.
#pragma once

#include <memory>
#include <span>
#include <strutwork/mechanism/tree.hpp>

namespace strutwork::bench {

/// A tree as Pinocchio's URDF parser would model it: joints along x, y or z get its fast types, and
/// fixed links are merged. Calls take a row for each sample, with joints in the order of the links.
class __attribute__((visibility("default"))) Pinocchio {
 public:
  /// The joints of `ball_links` are spherical. Each takes a quaternion (x, y, z, w) in `q`, and
  /// three rates in the link's axes. The tree must have no mimic.
  explicit Pinocchio(const Tree& tree, const Vector3& gravity = {0, 0, -9.81},
                     std::span<const int> ball_links = {});
  ~Pinocchio();

  static std::string name();  ///< With its version.
  int q_size() const;
  int qd_size() const;

  /// Writes 12 numbers a row: the link's rotation by columns, then its position.
  void fk(int link, std::span<const double> q, std::span<double> frames);
  /// Writes the columns of the link's Jacobian in base axes.
  void jacobian(int link, std::span<const double> q, std::span<double> jacobians);
  void rnea(std::span<const double> q, std::span<const double> qd, std::span<const double> qdd,
            std::span<double> tau);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace strutwork::bench
