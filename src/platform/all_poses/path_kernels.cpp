// Follows one path in each lane, and gives a lane the next path as soon as its own ends. A step
// predicts from the path's Taylor series and corrects with two Newton steps.
#include "platform/all_poses/complex_lanes.hpp"

namespace strutwork::STRUTWORK_ISA {
namespace {

using namespace homotopy;

constexpr int series_order = 4;
constexpr int study_index = products;  ///< e·g follows the 17 products.

constexpr double last_term = 0.01;      ///< The most that the series' last term adds in a step.
constexpr double radius_share = 0.6;    ///< Of the series' radius of convergence, in a step.
constexpr double contraction = 0.05;    ///< The second Newton step over the first, at most.
constexpr double longest_fix = 0.02;    ///< The first Newton step, at most.
constexpr double converged = 1e-10;     ///< A Newton step that needs no further test.
constexpr double singular_end = 1e-14;  ///< Where a path that cannot arrive is let go.
constexpr double most_refusals = 7;     ///< In a row.
constexpr double most_steps = 600;

struct Point {
  ComplexLanes x[coordinates];

  STRUTWORK_INLINE Lanes squared_length() const {
    Lanes sum(0.0);
    for (const ComplexLanes& entry : x) sum += squared_modulus(entry);
    return sum;
  }

  STRUTWORK_INLINE Lanes finiteness() const {
    ComplexLanes sum = complex_zero();
    for (int i = 0; i < 4; ++i) add_product(sum, x[i], x[i]);
    return sqrt(squared_modulus(sum));
  }
};

struct Products {
  ComplexLanes of[products + 1];

  STRUTWORK_INLINE Products() {
    for (ComplexLanes& entry : of) entry = complex_zero();
  }

  /// Adds each product, with its first factor from `a` and its second from `b`.
  [[gnu::noinline]] void add(const Point& __restrict a, const Point& __restrict b) {
    STRUTWORK_UNROLL
    for (int i = 0; i < 4; ++i) {
      add_product(of[gg_index], a.x[4 + i], b.x[4 + i]);
      add_product(of[study_index], a.x[4 + i], b.x[i]);
      add_product(of[ee_index[i][i]], a.x[i], b.x[i]);
      STRUTWORK_UNROLL
      for (int j = i + 1; j < 4; ++j) {
        add_product(of[ee_index[i][j]], a.x[i], b.x[j]);
        add_product(of[ge_index[i][j]], a.x[4 + i], b.x[j]);
        subtract_product(of[ge_index[i][j]], a.x[4 + j], b.x[i]);
      }
    }
  }
};

/// Adds section·values to the first entries of `sum`.
template <class T>
[[gnu::noinline]] void add_section_times(const Complex<T> (&section)[equations][products],
                                         const Products& values, Point& sum) {
  ComplexLanes rows[equations];
  for (int i = 0; i < equations; ++i) rows[i] = sum.x[i];
  for (int k = 0; k < products; ++k) {
    STRUTWORK_UNROLL
    for (int i = 0; i < equations; ++i) add_product(rows[i], section[i][k], values.of[k]);
  }
  for (int i = 0; i < equations; ++i) sum.x[i] = rows[i];
}

/// The equations at each lane's own place on the route: the section's six, Study's, and a chart
/// that keeps every change orthogonal to the point, so that no pose is special.
class Equations {
 public:
  explicit Equations(const Route& route) : to_(route.to) {
    for (int i = 0; i < equations; ++i) {
      for (int k = 0; k < products; ++k) {
        const Complex<double>&to = to_[i * products + k], &from = route.from[i * products + k];
        slope_[i][k] = {to.re - from.re, to.im - from.im};
      }
    }
  }

  void move_to(const Lanes& remaining) {
    for (int i = 0; i < equations; ++i) {
      for (int k = 0; k < products; ++k) {
        const Complex<double>&to = to_[i * products + k], &slope = slope_[i][k];
        section_[i][k] = {to.re - remaining * slope.re, to.im - remaining * slope.im};
      }
    }
  }

  /// Takes a Newton step and returns its squared length.
  [[gnu::noinline]] Lanes correct(Point& point) {
    Point step;
    for (int i = 0; i < equations; ++i) set_gradient(section_[i], point, jacobian_.a[i]);
    for (int j = 0; j < coordinates; ++j) {
      jacobian_.a[equations][j] = point.x[(j + 4) % coordinates];
      jacobian_.a[equations + 1][j] = conjugate(point.x[j]);
    }
    for (int i = 0; i <= equations; ++i) {  // A quadratic form is half of its gradient times x.
      ComplexLanes twice = complex_zero();
      for (int j = 0; j < coordinates; ++j) add_product(twice, jacobian_.a[i][j], point.x[j]);
      step.x[i] = scaled(twice, Lanes(0.5));
    }
    step.x[equations + 1] = complex_zero();
    jacobian_.factor();
    jacobian_.solve(step.x);
    for (int j = 0; j < coordinates; ++j) {
      point.x[j] = {point.x[j].re - step.x[j].re, point.x[j].im - step.x[j].im};
    }
    return step.squared_length();
  }

