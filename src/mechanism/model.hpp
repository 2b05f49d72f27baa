#pragma once

#include <strutwork/mechanism/mechanism.hpp>

#include "mechanism/linkage.hpp"

namespace strutwork {

/// The most that an equation which the others should imply may miss by, as a share of the size or
/// in radians. It admits models that write π/2 as 1.5708.
inline constexpr double closure_tolerance = 3e-5;

struct MechanismModel {
  MechanismSpec spec;
  Linkage linkage;
  const MechanismKernels* kernels = nullptr;
  std::vector<int> moving_links;  ///< The link of each node.
  std::vector<Mount> links;       ///< The frame of each link.
  std::vector<int> drives;        ///< The node of each driven joint.
  std::vector<char> periodic;     ///< Whether a whole turn of each joint changes nothing.
  std::vector<Range> ranges;
  std::vector<Range> force_limits;  ///< Of each drive.
  double size = 1;
  double negligible_inertia = 0;  ///< What rounding error could pass for, in kg·m².
  std::vector<double> home;       ///< Of each node.
  Mobility mobility;
};

/// The model of a spec, but for its mobility, and with `home` not yet assembled. Throws as
/// Mechanism's constructor does.
MechanismModel unassembled_model(MechanismSpec spec);

/// Closes the loops at `home`, and finds the mobility there. Throws Error if they cannot close.
void assemble(MechanismModel& model);

/// Sorts `freedoms`. Throws Error unless they are distinct entries of a Vector6.
void validate_freedoms(std::vector<int>& freedoms);

Scratch make_scratch(const Linkage& linkage);

/// A loop's name for messages.
std::string loop_label(const MechanismSpec& spec, std::size_t loop);

}  // namespace strutwork
