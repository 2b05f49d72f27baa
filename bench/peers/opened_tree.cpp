#include "peers/opened_tree.hpp"

#include <strutwork/mechanism/solver.hpp>
#include <strutwork/platform/to_mechanism.hpp>

namespace strutwork::bench {
namespace {

/// A converted platform's tree without the massless joints that it hangs by. They and its bodies
/// come before the legs.
Tree legs_then_platform(const MechanismSpec& spec, int first_leg, int& platform) {
  const auto renumbered = [&](int link) { return link == 0 ? 0 : link - first_leg + 1; };
  const Loop& loop = spec.loops[0];
  Tree tree{{spec.tree.links[0]}};
  const auto add = [&](Link link, int parent) {
    link.parent = parent;
    tree.links.push_back(std::move(link));
  };
  for (const Link& link : std::span(spec.tree.links).subspan(first_leg))
    add(link, renumbered(link.parent));
  platform = std::ssize(tree.links);
  add({.joint = {.type = JointType::revolute, .origin = loop.first.pose}},
      renumbered(loop.first.link));
  for (Link link : std::span(spec.tree.links).first(first_leg).subspan(spec.task->link + 1)) {
    link.joint.origin = loop.second.pose.inverse() * link.joint.origin;
    add(link, platform);
  }
  return tree;
}

void append(std::vector<double>& to, std::span<const double> values) {
  to.insert(to.end(), values.begin(), values.end());
}

}  // namespace

OpenedTree::OpenedTree(const Platform& platform, const MotionRows& motion) {
  MechanismSolver solver(to_mechanism(platform));
  const MechanismSpec& spec = solver.mechanism().spec();
  const std::size_t hangers = platform.freedoms().size();
  const bool planar = platform.spec().motion == Motion::planar;
  int ball = 0;
  const Tree tree = legs_then_platform(spec, solver.mechanism().moving_links()[hangers], ball);
  peer_ = std::make_unique<Pinocchio>(tree, spec.gravity, std::span(&ball, planar ? 0 : 1));

  std::vector<Configuration> legs;
  std::vector<Pose> turns;  // Of the platform on the first leg.
  for (std::size_t row = 0; row < motion.count; ++row) {
    const ForceResult drives =
        solver.inverse_dynamics(motion.poses[row], motion.velocity[row], motion.acceleration[row]);
    drive_speeds_.push_back(drives.qd);
    double& loss = losses_.emplace_back(solver.dissipation());
    for (int i = 0; i < drives.qd.size(); ++i) {  // The peer's tree has no rotors either.
      loss += solver.mechanism().joint(i).rotor_inertia * drives.qd[i] * drives.qdd[i];
    }
    legs.push_back(solver.configuration());
    turns.push_back(solver.link_pose(spec.loops[0].first.link).inverse() * solver.pose());
  }
  std::vector<Vector6> spins(motion.count), spin_rates(motion.count);
  Differentiator().next(motion.t, turns, spins, spin_rates);

  for (std::size_t row = 0; row < motion.count; ++row) {
    append(q_, std::span(legs[row].q).subspan(hangers));
    append(qd_, std::span(legs[row].qd).subspan(hangers));
    append(qdd_, std::span(legs[row].qdd).subspan(hangers));
    const Quaternion& turn = turns[row].orientation;
    const Vector3 angle = rotation_vector(turn), spin = turn.conjugate() * spins[row].tail<3>();
    const Vector3 spin_rate = turn.conjugate() * spin_rates[row].tail<3>();
    append(q_, planar ? std::span(&angle.z(), 1) : std::span(turn.coeffs().data(), 4));
    append(qd_, std::span(spin.data(), 3).last(planar ? 1 : 3));
    append(qdd_, std::span(spin_rate.data(), 3).last(planar ? 1 : 3));
  }
  tau_.resize(qd_.size());
}

double OpenedTree::power_error(const std::vector<double>& drive_forces) const {
  const Eigen::Index width = peer_->qd_size(), drives = drive_speeds_[0].size();
  double peak = 0, error = 0;
  for (std::size_t row = 0; row < losses_.size(); ++row) {
    const double theirs =
        Vector::Map(&tau_[row * width], width).dot(Vector::Map(&qd_[row * width], width));
    const double ours = Vector::Map(&drive_forces[row * drives], drives).dot(drive_speeds_[row]);
    peak = std::max(peak, std::abs(theirs));
    error = std::max(std::abs(ours - losses_[row] - theirs), error);
  }
  return error / peak;
}

}  // namespace strutwork::bench
