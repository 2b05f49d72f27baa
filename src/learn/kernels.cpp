#include "learn/kernels.hpp"

#include "platform/fk/connected.hpp"

namespace strutwork {
namespace STRUTWORK_ISA {
namespace {

/// A block of the product that fits in registers.
template <int rows, int vectors, class S>
STRUTWORK_INLINE void multiply_tile(const Product<S>& p, std::ptrdiff_t row, int column) {
  using T = xsimd::batch<S>;
  T sums[rows][vectors];
  STRUTWORK_UNROLL
  for (int i = 0; i < rows; ++i) {
    STRUTWORK_UNROLL
    for (int j = 0; j < vectors; ++j) {
      const std::ptrdiff_t at = (row + i) * p.start_row_step + column + j * width<T>;
      sums[i][j] = p.start ? T::load_aligned(p.start + at) : T(0);
    }
  }
  const S *a = p.a + row * p.a_row_step, *b = p.b + column;
  for (std::ptrdiff_t k = 0; k < p.depth; ++k) {
    STRUTWORK_UNROLL
    for (int i = 0; i < rows; ++i) {
      const T factor(a[i * p.a_row_step + k * p.a_depth_step]);
      STRUTWORK_UNROLL
      for (int j = 0; j < vectors; ++j) {
        sums[i][j] = fma(factor, T::load_aligned(b + k * p.columns + j * width<T>), sums[i][j]);
      }
    }
  }
  STRUTWORK_UNROLL
  for (int i = 0; i < rows; ++i) {
    STRUTWORK_UNROLL
    for (int j = 0; j < vectors; ++j) {
      sums[i][j].store_aligned(p.out + (row + i) * p.columns + column + j * width<T>);
    }
  }
}

/// The columns from `column` on, in strips of `vectors` and then in narrower ones.
template <int vectors, class S>
STRUTWORK_INLINE void multiply_strips(const Product<S>& p, int column) {
  constexpr int strip = vectors * width<xsimd::batch<S>>, tile_rows = 4;
  for (; column + strip <= p.columns; column += strip) {
    int row = 0;
    for (; row + tile_rows <= p.rows; row += tile_rows) {
      multiply_tile<tile_rows, vectors>(p, row, column);
    }
    for (; row < p.rows; ++row) multiply_tile<1, vectors>(p, row, column);
  }
  if constexpr (vectors > 1) multiply_strips<vectors - 1>(p, column);
}

template <class S>
void multiply(const Product<S>& product) {
  const Product<S> local = product;  // Which no store can alias.
  multiply_strips<this_isa == Isa::avx512 ? 4 : 2>(local, 0);
}

using Floats = FloatLanes;

void relu(float* values, float* slopes, std::size_t count) {
  for (std::size_t i = 0; i < count; i += Floats::size) {
    const Floats x = Floats::load_aligned(values + i);
    select(x < Floats(0), Floats(0), x).store_aligned(values + i);
    if (slopes) select(x > Floats(0), Floats(1), Floats(0)).store_aligned(slopes + i);
  }
}

void silu(float* values, float* slopes, std::size_t count) {
  const Floats one(1), saturated(30);  // Past which the sigmoid would lead to slow subnormals.
  for (std::size_t i = 0; i < count; i += Floats::size) {
    const Floats x = Floats::load_aligned(values + i);
    const Floats sigmoid = one / (one + exp(min(saturated, max(-saturated, -x))));
    const Floats y = x * sigmoid;
    y.store_aligned(values + i);
    if (slopes) (sigmoid + y * (one - sigmoid)).store_aligned(slopes + i);
  }
}

void scale(float* values, const float* factors, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) values[i] *= factors[i];
}

/// A moment that gets no gradient would decay into subnormals, which are slow.
STRUTWORK_INLINE Floats flushed(const Floats& x) {
  return select(abs(x) < Floats(1e-25F), Floats(0), x);
}

void blend(float* out, float a, const float* x, float b, const float* y, std::size_t count) {
  for (std::size_t i = 0; i < count; i += Floats::size) {
    flushed(Floats::load_aligned(x + i) * a + Floats::load_aligned(y + i) * b)
        .store_aligned(out + i);
  }
}

void adam(const AdamStep& request) {
  const AdamStep step = request;
  for (std::size_t i = 0; i < step.count; i += Floats::size) {
    const auto load = [i](const float* from)
                          STRUTWORK_LAMBDA { return Floats::load_aligned(from + i); };
    const Floats gradient = load(step.gradient);
    const Floats mean = flushed(gradient + (load(step.mean) - gradient) * step.mean_decay);
    const Floats power =
        flushed(square(gradient) + (load(step.square) - square(gradient)) * step.square_decay);
    mean.store_aligned(step.mean + i);
    power.store_aligned(step.square + i);
    (load(step.values) - mean * step.rate / (sqrt(power) + step.epsilon))
        .store_aligned(step.values + i);
  }
}

STRUTWORK_INLINE Lanes gaussian(const Gaussians& units, const double* at, int first) {
  Lanes exponent(0);
  for (int d = 0; d < units.dimensions; ++d) {
    exponent -= square(Lanes::load_aligned(units.centres + d * units.count + first) - at[d]);
  }
  const Lanes least(-200);  // exp() converts to integers, which a far input would overflow.
  return exp(select(exponent > least, exponent, least));
}

void gaussians(const Gaussians& units, const double* at, double* values) {
  for (int k = 0; k < units.count; k += width<Lanes>) {
    gaussian(units, at, k).store_aligned(values + k);
  }
}

void sum_gaussians(const Gaussians& units, const double* at, const double* weights, double* sums) {
  Lanes totals[6] = {0.0, 0.0, 0.0, 0.0, 0.0, 0.0};
  for (int k = 0; k < units.count; k += width<Lanes>) {
    const Lanes value = gaussian(units, at, k);
    STRUTWORK_UNROLL
    for (int i = 0; i < 6; ++i) {
      totals[i] += value * Lanes::load_aligned(weights + i * units.count + k);
    }
  }
  for (int i = 0; i < 6; ++i) {
    const Unpacked<Lanes> lanes(totals[i]);
    for (int k = 0; k < width<Lanes>; ++k) sums[i] += lanes[k];
  }
}

template <class Motion>
Standing standing(const PlatformGeometry& platform, const Linearisation& from,
                  const Placement<double>& at, const double* q) {
  SphereFit<Motion, double> fit(platform);
  const auto reading = [&](int i) STRUTWORK_LAMBDA { return q[i]; };
  fit.aim(reading, 0);
  fit.at = at;
  fit.measure();
  fit.factor();
  bool within = true;
  for (int i = 0; i < platform.leg_count; ++i) within = within && in_range(platform.legs[i], q[i]);
  return {is_short_step(fit, from, reading), within};
}

}  // namespace
}  // namespace STRUTWORK_ISA

template <Isa>
const LearnKernels& LearnKernels::table() {
  namespace here = STRUTWORK_ISA;
  static constexpr LearnKernels all{here::multiply<float>,
                                    here::multiply<double>,
                                    {here::relu, here::silu},
                                    here::scale,
                                    here::blend,
                                    here::adam,
                                    here::gaussians,
                                    here::sum_gaussians,
                                    {here::standing<here::Spatial>, here::standing<here::Planar>,
                                     here::standing<here::Translating>}};
  return all;
}
template const LearnKernels& LearnKernels::table<STRUTWORK_ISA::this_isa>();

}  // namespace strutwork
