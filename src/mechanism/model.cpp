#include "mechanism/model.hpp"

#include <algorithm>
#include <strutwork/core/error.hpp>

#include "core/plain.hpp"
#include "core/random.hpp"

namespace strutwork {
namespace {

void require_link(const Tree& tree, int link, const std::string& user) {
  if (link < 0 || link >= std::ssize(tree.links)) throw Error(user + ": there is no such link");
}

void validate_frame(const Tree& tree, LinkFrame& frame, const std::string& user) {
  require_link(tree, frame.link, user);
  if (!is_usable(plain(frame.pose))) throw Error(user + ": its frame is not a finite pose");
  frame.pose.orientation.normalize();
}

void validate_axis(Vector3& axis, const std::string& user) {
  if (!std::isnormal(axis.squaredNorm())) throw Error(user + ": its axis has no direction");
  axis.normalize();
}

void require_at_most(std::size_t count, int limit, const std::string& things) {
  if (count <= static_cast<std::size_t>(limit)) return;
  throw Error("a mechanism may have at most " + std::to_string(limit) + " " + things + ", not " +
              std::to_string(count));
}

void validate_drives(const MechanismSpec& spec) {
  require_at_most(spec.driven.size(), max_joints, "driven joints");
  if (spec.driven.empty()) throw Error("a mechanism needs at least one driven joint");
  for (const int link : spec.driven) {
    require_link(spec.tree, link, "a driven joint");
    const Joint& joint = spec.tree.links[link].joint;
    const std::string label = "the driven joint \"" + joint.name + '"';
    if (joint.type == JointType::fixed) throw PartError(link, label + " is fixed");
    if (std::count(spec.driven.begin(), spec.driven.end(), link) > 1) {
      throw PartError(link, label + " is listed twice");
    }
  }
}

void validate(MechanismSpec& spec) {
  const auto moves = [](const Link& link) { return link.joint.type != JointType::fixed; };
  require_at_most(std::count_if(spec.tree.links.begin(), spec.tree.links.end(), moves),
                  max_moving_joints, "moving joints");
  require_at_most(spec.loops.size(), max_loops, "loops");
  spec.tree = validated(std::move(spec.tree));
  validate_drives(spec);
  for (std::size_t i = 0; i < spec.loops.size(); ++i) {
    validate_frame(spec.tree, spec.loops[i].first, loop_label(spec, i));
    validate_frame(spec.tree, spec.loops[i].second, loop_label(spec, i));
    validate_axis(spec.loops[i].axis, loop_label(spec, i));
  }
  for (Damper& damper : spec.dampers) {
    for (const int link : {damper.first, damper.second}) require_link(spec.tree, link, "a damper");
    if (!(damper.damping >= 0 && damper.damping < infinity)) {
      throw Error("a damper's damping must be finite and not negative");
    }
    if (damper.free_axis) validate_axis(*damper.free_axis, "a damper");
  }
  if (spec.task) validate_frame(spec.tree, *spec.task, "the task");
  validate_freedoms(spec.freedoms);
  if (spec.home.size() > spec.tree.links.size()) throw Error("home has more values than links");
  spec.home.resize(spec.tree.links.size());
  for (const double value : spec.home) {
    if (!std::isfinite(value)) throw Error("the joints' home values must be finite");
  }
  if (!spec.gravity.allFinite()) throw Error("gravity must be finite");
}

/// A turn that takes z to `axis`.
Pose z_along(const Vector3& axis) {
  if (axis.head<2>().isZero(0)) {
    return {Vector3::Zero(), axis.z() > 0 ? Quaternion(1, 0, 0, 0) : Quaternion(0, 1, 0, 0)};
  }
  const Vector3 normal = Vector3::UnitZ().cross(axis);
  return {Vector3::Zero(),
          from_rotation_vector(normal.stableNormalized() * std::atan2(normal.norm(), axis.z()))};
}

/// The one body that two make when they are fixed together.
Body joined(const Body& a, const Body& b) {
  Body sum{a.mass + b.mass, a.com, a.inertia + b.inertia};
  if (b.mass == 0) return sum;
  const Vector3 gap = b.com - a.com;
  sum.com += gap * (b.mass / sum.mass);
  sum.inertia += (gap.squaredNorm() * Matrix3::Identity() - gap * gap.transpose()) *
                 (a.mass * b.mass / sum.mass);
  return sum;
}

class LinkageBuilder {
 public:
  explicit LinkageBuilder(MechanismModel& model)
      : model_(model), spec_(model.spec), linkage_(model.linkage) {
    for (int link = 0; link < std::ssize(spec_.tree.links); ++link) {
      if (joint(link).type != JointType::fixed) model.moving_links.push_back(link);
    }
    linkage_.joints = std::ssize(model.moving_links);
    linkage_.gravity = plain(spec_.gravity);
  }

