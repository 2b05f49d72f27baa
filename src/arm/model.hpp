#pragma once

#include <strutwork/arm/arm.hpp>

#include "arm/kernels.hpp"

namespace strutwork {

struct ArmModel {
  ArmSpec spec;
  std::optional<DhSpec> dh;
  int tip = 0;
  std::vector<int> path;  ///< The links from the base's child to the tip.
  std::vector<int> joint_links;
  ArmGeometry geometry{};
  const ArmKernels* kernels = nullptr;
  int usual_rank = 0;  ///< Of the Jacobian that conditioning() takes.

  int joint_count() const noexcept { return geometry.chain.joint_count; }
  const Joint& joint(int index) const noexcept { return spec.tree.links[joint_links[index]].joint; }

  /// Where a link's joint takes its value from. `link` in the result is the index of an arm's
  /// joint, or joint_count() if none of them moves it.
  Mimic source(int link) const noexcept;
  /// Whether `q` is a usable value for each joint.
  bool accepts(const Joints& q) const noexcept;
  /// The joint values as link_poses() takes them, with an entry for each link.
  std::vector<double> link_values(const Joints& q) const;
  /// One of a fixed sequence of joint values, scattered over their ranges.
  JointVector seed(int index) const noexcept;
};

/// Chooses the chain, and fills the members above `geometry`.
void select_chain(ArmModel& model, ArmSpec spec);
/// Fills `kernels`, and `geometry` but for its seeds.
void prepare_geometry(ArmModel& model);
void sow_seeds(ArmModel& model);
/// Arm::freedoms().
int task_rank(const ArmModel& model, const Task& task) noexcept;
/// `tool` is from the chain's origin.
Bearing bearing_of(const ArmGeometry& arm, const Frame<double>& tool) noexcept;
/// The rows as a chain whose link i + 1 is moved by row i.
ArmSpec arm_spec(const DhSpec& dh);

}  // namespace strutwork
