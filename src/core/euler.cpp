#include <algorithm>
#include <strutwork/core/error.hpp>
#include <strutwork/core/euler.hpp>

#include "core/scalar.hpp"

namespace strutwork {
namespace {

bool is_order(std::string_view name, std::string_view letters) {
  return name.size() == 3 && name.find_first_not_of(letters) == std::string_view::npos &&
         name[0] != name[1] && name[1] != name[2];
}

Vector3 nearest_turns(const Vector3& angles, const Vector3& reference) {
  return angles.binaryExpr(reference, [](double a, double b) { return nearest_turn(a, b); });
}

}  // namespace

EulerOrder::EulerOrder(std::string_view name) {
  const std::string quoted = '"' + std::string(name) + '"';
  if (is_order(name, "xyz")) {
    std::string upper(name);
    for (char& letter : upper) letter = static_cast<char>(letter - 'x' + 'X');
    throw Error("the Euler order " + quoted +
                " is in lower case, which SciPy reads in reverse: " + "write \"" +
                std::string(upper.rbegin(), upper.rend()) + "\" for SciPy's " + quoted + ", or \"" +
                upper + "\" for the product R" + name[0] + "·R" + name[1] + "·R" + name[2]);
  }
  if (!is_order(name, "XYZ")) {
    throw Error(quoted + " is not an Euler order: write three of X, Y and Z, as in ZYX or ZYZ");
  }
  for (int i = 0; i < 3; ++i) axes_[i] = name[i] - 'X';
}

std::string EulerOrder::name() const { return {"XYZ"[axes_[0]], "XYZ"[axes_[1]], "XYZ"[axes_[2]]}; }

Quaternion EulerOrder::rotation(const Vector3& angles) const noexcept {
  Quaternion product = Quaternion::Identity();
  for (int i = 0; i < 3; ++i) {
    product *= Quaternion(Eigen::AngleAxisd(angles[i], Vector3::Unit(axes_[i])));
  }
  return product;
}

// Pairs of the quaternion's entries are the cosine and sine of half the sum, and of half the
// difference, of the outer angles. Reading them so loses no accuracy near gimbal lock.
Vector3 EulerOrder::decompose(const Quaternion& rotation, double last_at_lock) const noexcept {
  const int first = axes_[0], middle = axes_[1], other = 3 - first - middle;
  const double handed = (first + 1) % 3 == middle ? 1 : -1;
  const double w = rotation.w(), u = rotation.vec()[first], v = rotation.vec()[middle];
  const double s = handed * rotation.vec()[other];

  const bool repeats = repeats_axis();
  const Eigen::Vector2d sum = repeats ? Eigen::Vector2d(w, u) : Eigen::Vector2d(w - v, u - s);
  const Eigen::Vector2d gap = repeats ? Eigen::Vector2d(v, s) : Eigen::Vector2d(w + v, u + s);
  const double last_sign = repeats ? 1 : -handed;
  const double sum_size = sum.norm(), gap_size = gap.norm();
  const double tilt = 2 * atan2(gap_size, sum_size) - (repeats ? 0 : pi / 2);

  constexpr double lock = 1e-11;
  const double half_sum = atan2(sum.y(), sum.x()), half_gap = atan2(gap.y(), gap.x());
  if (gap_size < lock) return {2 * half_sum - last_sign * last_at_lock, tilt, last_at_lock};
  if (sum_size < lock) return {2 * half_gap + last_sign * last_at_lock, tilt, last_at_lock};
  return {half_sum + half_gap, tilt, last_sign * (half_sum - half_gap)};
}

Vector3 EulerOrder::angles(const Quaternion& rotation) const noexcept {
  return nearest_turns(decompose(rotation, 0), Vector3::Zero());
}

Vector3 EulerOrder::angles_near(const Quaternion& rotation,
                                const Vector3& previous) const noexcept {
  const Vector3 found = decompose(rotation, previous[2]);
  const Vector3 mirrored(found[0] + pi, (repeats_axis() ? 0 : pi) - found[1], found[2] + pi);
  const Vector3 a = nearest_turns(found, previous), b = nearest_turns(mirrored, previous);
  return (a - previous).squaredNorm() <= (b - previous).squaredNorm() ? a : b;
}

}  // namespace strutwork
