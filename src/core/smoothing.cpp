#include "core/smoothing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <strutwork/core/limits.hpp>

#include "core/ldlt.hpp"

namespace strutwork {
namespace {

// One fit serves the middle fifth of its window, a tile. Where it fails, each half tries its own.
constexpr std::ptrdiff_t tiles_in_window = 5, widest_tile = widest_fit / tiles_in_window;
constexpr std::ptrdiff_t narrowest_tile = 2;

using Quintic = std::array<double, 6>;

double value_at(const Quintic& c, double u) {
  return c[0] + u * (c[1] + u * (c[2] + u * (c[3] + u * (c[4] + u * c[5]))));
}

Quintic derivative(const Quintic& c) { return {c[1], 2 * c[2], 3 * c[3], 4 * c[4], 5 * c[5], 0}; }

/// Least squares over some neighbouring samples, whose times are mapped onto u from −1 to 1.
class FitWindow {
 public:
  /// The times are `spacing` apart, unless that is 0.
  FitWindow(std::span<const double> t, double spacing)
      : count_(std::ssize(t)),
        half_(spacing > 0 ? spacing * (count_ - 1) / 2 : (t.back() - t[0]) / 2) {
    double moments[11]{};
    for (int i = 0; i < count_; ++i) {
      u_[i] = (spacing > 0 ? spacing * i : t[i] - t[0]) / half_ - 1;
      double power = 1;
      STRUTWORK_UNROLL
      for (double& moment : moments) moment += power, power *= u_[i];
    }
    for (int i = 0; i < 6; ++i) {
      for (int j = 0; j <= i; ++j) normal_.a[i][j] = moments[i + j];
    }
    normal_.factor();
  }

  /// Fits values that are `stride` apart, and says whether rounding to `step` explains the misses.
  bool fit(const double* values, std::size_t stride, double step, Quintic& curve) const {
    double sums[6]{};
    for (int i = 0; i < count_; ++i) {
      double term = values[i * stride] - values[0];
      STRUTWORK_UNROLL
      for (double& sum : sums) sum += term, term *= u_[i];
    }
    normal_.solve(sums);
    std::ranges::copy(sums, curve.begin());
    double misses = 0;
    for (int i = 0; i < count_; ++i) {
      misses += square(values[i * stride] - values[0] - value_at(curve, u_[i]));
    }
    const double spare = count_ - 6;
    return misses <= square(step) / 12 * (spare + 4 * std::sqrt(spare));
  }

  double slope(const Quintic& curve, std::ptrdiff_t sample) const {
    return value_at(derivative(curve), u_[sample]) / half_;
  }
  double bend(const Quintic& curve, std::ptrdiff_t sample) const {
    return value_at(derivative(derivative(curve)), u_[sample]) / square(half_);
  }

 private:
  int count_;
  double half_;
  std::array<double, widest_fit> u_;
  Ldlt<6, double> normal_;
};

/// The spacing of even times that round to these, or 0 if there is none.
double even_spacing(std::span<const double> t, double step) {
  const double count = static_cast<double>(t.size()), middle = (count - 1) / 2;
  double mean = 0, spacing = 0;
  for (std::size_t i = 0; i < t.size(); ++i) {
    mean += (t[i] - t[0]) / count;
    spacing += (t[i] - t[0]) * (i - middle) * 12 / (count * (count * count - 1));
  }
  // With a coarser step, a dropped sample would pass for rounding.
  if (!(step < 0.45 * spacing)) return 0;
  for (std::size_t i = 0; i < t.size(); ++i) {
    if (std::abs(t[i] - t[0] - mean - spacing * (i - middle)) > 0.75 * step) return 0;
  }
  return spacing;
}

class Smoother {
 public:
  explicit Smoother(const RoundedSamples& samples)
      : samples_(samples), total_(std::ssize(samples.t)), width_(samples.steps.size()) {
    rates.spacing.assign(total_, 0);
    rates.first.assign(samples.rows.size(), not_a_number);
    rates.second = rates.first;
  }

