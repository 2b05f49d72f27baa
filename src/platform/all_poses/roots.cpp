#include "platform/all_poses/roots.hpp"

#include <algorithm>
#include <stdexcept>

namespace strutwork::homotopy {
namespace {

using Paths = std::vector<PathEnd>;

/// A path that stops later than this has all but arrived, at a singular point or at infinity.
constexpr double end_zone = 1e-4;

bool is_regular(const PathEnd& end) { return end.smallest_pivot > 1e-6; }

/// Whether two unit vectors differ only in phase.
bool same_point(const PathEnd& a, const PathEnd& b) {
  using Point = Eigen::Map<const Eigen::Matrix<std::complex<double>, coordinates, 1>>;
  const Point u(reinterpret_cast<const std::complex<double>*>(a.point));
  const Point v(reinterpret_cast<const std::complex<double>*>(b.point));
  return std::abs(a.finiteness - b.finiteness) < 1e-6 && (v - u * u.dot(v)).norm() < 1e-8;
}

bool contains(std::span<const PathEnd> paths, const PathEnd& end) {
  return std::ranges::any_of(paths, [&](const PathEnd& other) { return same_point(other, end); });
}

/// Turning `from` by a phase leaves its solutions alone and bends the route another way.
Paths follow(Paths paths, const Section& from, const Section& to, double phase, double stride) {
  const Section turned = from * std::polar(1.0, phase);
  const Route route{reinterpret_cast<const Complex<double>*>(turned.data()),
                    reinterpret_cast<const Complex<double>*>(to.data()), stride};
  kernels<PathKernels>().track(route, paths.data(), static_cast<int>(paths.size()));
  return paths;
}

/// A generic section and all of its solutions.
struct Start {
  Section section;
  Paths paths;
};

/// Carrying a solution round a loop of sections leads to another (monodromy), until there are
/// `count`, which is the most that any section has.
Start solve_generic_section(Motion motion, std::size_t count) {
  Random random(40);
  Start start{generic_section(motion, random), {PathEnd{.finiteness = 1}}};
  start.paths[0].point[3].re = 1;
  for (int loop = 0; loop < 500; ++loop) {
    Paths paths = start.paths;
    Section from = start.section, to = generic_section(motion, random);
    to(0, ee_index[3][3]) = 0.5;  // Or the zero pose would stay a solution all the way round.
    for (int side = 0; side < 2; ++side) {
      paths = follow(paths, from, to, random.uniform(-2.5, 2.5), 1);
      std::erase_if(paths, [](const PathEnd& end) { return !is_regular(end); });
      std::swap(from, to);
    }
    for (const PathEnd& end : paths) {
      if (!contains(start.paths, end)) start.paths.push_back(end);
    }
    if (start.paths.size() == count) return start;
  }
  throw std::logic_error("the start system of all_poses() was not solved");
}

template <Motion motion, std::size_t count>
const Start& start_at_first_use() {
  static const Start start = solve_generic_section(motion, count);
  return start;
}

const Start& start_for(Motion motion) {
  if (motion == Motion::spatial) return start_at_first_use<Motion::spatial, 40>();
  if (motion == Motion::planar) return start_at_first_use<Motion::planar, 6>();
  return start_at_first_use<Motion::translation, 2>();
}

/// Adds the ends of one route to `roots`, and says whether each path is accounted for. A path that
/// jumped onto another shows as a regular root reached twice, or as an odd number of real roots.
bool account_for(std::span<const PathEnd> ends, Motion motion, Roots& roots) {
  bool lost = false, singular = false;
  int real = 0;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const PathEnd& end = ends[i];
    const bool stalled = !(end.remaining < end_zone) && !diverges(end.remaining, end.finiteness);
    if (stalled || (is_regular(end) && contains(ends.first(i), end))) {
      lost = true;
    } else if (end.finiteness >= far_from_real) {
      roots.finite.push_back(nearest_pose(end, motion));
      singular = singular || !is_regular(end);
      if (!is_regular(end) && roots.finite.back().imaginary > 1e-3) roots.may_hide_continuum = true;
    }
    if (is_regular(end) && nearest_pose(end, motion).imaginary < 1e-8) ++real;
  }
  return !lost && (singular || real % 2 == 0);
}

}  // namespace

Roots find_roots(const Section& section, Motion motion) {
  struct Attempt {
    double phase, stride;
  };
  const Start& start = start_for(motion);
  Roots roots;
  for (const Attempt attempt : {Attempt{0.3, 1}, {1.7, 0.6}, {-1.1, 0.4}, {-2.3, 0.25}}) {
    const Paths ends = follow(start.paths, start.section, section, attempt.phase, attempt.stride);
    roots.complete = account_for(ends, motion, roots);
    if (roots.complete) break;
  }
  return roots;
}

}  // namespace strutwork::homotopy
