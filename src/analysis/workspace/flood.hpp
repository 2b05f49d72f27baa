#pragma once

#include <cstdint>
#include <unordered_map>

#include "analysis/products.hpp"
#include "analysis/workspace/lattice.hpp"

namespace strutwork {

using Node = Eigen::Vector3i;

inline std::int64_t node_key(const Node& node) {
  constexpr std::int64_t span = 1 << 21;
  return (node.z() * span + node.y()) * span + node.x();
}

/// The nodes of one lattice that are connected to a set's seed.
class Flood {
 public:
  enum class End { complete, too_many, unbounded };

  /// `shift` is the lattice's offset from the seed, in cells.
  Flood(const PositionSet& set, double spacing, const Vector3& shift, std::size_t most_nodes);

  End end() const { return end_; }
  const std::vector<Node>& nodes() const { return nodes_; }
  bool holds(const Node& node) const;
  Vector3 position(const Node& node) const {
    return origin_ + times(steps_, Vector3(node.x(), node.y(), node.z()));
  }

 private:
  /// Tries the nodes within `reach` cells of `centre`, by moves from the position `from`.
  void spread(const PositionSet& set, const Vector3& from, const Node& centre, int reach);

  Vector3 origin_;
  Matrix3 steps_;
  End end_ = End::complete;
  std::vector<Node> nodes_, frontier_;
  std::unordered_map<std::int64_t, bool> is_inside_;
};

/// The spacing that puts about `nodes` nodes in the set: 0 if it has no bulk, infinite if it is
/// unbounded.
double choose_spacing(const PositionSet& set, std::size_t nodes);

/// A flood at that spacing. Throws Error if it finds far more than choose_spacing() did.
Flood full_flood(const PositionSet& set, double spacing, const Vector3& shift, std::size_t nodes);

}  // namespace strutwork
