// What each kind of robot supplies to robot files and tables.
#pragma once

#include <strutwork/io/columns.hpp>

#include "io/robot/section.hpp"

namespace strutwork {

inline constexpr std::size_t max_robot_bytes = 16 << 20;

/// The top-level keys that every kind keeps in its own spec.
void describe_name_and_gravity(Section& root, std::string& name, Vector3& gravity);

Robot read_platform(Section& root);
void write_robot(Section& root, const Platform& platform);
/// Sets the joints, and the freedoms if there are not six.
void fill_layout(TableLayout& layout, const Platform& platform);

Robot read_arm(Section& root);
void write_robot(Section& root, const Arm& arm);
void fill_layout(TableLayout& layout, const Arm& arm);

Robot read_mechanism(Section& root);
void write_robot(Section& root, const Mechanism& mechanism);
void fill_layout(TableLayout& layout, const Mechanism& mechanism);

}  // namespace strutwork