  void add_nodes() {
    std::vector<Body> bodies(linkage_.joints + 1);
    for (int link = 0; link < std::ssize(spec_.tree.links); ++link) {
      places_.push_back(link == 0 ? Place{linkage_.joints} : add_link(link));
      const Place& place = places_.back();
      model_.links.push_back(mount({link}));
      bodies[place.node] =
          joined(bodies[place.node], transformed(spec_.tree.links[link].body, place.pose));
    }
    for (int j = 0; j < linkage_.joints; ++j) {
      Node& node = linkage_.nodes[j];
      node.has_body = bodies[j].mass > 0 || !bodies[j].inertia.isZero(0);
      node.mass = bodies[j].mass;
      node.com = plain(bodies[j].com);
      node.inertia = plain_matrix(bodies[j].inertia);
    }
    for (const int link : spec_.driven) {
      model_.drives.push_back(places_[link].node);
      model_.force_limits.push_back(joint(link).force);
    }
    for (const Damper& damper : spec_.dampers) {
      const Place& first = places_[damper.first];
      const Vector3 axis = first.pose.orientation * damper.free_axis.value_or(Vector3::Zero());
      linkage_.dampers.push_back(
          {first.node, places_[damper.second].node, damper.damping, plain(axis)});
    }
  }

  void add_rows() {
    int row = 0;
    for (const Loop& loop : spec_.loops) {
      const int angles = loop.type == LoopType::point ? 0 : loop.type == LoopType::hinge ? 2 : 3;
      const Pose turn = loop.type == LoopType::hinge ? z_along(loop.axis) : Pose{};
      add_closure(mount({loop.first.link, loop.first.pose * turn}),
                  mount({loop.second.link, loop.second.pose * turn}), row, angles);
      if (const Closure& added = linkage_.closures.back(); added.first.node == added.second.node) {
        throw Error(loop_label(spec_, linkage_.closures.size() - 1) +
                    ": no moving joint lies between its two links");
      }
      row += 3 + angles;
    }
    for (int j = 0; j < linkage_.joints; ++j) {
      const std::optional<Mimic>& mimic = joint(model_.moving_links[j]).mimic;
      if (!mimic) continue;
      const int leader = places_[mimic->link].node;
      linkage_.couplings.push_back({row++, j, leader, mimic->multiplier, mimic->offset});
      model_.periodic[j] = model_.periodic[leader] = false;
    }
    linkage_.task_row = row;
    add_closure(mount(spec_.task.value_or(LinkFrame{})), mount({}), row, 3);
    linkage_.joint_row = row + 6;
    linkage_.rows = linkage_.joint_row + linkage_.joints;
  }

 private:
  struct Place {
    int node;
    Pose pose;
  };

  const Joint& joint(int link) const { return spec_.tree.links[link].joint; }

  Mount mount(const LinkFrame& frame) const {
    const Pose pose = places_[frame.link].pose * frame.pose;
    return {places_[frame.link].node, rotation_matrix(plain(pose).orientation),
            plain(pose.position)};
  }

  Place add_link(int link) {
    const Joint& own = joint(link);
    const int parent = spec_.tree.links[link].parent;
    if (own.type == JointType::fixed) {
      return {places_[parent].node, places_[parent].pose * own.origin};
    }
    const Pose turn = z_along(own.axis);
    Node& node = linkage_.nodes.emplace_back();
    node.origin = mount({parent, own.origin * turn});
    node.turned = !(places_[parent].pose * own.origin * turn).orientation.vec().isZero(1e-16);
    node.prismatic = own.type == JointType::prismatic;
    node.damping = own.damping;
    node.friction = own.friction;
    node.rotor_inertia = own.rotor_inertia;
    model_.periodic.push_back(!node.prismatic);
    model_.ranges.push_back(own.range);
    model_.home.push_back(spec_.home[link]);
    return {static_cast<int>(linkage_.nodes.size()) - 1, turn.inverse()};
  }

  void add_closure(const Mount& first, const Mount& second, int row, int angles) {
    Closure closure{first, second, row, angles};
    const int base = linkage_.joints;
    for (int a = first.node, b = second.node; a != b;) {  // A node comes after its parent.
      const bool on_first = b == base || (a != base && a > b);
      int& node = on_first ? a : b;
      (on_first ? closure.first_path : closure.second_path).push_back(node);
      node = linkage_.nodes[node].origin.node;
    }
    linkage_.closures.push_back(std::move(closure));
  }