  /// Fills in the Taylor series of the path through series[0], which correct() has just given.
  void expand(Point (&series)[series_order + 1]) const {
    Products previous;  // The products' own series, at the order before.
    previous.add(series[0], series[0]);
    for (int order = 1; order <= series_order; ++order) {
      Products known;
      for (int i = 1; i < order; ++i) known.add(series[i], series[order - i]);
      Point& term = series[order];
      for (ComplexLanes& entry : term.x) entry = complex_zero();
      term.x[equations] = known.of[study_index];
      add_section_times(slope_, previous, term);
      if (order > 1) add_section_times(section_, known, term);
      for (ComplexLanes& entry : term.x) entry = negated(entry);
      jacobian_.solve(term.x);
      if (order == series_order) break;
      known.add(series[0], term);
      known.add(term, series[0]);
      previous = known;
    }
  }

  Lanes smallest_pivot() const { return jacobian_.smallest_pivot(); }

 private:
  STRUTWORK_INLINE static void set_gradient(const ComplexLanes (&row)[products], const Point& point,
                                            ComplexLanes (&gradient)[coordinates]) {
    const ComplexLanes *e = point.x, *g = point.x + 4;
    STRUTWORK_UNROLL
    for (int i = 0; i < 4; ++i) {
      ComplexLanes by_e = scaled(product(row[ee_index[i][i]], e[i]), Lanes(2.0));
      ComplexLanes by_g = scaled(product(row[gg_index], g[i]), Lanes(2.0));
      STRUTWORK_UNROLL
      for (int j = 0; j < 4; ++j) {
        if (j == i) continue;
        add_product(by_e, row[ee_index[i][j]], e[j]);
        if (i < j) {
          subtract_product(by_e, row[ge_index[i][j]], g[j]);
          add_product(by_g, row[ge_index[i][j]], e[j]);
        } else {
          add_product(by_e, row[ge_index[i][j]], g[j]);
          subtract_product(by_g, row[ge_index[i][j]], e[j]);
        }
      }
      gradient[i] = by_e;
      gradient[4 + i] = by_g;
    }
  }

  const Complex<double>* to_;
  Complex<double> slope_[equations][products];
  ComplexLanes section_[equations][products];
  ComplexLu<coordinates> jacobian_;
};

class PathTracker {
 public:
  PathTracker(const Route& route, PathEnd* paths, int count)
      : equations_(route), stride_(route.stride), paths_(paths), count_(count) {
    for (Point& term : series_) {
      for (ComplexLanes& entry : term.x) entry = complex_zero();
    }
    for (int lane = 0; lane < width<Lanes>; ++lane) start_next_path(lane);
  }

  void run() {
    while (finished_ < count_) {
      const Mask<Lanes> arrived = step();
      const Lanes finiteness = series_[0].finiteness();
      const Mask<Lanes> ended =
          arrived || refusals_ >= Lanes(most_refusals) || steps_ >= Lanes(most_steps) ||
          (remaining_ > Lanes(0.0) &&
           (remaining_ < Lanes(singular_end) || diverges(remaining_, finiteness)));
      if (any(ended)) hand_in(ended, arrived, finiteness);
    }
  }

 private:
  /// Tries a step in each lane, and says which have reached the end of the route and converged.
  Mask<Lanes> step() {
    const Lanes remaining = remaining_ - length_;
    Point series[series_order + 1];
    series[0] = predict();
    equations_.move_to(remaining);
    const Lanes first = equations_.correct(series[0]), second = equations_.correct(series[0]);
    equations_.expand(series);

    const Mask<Lanes> settled = second < Lanes(square(converged));
    // The pivot is about the distance to the nearest other solution, which must not draw the point.
    const Lanes room = min(first, square(equations_.smallest_pivot()));
    const Mask<Lanes> accepted = first < Lanes(square(longest_fix)) &&
                                 (settled || second < room * square(contraction * stride_));
    for (int order = 0; order <= series_order; ++order) {
      for (int j = 0; j < coordinates; ++j) {
        series_[order].x[j] = choose(accepted, series[order].x[j], series_[order].x[j]);
      }
    }
    remaining_ = select(accepted, remaining, remaining_);
    length_ = select(accepted, min(safe_length(), remaining_), length_ * 0.4);
    refusals_ = select(accepted, Lanes(0.0), refusals_ + 1.0);
    steps_ += 1.0;
    return accepted && settled && remaining_ == Lanes(0.0);
  }