  void cover(std::ptrdiff_t tile) {
    const auto t = times_about(tile, widest_tile);
    if (std::ssize(t) < tiles_in_window * narrowest_tile) return;
    double spacing = even_spacing(t, samples_.time_step);
    // The samples may have been worked out at the rounded times, which are then the true ones.
    if (spacing > 0 && roughness(t, 0) < roughness(t, spacing) / 2) spacing = 0;
    for_each_sample(tile, widest_tile, [&](std::ptrdiff_t i) { rates.spacing[i] = spacing; });
    Columns rounded = 0;
    for (std::size_t k = 0; k < width_; ++k) rounded |= Columns{samples_.steps[k] > 0} << k;
    cover(tile, widest_tile, spacing, rounded);
  }

  SmoothedRates rates;

 private:
  using Columns = std::uint64_t;  ///< A bit for each.
  static_assert(max_joints <= 64);

  void cover(std::ptrdiff_t tile, std::ptrdiff_t size, double spacing, Columns pending) {
    if (pending == 0 || size < narrowest_tile || tile >= total_ || tile + size <= 0) return;
    const auto t = times_about(tile, size);
    const std::ptrdiff_t start = t.data() - samples_.t.data();
    const FitWindow window(t, spacing);
    for (std::size_t k = 0; k < width_; ++k) {
      Quintic curve;
      if ((pending >> k & 1) == 0 ||
          !window.fit(&samples_.rows[start * width_ + k], width_, samples_.steps[k], curve)) {
        continue;
      }
      pending ^= Columns{1} << k;
      for_each_sample(tile, size, [&](std::ptrdiff_t i) {
        rates.first[i * width_ + k] = window.slope(curve, i - start);
        rates.second[i * width_ + k] = window.bend(curve, i - start);
      });
    }
    cover(tile, size / 2, spacing, pending);
    cover(tile + size / 2, size / 2, spacing, pending);
  }

  /// At the motion's ends the window lies to one side.
  std::span<const double> times_about(std::ptrdiff_t tile, std::ptrdiff_t size) const {
    const std::ptrdiff_t count = std::min(total_, tiles_in_window * size);
    const std::ptrdiff_t start = tile - tiles_in_window / 2 * size;
    return samples_.t.subspan(std::clamp<std::ptrdiff_t>(start, 0, total_ - count), count);
  }

  template <class Visit>
  void for_each_sample(std::ptrdiff_t tile, std::ptrdiff_t size, const Visit& visit) const {
    for (auto i = std::max<std::ptrdiff_t>(tile, 0); i < std::min(tile + size, total_); ++i) {
      visit(i);
    }
  }

  /// The squared second differences of the speeds, at the written times or else at even ones.
  double roughness(std::span<const double> t, double spacing) const {
    const double* rows = &samples_.rows[(t.data() - samples_.t.data()) * width_];
    double sum = 0, earlier = 0, last = 0;
    for (std::size_t i = 1; i < t.size(); ++i) {
      const double pace = 1 / (spacing > 0 ? spacing : t[i] - t[i - 1]);
      for (std::size_t k = 0; k < width_ && i >= 3; ++k) {
        const auto move = [&](std::size_t to) {
          return rows[to * width_ + k] - rows[(to - 1) * width_ + k];
        };
        sum += square(move(i) * pace - 2 * move(i - 1) * last + move(i - 2) * earlier);
      }
      earlier = last;
      last = pace;
    }
    return sum;
  }

  const RoundedSamples& samples_;
  std::ptrdiff_t total_;
  std::size_t width_;
};

}  // namespace

SmoothedRates smoothed_rates(const RoundedSamples& samples, std::ptrdiff_t begin,
                             std::ptrdiff_t end) {
  Smoother smoother(samples);
  const auto into_tile = static_cast<std::ptrdiff_t>((samples.before + begin) % widest_tile);
  for (std::ptrdiff_t tile = begin - into_tile; tile < end; tile += widest_tile) {
    smoother.cover(tile);
  }
  return std::move(smoother.rates);
}

}  // namespace strutwork
