#pragma once

#include <strutwork/io/robot_file.hpp>

namespace strutwork {

/// The robot's freedoms, home and joints for people to read, as `strutwork check` prints them.
std::string summary(const RobotFile& file);

}  // namespace strutwork
