#pragma once

#include <complex>
#include <optional>

#include "platform/all_poses/paths.hpp"
#include "platform/all_poses/spheres.hpp"

namespace strutwork::homotopy {

/// Six equations in the products of Study's parameters; see paths.hpp. The first rows, one for each
/// freedom, come from legs. Any others keep a planar or translating platform to its motion.
using Section =
    Eigen::Matrix<std::complex<double>, equations, products, Eigen::RowMajor | Eigen::DontAlign>;

/// Equations that every pose on the spheres solves, with orthonormal rows. Redundant legs are
/// mixed, which adds solutions that are not poses. There are none if the legs repeat one another.
std::optional<Section> section_of(const Spheres& spheres);

/// Complex equations with nothing special about them, but that the zero pose solves them.
Section generic_section(Motion motion, Random& random);

/// The real pose nearest a point that is not at infinity.
struct NearestPose {
  Pose pose;
  double imaginary = 0;  ///< The length of what was dropped.
};
NearestPose nearest_pose(const PathEnd& end, Motion motion);

}  // namespace strutwork::homotopy
