// The keys of links and joints, for every kind of robot that has them.
#pragma once

#include <strutwork/mechanism/tree.hpp>

#include "io/robot/section.hpp"

namespace strutwork {

/// What a joint's value measures.
Dimension joint_dimension(const Joint& joint);

/// A moving joint's limits and losses. Its type must be known.
void describe_drive(Section& keys, Joint& joint);

/// The tables [[link]], each after its parent. A PartError's part is its index among them.
void describe_tree(Section& root, Tree& tree);

}  // namespace strutwork
