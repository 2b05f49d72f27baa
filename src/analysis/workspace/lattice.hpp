// Measures and outlines a connected set of positions, by flooding a lattice from a point in it.
#pragma once

#include <strutwork/analysis/region.hpp>

namespace strutwork {

/// The result of a straight move from a position in the set.
enum class Move {
  arrives,
  outside,  ///< Its end is not in the set.
  blocked,  ///< Something is in the way, though another move may get there.
};

struct PositionSet {
  Vector3 seed;                     ///< A position in the set.
  std::vector<Vector3> more_seeds;  ///< For a set whose parts may meet only in a line or a point.
  int dimensions = 3;               ///< 2 for a set in the plane of the first two axes.
  Matrix3 axes = Matrix3::Identity();  ///< Orthonormal columns.
  double size = 0;                     ///< A guess at its extent.
  double horizon = infinity;           ///< A set that reaches this far from the seed is unbounded.
  std::function<Move(const Vector3& from, const Vector3& to)> move;
};

/// Estimates volumes by counting nodes on lattices that are shifted and turned at random. Each
/// count is unbiased, and their scatter gives the error.
class LatticeSample {
 public:
  /// Aims for `nodes` nodes of the set on each lattice.
  LatticeSample(const PositionSet& set, std::size_t nodes, const Execution& execution);

  Volume volume() const;

  /// The same sample, with only the nodes that pass.
  LatticeSample where(const std::function<bool(const Vector3&)>& passes,
                      const Execution& execution) const;

 private:
  int dimensions_;
  double spacing_ = 0;  ///< Infinite if the set is unbounded.
  std::vector<std::vector<Vector3>> lattices_;
};

/// A surface net round about `nodes` nodes of the set.
Boundary outline_of(const PositionSet& set, std::size_t nodes, const Execution& execution);

}  // namespace strutwork
