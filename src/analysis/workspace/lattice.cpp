#include "analysis/workspace/lattice.hpp"

#include <algorithm>
#include <atomic>
#include <span>

#include "analysis/workspace/flood.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"

namespace strutwork {
namespace {

constexpr int lattice_count = 8;
constexpr double student_t_99 = 3.5;  ///< For that many lattices.

/// A lattice edge that leaves the set, and where it does.
struct Crossing {
  Node inside;
  int axis;
  int sign;
  Vector3 point;
};

std::vector<Crossing> find_crossings(const PositionSet& set, const Flood& flood,
                                     const Execution& execution) {
  std::vector<Crossing> crossings;
  for (const Node& node : flood.nodes()) {
    for (int axis = 0; axis < set.dimensions; ++axis) {
      for (const int sign : {-1, 1}) {
        const Node next = node + sign * Node::Unit(axis);
        if (!flood.holds(next)) crossings.push_back({node, axis, sign, flood.position(next)});
      }
    }
  }
  for_each_chunk(crossings.size(), 128, execution, [&](std::size_t first, std::size_t count) {
    for (Crossing& crossing : std::span(crossings).subspan(first, count)) {
      Vector3 in = flood.position(crossing.inside), out = crossing.point;
      for (int halving = 0; halving < 4; ++halving) {
        const Vector3 middle = (in + out) / 2;
        (set.move(in, middle) == Move::arrives ? in : out) = middle;
      }
      crossing.point = (in + out) / 2;
    }
  });
  return crossings;
}

/// Gives each lattice cell on the boundary one vertex, at the mean of its crossings.
class SurfaceNet {
 public:
  void add(const Crossing& crossing, int dimensions) {
    const Node low = crossing.inside + std::min(crossing.sign, 0) * Node::Unit(crossing.axis);
    const Node u = Node::Unit((crossing.axis + 1) % dimensions);
    const int a = vertex(low, crossing.point), b = vertex(low - u, crossing.point);
    if (dimensions == 2) {
      boundary_.edges.push_back({a, b});
      return;
    }
    const Node v = Node::Unit((crossing.axis + 2) % 3);
    const int c = vertex(low - u - v, crossing.point), d = vertex(low - v, crossing.point);
    boundary_.triangles.push_back({a, crossing.sign > 0 ? b : d, c});
    boundary_.triangles.push_back({a, c, crossing.sign > 0 ? d : b});
  }

  const Boundary& boundary() const { return boundary_; }

 private:
  int vertex(const Node& cell, const Vector3& point) {
    const auto [entry, is_new] = indices_.emplace(node_key(cell), counts_.size());
    if (is_new) {
      boundary_.vertices.push_back(point);
      counts_.push_back(0);
    }
    Vector3& mean = boundary_.vertices[entry->second];
    mean += (point - mean) / ++counts_[entry->second];
    return entry->second;
  }

  Boundary boundary_;
  std::vector<int> counts_;
  std::unordered_map<std::int64_t, int> indices_;
};

}  // namespace

LatticeSample::LatticeSample(const PositionSet& set, std::size_t nodes, const Execution& execution)
    : dimensions_(set.dimensions), spacing_(choose_spacing(set, nodes)), lattices_(lattice_count) {
  if (spacing_ == 0 || spacing_ == infinity) return;
  std::atomic<bool> unbounded = false;
  for_each_chunk(lattice_count, 1, execution, [&](std::size_t index, std::size_t /*count*/) {
    Random random(index);
    PositionSet turned = set;  // A flat face that lay along the lattice would make counts jump.
    Quaternion turn = random.rotation();
    if (set.dimensions == 2) turn.x() = turn.y() = 0;
    turn.normalize();
    for (int k = 0; k < 3; ++k)
      turned.axes.col(k) = times(set.axes, turn * Vector3(Vector3::Unit(k)));
    const Flood flood = full_flood(turned, spacing_, random.in_cube(0.5), nodes);
    if (flood.end() == Flood::End::unbounded) unbounded = true;
    for (const Node& node : flood.nodes()) lattices_[index].push_back(flood.position(node));
  });
  if (unbounded) spacing_ = infinity;
}

Volume LatticeSample::volume() const {
  if (spacing_ == infinity) return {infinity, 0, dimensions_};
  double mean = 0, variance = 0;
  for (const auto& nodes : lattices_) mean += static_cast<double>(nodes.size()) / lattice_count;
  for (const auto& nodes : lattices_) {
    variance += std::pow(static_cast<double>(nodes.size()) - mean, 2) / (lattice_count - 1);
  }
  const double cell = std::pow(spacing_, dimensions_);
  // Counts that happen to agree still cannot resolve less than a node.
  const double error = std::max(student_t_99 * std::sqrt(variance / lattice_count), 1.0);
  return {mean * cell, error * cell, dimensions_};
}

LatticeSample LatticeSample::where(const std::function<bool(const Vector3&)>& passes,
                                   const Execution& execution) const {
  LatticeSample kept = *this;
  for_each_chunk(lattice_count, 1, execution, [&](std::size_t index, std::size_t /*count*/) {
    std::erase_if(kept.lattices_[index], [&](const Vector3& node) { return !passes(node); });
  });
  return kept;
}

Boundary outline_of(const PositionSet& set, std::size_t nodes, const Execution& execution) {
  const double spacing = choose_spacing(set, nodes);
  if (spacing == 0 || spacing == infinity) return {};
  const Flood flood = full_flood(set, spacing, Vector3::Constant(0.5), nodes);
  if (flood.end() == Flood::End::unbounded) return {};
  SurfaceNet net;
  for (const Crossing& crossing : find_crossings(set, flood, execution)) {
    net.add(crossing, set.dimensions);
  }
  return net.boundary();
}

}  // namespace strutwork
