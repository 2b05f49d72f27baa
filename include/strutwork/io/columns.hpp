#pragma once

#include <span>
#include <string>
#include <string_view>
#include <strutwork/io/robot_file.hpp>
#include <vector>

namespace strutwork {

struct Column {
  std::string name;
  Dimension dimension = Dimension::none;
  int rate = 0;       ///< 1 for a speed, 2 for an acceleration.
  std::string alias;  ///< Another name that it is read under.
};

using Columns = std::vector<Column>;

/// The groups of columns that mean the same for every robot and command.
enum class Quantity { time, pose, velocity, acceleration, q, qd, qdd, tau };

struct TableJoint {
  std::string name;  ///< May be empty.
  bool rotary = false;
};

/// How one robot's tables name and scale their columns.
struct TableLayout {
  Units units;
  EulerOrder euler;
  std::vector<TableJoint> joints;
  std::vector<int> freedoms{0, 1, 2, 3, 4, 5};  ///< The entries of a Vector6 that have columns.
  Pose rest;                                    ///< Supplies the coordinates that have none.
  bool quaternion = false;                      ///< Orientations are quaternions, not angles.

  /// A joint whose name could be mistaken for another column goes by its number.
  Columns columns(Quantity quantity) const;

  /// The pose with these SI values in its columns. It is NaN for a quaternion far from unit length.
  Pose pose(std::span<const double> values) const noexcept;

  /// The inverse of pose(). Of all values that give the pose it takes those nearest `previous`, if
  /// there are any, which keeps a motion continuous.
  void pose_values(const Pose& pose, std::span<double> values,
                   std::span<const double> previous = {}) const noexcept;
};

TableLayout table_layout(const RobotFile& file);

/// Numbers with commas between them, as arguments give them. Throws Error for anything else.
std::vector<double> parse_numbers(std::string_view text);

/// A number in `units` for each column in order, or some as NAME=NUMBER. The result is in SI.
std::vector<double> parse_values(std::string_view text, const Columns& columns, const Units& units);

/// A pose in the layout's units: all its columns in order, or some by name, as in "z=20,rz=5",
/// with 0 for the others. Throws Error.
Pose parse_pose(std::string_view text, const TableLayout& layout);

/// For people to read, such as "x=0, y=0, z=1378.5, rx=0, ry=0, rz=5".
std::string pose_text(const Pose& pose, const TableLayout& layout);

}  // namespace strutwork