  MechanismModel& model_;
  const MechanismSpec& spec_;
  Linkage& linkage_;
  std::vector<Place> places_;  ///< Of each link.
};

/// Sets the size, and what follows from it.
void measure(MechanismModel& model) {
  Linkage& linkage = model.linkage;
  const Vector3 anchor = to_eigen(linkage.nodes[0].origin.point);
  double size = 0, mass = 0;
  const auto include = [&](const Mount& mount) {
    const Vector3 point = to_eigen(mount.point);
    size = std::max(size, mount.node == linkage.joints ? (point - anchor).norm() : point.norm());
  };
  for (int j = 0; j < linkage.joints; ++j) {
    include(linkage.nodes[j].origin);
    if (linkage.nodes[j].prismatic) size = std::max(size, std::abs(model.home[j]));
    mass += linkage.nodes[j].mass;
  }
  for (const Closure& closure : linkage.closures) {
    if (closure.row != linkage.task_row) include(closure.second);
    if (closure.row != linkage.task_row || model.spec.task) include(closure.first);
  }
  if (!(size + anchor.norm() < 1e9)) throw Error("the mechanism's lengths are too large");
  model.size = size > 1e-9 ? size : 1;
  model.negligible_inertia = 1e-13 * mass * square(model.size + anchor.norm());

  for (const Node& node : linkage.nodes) {
    linkage.joint_weights.push_back(node.prismatic ? 1 / model.size : 1);
  }
  std::vector<double>& weights = linkage.row_weights;
  weights.assign(linkage.joint_row, 1);
  weights.insert(weights.end(), linkage.joint_weights.begin(), linkage.joint_weights.end());
  for (const Closure& closure : linkage.closures) {
    std::fill_n(weights.begin() + closure.row, 3, 1 / model.size);
  }
  for (const Coupling& mimic : linkage.couplings) {
    weights[mimic.row] = linkage.joint_weights[mimic.joint];
  }
}

/// An entry that is 0 at several random joint values is always 0. That finds more than the tree's
/// shape does: all that a planar linkage lacks, for one.
void find_pattern(MechanismModel& model) {
  Linkage& linkage = model.linkage;
  Scratch work = make_scratch(linkage);
  linkage.pattern.assign(work.jacobian.size(), false);
  Random random(1);
  for (int sample = 0; sample < 4; ++sample) {
    for (int j = 0; j < linkage.joints; ++j) {
      work.q[j] = random.uniform(-pi, pi) / linkage.joint_weights[j];
    }
    model.kernels->place(linkage, work);
    for (std::size_t at = 0; at < work.jacobian.size(); ++at) {
      const double weight =
          linkage.row_weights[at % linkage.rows] / linkage.joint_weights[at / linkage.rows];
      if (std::abs(work.jacobian[at]) * weight > 1e-14) linkage.pattern[at] = true;
    }
  }
}

}  // namespace

std::string loop_label(const MechanismSpec& spec, std::size_t loop) {
  const std::string& name = spec.loops[loop].name;
  return "loop " + (name.empty() ? std::to_string(loop + 1) : '"' + name + '"');
}

void validate_freedoms(std::vector<int>& freedoms) {
  std::sort(freedoms.begin(), freedoms.end());
  if (freedoms.empty() || freedoms.front() < 0 || freedoms.back() > 5 ||
      std::adjacent_find(freedoms.begin(), freedoms.end()) != freedoms.end()) {
    throw Error("the task's freedoms must be one or more of x, y, z, rx, ry and rz, each once");
  }
}

Scratch make_scratch(const Linkage& linkage) {
  const int joints = linkage.joints, blocks = joints / block_lanes + 1;
  Scratch work;
  work.q = work.qd = work.qdd = work.inverse_pivots = std::vector<double>(joints);
  work.sines = work.cosines = work.peaks = std::vector<Block>(blocks);
  work.nodes.resize(joints + 1);
  work.nodes[joints].frame.axes = plain_matrix(Matrix3::Identity());
  work.closures.resize(linkage.closures.size());
  work.residual = work.drift = std::vector<double>(linkage.rows);
  work.jacobian = work.factors = std::vector<double>(linkage.rows * joints);
  work.basis.resize(blocks * joints);
  work.basis_rows.resize(linkage.rows);
  for (int j = 0; j < joints; ++j) work.jacobian[j * linkage.rows + linkage.joint_row + j] = 1;
  for (const Coupling& mimic : linkage.couplings) {
    work.jacobian[mimic.joint * linkage.rows + mimic.row] = 1;
    work.jacobian[mimic.leader * linkage.rows + mimic.row] = -mimic.multiplier;
  }
  return work;
}

MechanismModel unassembled_model(MechanismSpec spec) {
  validate(spec);
  MechanismModel model{std::move(spec)};
  model.kernels = &kernels<MechanismKernels>();
  LinkageBuilder builder(model);
  builder.add_nodes();
  builder.add_rows();
  measure(model);
  find_pattern(model);
  return model;
}

}  // namespace strutwork
