#pragma once

#include <strutwork/io/columns.hpp>

namespace strutwork {

/// What `check` prints.
std::string summary(const Platform& platform, const TableLayout& layout);
std::string summary(const Arm& arm, const TableLayout& layout);
std::string summary(const Mechanism& mechanism, const TableLayout& layout);
/// Its lines about the units and the pose columns.
std::string layout_summary(const TableLayout& layout);
/// Such as "-90 to 90 deg", or "any".
std::string range_text(const Range& range, Dimension dimension, const Units& units);

}  // namespace strutwork
