#include "platform/readings.hpp"

namespace strutwork {
namespace {

/// The chance that a chi-square variable exceeds x, by the recurrence in steps of two degrees.
double chi_square_tail(int degrees, double x) {
  const bool odd = degrees % 2 == 1;
  double tail = odd ? std::erfc(sqrt(x / 2)) : 0;
  double term = std::exp(-x / 2) * (odd ? sqrt(2 * x / pi) : 1);
  for (int k = odd ? 3 : 2; k <= degrees; k += 2) {
    tail += term;
    term *= x / k;
  }
  return tail;
}

}  // namespace

double chi_square_limit(int degrees_of_freedom) {
  constexpr double false_alarm_rate = 5e-7;
  double low = 0, high = 200;
  while (high - low > 1e-6) {
    const double middle = (low + high) / 2;
    (chi_square_tail(degrees_of_freedom, middle) > false_alarm_rate ? low : high) = middle;
  }
  return high;
}

}  // namespace strutwork
