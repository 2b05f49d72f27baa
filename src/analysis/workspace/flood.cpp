#include "analysis/workspace/flood.hpp"

#include <strutwork/core/error.hpp>

namespace strutwork {

Flood::Flood(const PositionSet& set, double spacing, const Vector3& shift, std::size_t most_nodes)
    : steps_(set.axes * spacing) {
  if (set.dimensions == 2) steps_.col(2).setZero();
  origin_ = set.seed + times(steps_, shift);
  spread(set, set.seed, Node::Zero(), 3);  // The seed may be in a sharp corner, far from any node.
  for (const Vector3& seed : set.more_seeds) {
    const Vector3 offset = seed - origin_;
    Node nearest;
    for (int k = 0; k < 3; ++k) {
      nearest[k] = static_cast<int>(std::lround(offset.dot(steps_.col(k)) / (spacing * spacing)));
    }
    spread(set, seed, nearest, 1);
  }
  while (!frontier_.empty() && end_ == End::complete) {
    const Node node = frontier_.back();
    frontier_.pop_back();
    spread(set, position(node), node, 1);
    if (nodes_.size() > most_nodes) end_ = End::too_many;
    if ((position(node) - set.seed).norm() > set.horizon) end_ = End::unbounded;
  }
}

bool Flood::holds(const Node& node) const {
  const auto found = is_inside_.find(node_key(node));
  return found != is_inside_.end() && found->second;
}

void Flood::spread(const PositionSet& set, const Vector3& from, const Node& centre, int reach) {
  const int depth = set.dimensions == 3 ? reach : 0;
  for (int z = -depth; z <= depth; ++z) {
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        const Node node = centre + Node(x, y, z);
        if (is_inside_.contains(node_key(node))) continue;
        const Move move = set.move(from, position(node));
        if (move != Move::blocked) is_inside_[node_key(node)] = move == Move::arrives;
        if (move != Move::arrives) continue;
        nodes_.push_back(node);
        frontier_.push_back(node);
      }
    }
  }
}

double choose_spacing(const PositionSet& set, std::size_t nodes) {
  constexpr std::size_t fewest = 100, most = 4000;
  double spacing = set.size / 4;
  bool coarsened = false;
  while (spacing > 1e-9 * set.size) {
    const Flood pilot(set, spacing, {0.31, 0.43, 0.17}, most);
    const double found = static_cast<double>(pilot.nodes().size());
    if (pilot.end() == Flood::End::unbounded) return infinity;
    if (pilot.end() == Flood::End::too_many) {
      spacing *= 1.5;
      coarsened = true;
    } else if (found < fewest && !coarsened) {
      spacing /= 2;
    } else {
      const double share = (found < fewest ? most : found) / static_cast<double>(nodes);
      return spacing * std::pow(share, 1.0 / set.dimensions);
    }
  }
  return 0;
}

Flood full_flood(const PositionSet& set, double spacing, const Vector3& shift, std::size_t nodes) {
  Flood flood(set, spacing, shift, 30 * nodes);
  if (flood.end() == Flood::End::too_many) {
    throw Error("the workspace opens out beyond a narrow neck: start from a pose beyond it");
  }
  return flood;
}

}  // namespace strutwork
