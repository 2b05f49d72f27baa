// How the design summaries name and scale things.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <strutwork/io/design.hpp>

namespace strutwork {

inline Dimension axis_dimension(int axis) {
  return axis < 3 ? Dimension::length : Dimension::angle;
}

/// Of a motion along or about a base axis.
inline const char* axis_name(int axis) {
  constexpr std::array names{"x", "y", "z", "rx", "ry", "rz"};
  return names[axis];
}

/// The columns of a PoseBox's coordinates in this order: one for each of the layout's freedoms.
inline Columns coordinate_columns(TableLayout layout, const EulerOrder& euler) {
  layout.quaternion = false;
  layout.euler = euler;
  return layout.columns(Quantity::pose);
}

inline Dimension joint_dimension(const Drive& drive) {
  return drive.rotary ? Dimension::angle : Dimension::length;
}

inline Dimension force_dimension(const Drive& drive) {
  return drive.rotary ? Dimension::torque : Dimension::force;
}

inline Dimension limit_dimension(const Drive& drive, DriveLimit limit) {
  return limit >= DriveLimit::lower_force ? force_dimension(drive) : joint_dimension(drive);
}

/// A volume or area in the file's length unit.
inline double volume_scale(const Volume& volume, const Units& units) {
  return std::pow(units.scale(Dimension::length), volume.dimensions);
}

/// Such as "12.5 mm" or "3 deg/s²".
inline std::string quantity_text(double value, Dimension dimension, const Units& units,
                                 int rate = 0) {
  constexpr std::array per_time{"", "/s", "/s²"};
  return fmt::format("{:.6g} {}{}", std::abs(value) < 1e-11 ? 0 : value / units.scale(dimension),
                     units.name(dimension), per_time[rate]);
}

/// A name such as "lower_stroke" as words.
inline std::string spaced(std::string_view name) {
  std::string words(name);
  std::replace(words.begin(), words.end(), '_', ' ');
  return words;
}

/// The axis, then the distance each way and what ends it.
std::vector<std::string> travel_cells(const AxisTravel& both, int axis, const TableLayout& layout);
std::string volume_text(const Volume& volume, const Units& units, const std::string& condition);
/// A line on whether the motion keeps to the limits.
std::string verdict_text(const Sizing& sizing);

}  // namespace strutwork
