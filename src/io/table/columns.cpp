#include <algorithm>
#include <strutwork/io/columns.hpp>
#include <utility>

#include "io/table/heading.hpp"
#include "io/table/numbers.hpp"

namespace strutwork {
namespace {

using FreedomNames = std::array<const char*, 6>;
constexpr FreedomNames pose_names{"x", "y", "z", "rx", "ry", "rz"};
constexpr FreedomNames pose_aliases{"", "", "", "roll", "pitch", "yaw"};
constexpr FreedomNames velocity_names{"vx", "vy", "vz", "wx", "wy", "wz"};
constexpr FreedomNames acceleration_names{"ax", "ay", "az", "alx", "aly", "alz"};
constexpr std::array<const char*, 4> quaternion_names{"qw", "qx", "qy", "qz"};

/// How a layout's orientation is written.
struct Turns {
  explicit Turns(const TableLayout& layout)
      : first(std::ranges::count_if(layout.freedoms, [](int freedom) { return freedom < 3; })),
        count(layout.freedoms.size() - first),
        euler(count == 3 ? layout.euler : EulerOrder()) {}

  /// Which factor of the Euler order a freedom's column holds.
  int factor(int freedom) const {
    if (euler.repeats_axis()) return freedom - 3;
    return static_cast<int>(std::ranges::find(euler.axes(), freedom - 3) - euler.axes().begin());
  }

  std::size_t first;  ///< The first column of the orientation.
  std::size_t count;  ///< Of freedoms.
  EulerOrder euler;
};

Columns freedom_columns(const TableLayout& layout, const FreedomNames& names, int rate) {
  Columns columns;
  for (const int freedom : layout.freedoms) {
    columns.push_back({names[freedom], freedom < 3 ? Dimension::length : Dimension::angle, rate,
                       rate == 0 ? pose_aliases[freedom] : ""});
  }
  return columns;
}

Columns pose_columns(const TableLayout& layout) {
  Columns columns = freedom_columns(layout, pose_names, 0);
  const Turns turns(layout);
  if (layout.quaternion && turns.count > 0) {
    columns.resize(turns.first);
    for (const char* name : quaternion_names) columns.push_back({name});
  } else if (turns.euler.repeats_axis()) {
    columns.resize(turns.first);
    for (const char* name : {"e1", "e2", "e3"}) columns.push_back({name, Dimension::angle});
  }
  return columns;
}

Columns numbered_columns(const TableLayout& layout, const std::string& prefix, int rate,
                         Dimension rotary = Dimension::angle,
                         Dimension linear = Dimension::length) {
  Columns columns;
  for (const TableJoint& joint : layout.joints) {
    columns.push_back(
        {prefix + std::to_string(columns.size() + 1), joint.rotary ? rotary : linear, rate});
  }
  return columns;
}

Columns joint_columns(const TableLayout& layout) {
  Columns columns = numbered_columns(layout, "q", 0);
  if (std::ranges::all_of(layout.joints, &std::string::empty, &TableJoint::name)) return columns;

  TableLayout nameless{.joints = std::vector<TableJoint>(layout.joints.size())};
  Columns taken = known_columns(nameless);
  for (const char* name :
       {"e1", "e2", "e3", "row", "status", "residual", "iterations", "suspect"}) {
    taken.push_back({name});
  }
  for (const TableJoint& joint : layout.joints) taken.push_back({joint.name});
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string& name = layout.joints[i].name;
    const Heading heading(name);
    const auto uses = std::ranges::count_if(taken, [&](auto& c) { return heading.names(c); });
    if (uses == 1 && !is_number(name)) columns[i].alias = std::exchange(columns[i].name, name);
  }
  return columns;
}

}  // namespace

Columns TableLayout::columns(Quantity quantity) const {
  switch (quantity) {
    case Quantity::time:
      return {{"t", Dimension::time}};
    case Quantity::pose:
      return pose_columns(*this);
    case Quantity::velocity:
      return freedom_columns(*this, velocity_names, 1);
    case Quantity::acceleration:
      return freedom_columns(*this, acceleration_names, 2);
    case Quantity::q:
      return joint_columns(*this);
    case Quantity::qd:
      return numbered_columns(*this, "qd", 1);
    case Quantity::qdd:
      return numbered_columns(*this, "qdd", 2);
    case Quantity::tau:
      break;
  }
  return numbered_columns(*this, "tau", 0, Dimension::torque, Dimension::force);
}

Columns known_columns(const TableLayout& layout) {
  TableLayout with_angles = layout;
  with_angles.quaternion = false;
  Columns columns;
  for (int quantity = 0; quantity <= static_cast<int>(Quantity::tau); ++quantity) {
    std::ranges::move(with_angles.columns(static_cast<Quantity>(quantity)),
                      std::back_inserter(columns));
  }
  for (const char* name : quaternion_names) columns.push_back({name});
  return columns;
}

Pose TableLayout::pose(std::span<const double> values) const noexcept {
  const Turns turns(*this);
  Pose result = rest;
  for (std::size_t i = 0; i < turns.first; ++i) result.position[freedoms[i]] = values[i];
  if (turns.count == 0) return result;
  if (quaternion) {
    const double* q = &values[turns.first];
    result.orientation = Quaternion(q[0], q[1], q[2], q[3]);
    const double defect = std::abs(result.orientation.norm() - 1);
    if (!(defect < 0.01)) return Pose::invalid();
    if (defect > 1e-15) result.orientation.normalize();  // A unit one keeps its exact digits.
    return result;
  }
  Vector3 angles = turns.count < 3 ? turns.euler.angles(rest.orientation) : Vector3::Zero();
  for (std::size_t i = turns.first; i < values.size(); ++i) {
    angles[turns.factor(freedoms[i])] = values[i];
  }
  result.orientation = turns.euler.rotation(angles);
  return result;
}

void TableLayout::pose_values(const Pose& pose, std::span<double> values,
                              std::span<const double> previous) const noexcept {
  const Turns turns(*this);
  for (std::size_t i = 0; i < turns.first; ++i) values[i] = pose.position[freedoms[i]];
  if (turns.count == 0) return;
  if (quaternion) {
    const Quaternion& q = pose.orientation;
    const Eigen::Vector4d entries(q.w(), q.x(), q.y(), q.z());
    const double alignment =
        previous.empty() ? q.w() : entries.dot(Eigen::Vector4d::Map(&previous[turns.first]));
    Eigen::Vector4d::Map(&values[turns.first]) = entries * (alignment < 0 ? -1.0 : 1.0);
    return;
  }
  Vector3 angles = Vector3::Zero();
  for (std::size_t i = turns.first; i < previous.size(); ++i) {
    angles[turns.factor(freedoms[i])] = previous[i];
  }
  angles = previous.empty() ? turns.euler.angles(pose.orientation)
                            : turns.euler.angles_near(pose.orientation, angles);
  for (std::size_t i = turns.first; i < values.size(); ++i) {
    values[i] = angles[turns.factor(freedoms[i])];
  }
}

}  // namespace strutwork
