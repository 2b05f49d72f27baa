#pragma once

#include <array>
#include <string_view>

namespace strutwork {

/// What a number measures. A rate has the dimension of the thing that changes.
enum class Dimension { none, length, angle, time, force, torque };

enum class LengthUnit { m, mm, um, in };
enum class AngleUnit { rad, deg };

/// As robot files write them, in the order of the enumerations.
inline constexpr std::array<std::string_view, 4> length_unit_names{"m", "mm", "um", "in"};
inline constexpr std::array<std::string_view, 2> angle_unit_names{"rad", "deg"};

/// The units of the lengths and angles in a robot file and its tables. All else is SI.
struct Units {
  LengthUnit length = LengthUnit::m;
  AngleUnit angle = AngleUnit::rad;

  /// One unit in SI: multiply by it to read a file's number, and divide to write one.
  double scale(Dimension dimension) const noexcept;
  /// Such as "mm" or "N·m".
  std::string_view name(Dimension dimension) const noexcept;
};

}  // namespace strutwork