  /// The step that the series can be trusted for. Paths come close to one another near a branch
  /// point, which shows as a small radius of convergence.
  Lanes safe_length() const {
    static_assert(series_order == 4);
    const Lanes last = sqrt(series_[4].squared_length()) + 1e-30;
    const Lanes radius = sqrt(series_[3].squared_length() + 1e-30) / last;
    return min(radius * radius_share, sqrt(sqrt(last_term / last))) * stride_;
  }

  /// Sums the series, continued as a geometric one (a Padé approximant), to a unit vector.
  Point predict() const {
    const Point &last = series_[series_order], &before = series_[series_order - 1];
    ComplexLanes overlap = complex_zero();
    for (int j = 0; j < coordinates; ++j) add_product(overlap, conjugate(before.x[j]), last.x[j]);
    const ComplexLanes ratio = scaled(overlap, length_ / (before.squared_length() + 1e-30));
    const ComplexLanes tail = reciprocal({1.0 - ratio.re, -ratio.im});
    Point point;
    for (int j = 0; j < coordinates; ++j) {
      ComplexLanes sum = product(last.x[j], tail);
      for (int order = series_order - 1; order >= 0; --order) {
        const ComplexLanes& term = series_[order].x[j];
        sum = {sum.re * length_ + term.re, sum.im * length_ + term.im};
      }
      point.x[j] = sum;
    }
    const Lanes scale = 1.0 / sqrt(point.squared_length());
    for (ComplexLanes& entry : point.x) entry = scaled(entry, scale);
    return point;
  }

  void hand_in(const Mask<Lanes>& ended, const Mask<Lanes>& arrived, const Lanes& finiteness) {
    const Unpacked<Lanes> has_ended(select(ended, Lanes(1.0), Lanes(0.0))), remaining(remaining_),
        pivot(select(arrived, equations_.smallest_pivot(), Lanes(0.0))), finite(finiteness);
    for (int lane = 0; lane < width<Lanes>; ++lane) {
      if (has_ended[lane] == 0 || path_[lane] >= count_) continue;
      PathEnd& end = paths_[path_[lane]];
      for (int j = 0; j < coordinates; ++j) {
        const ComplexLanes& entry = series_[0].x[j];
        end.point[j] = {Unpacked<Lanes>(entry.re)[lane], Unpacked<Lanes>(entry.im)[lane]};
      }
      end.remaining = remaining[lane];
      end.smallest_pivot = pivot[lane];
      end.finiteness = finite[lane];
      ++finished_;
      start_next_path(lane);
    }
  }

  /// The lane's first step has no length, and yields the series. A spare lane idles.
  void start_next_path(int lane) {
    path_[lane] = started_++;
    if (path_[lane] >= count_) return;
    double marks[width<Lanes>] = {};
    marks[lane] = 1;
    const Mask<Lanes> here = Lanes::load_unaligned(marks) == Lanes(1.0);
    for (int j = 0; j < coordinates; ++j) {
      const Complex<double>& start = paths_[path_[lane]].point[j];
      series_[0].x[j] = choose(here, {Lanes(start.re), Lanes(start.im)}, series_[0].x[j]);
      for (int order = 1; order <= series_order; ++order) {
        series_[order].x[j] = choose(here, complex_zero(), series_[order].x[j]);
      }
    }
    remaining_ = select(here, Lanes(1.0), remaining_);
    length_ = select(here, Lanes(0.0), length_);
    refusals_ = select(here, Lanes(0.0), refusals_);
    steps_ = select(here, Lanes(0.0), steps_);
  }

  Equations equations_;
  Point series_[series_order + 1];  ///< At the last accepted point.
  Lanes remaining_ = 0.0, length_ = 0.0, refusals_ = 0.0, steps_ = 0.0;
  double stride_;
  PathEnd* paths_;
  int count_, started_ = 0, finished_ = 0;
  int path_[width<Lanes>];
};

void track(const Route& route, PathEnd* paths, int count) {
  PathTracker(route, paths, count).run();
}

}  // namespace
}  // namespace strutwork::STRUTWORK_ISA

namespace strutwork::homotopy {

template <Isa>
const PathKernels& PathKernels::table() {
  static constexpr PathKernels kernels{STRUTWORK_ISA::track};
  return kernels;
}
template const PathKernels& PathKernels::table<STRUTWORK_ISA::this_isa>();

}  // namespace strutwork::homotopy
