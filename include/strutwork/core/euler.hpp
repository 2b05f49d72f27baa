#pragma once

#include <array>
#include <string>
#include <string_view>
#include <strutwork/core/types.hpp>

namespace strutwork {

/// One of the 12 Euler orders, named by its matrix product: ZYX is Rz·Ry·Rx. Angles are in radians
/// and in the order of the name.
class EulerOrder {
 public:
  EulerOrder() = default;  ///< ZYX.
  /// Throws Error for anything but an upper-case order.
  explicit EulerOrder(std::string_view name);

  std::string name() const;
  /// The axis of each factor: 0 for x, 1 for y, 2 for z.
  const std::array<int, 3>& axes() const noexcept { return axes_; }
  /// Whether the first axis is also the last, as in ZYZ.
  bool repeats_axis() const noexcept { return axes_[0] == axes_[2]; }

  Quaternion rotation(const Vector3& angles) const noexcept;

  /// The outer angles lie in [−π, π], the middle one in [−π/2, π/2], or [0, π] if an axis repeats.
  /// At gimbal lock the last angle is 0.
  Vector3 angles(const Quaternion& rotation) const noexcept;

  /// Of all angles that give `rotation`, those nearest `previous`, which keeps a motion continuous.
  Vector3 angles_near(const Quaternion& rotation, const Vector3& previous) const noexcept;

 private:
  Vector3 decompose(const Quaternion& rotation, double last_at_lock) const noexcept;

  std::array<int, 3> axes_{2, 1, 0};
};

}  // namespace strutwork
