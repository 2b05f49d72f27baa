#include <algorithm>
#include <strutwork/analysis/sizing.hpp>
#include <strutwork/core/error.hpp>

#include "core/parallel.hpp"
#include "core/scalar.hpp"
#include "platform/free_inverse.hpp"
#include "platform/handedness.hpp"

namespace strutwork {
namespace {

void raise_peak(Peak& peak, double value, double time) {
  if (!(value <= peak.value)) peak = {value, time};
}

void lower_peak(Peak& peak, double value, double time) {
  if (!(value >= peak.value)) peak = {value, time};
}

DriveSizing size_drive(const Drive& drive, std::size_t column, std::size_t width,
                       std::span<const double> t, const ForceRows& rows) {
  DriveSizing sizing{drive};
  double squares = 0, duration = 0;
  for (std::size_t row = 0; row < t.size(); ++row) {
    if (!rows.outcomes[row].solved()) continue;
    const std::size_t at = row * width + column;
    const double time = t[row], force = rows.tau[at];
    lower_peak(sizing.lowest, rows.q[at], time);
    raise_peak(sizing.highest, rows.q[at], time);
    raise_peak(sizing.speed, abs(rows.qd[at]), time);
    raise_peak(sizing.acceleration, abs(rows.qdd[at]), time);
    lower_peak(sizing.least_force, force, time);
    raise_peak(sizing.most_force, force, time);
    raise_peak(sizing.power, abs(force * rows.qd[at]), time);
    // The trapezoidal rule.
    const double weight =
        t.size() == 1 ? 1 : t[std::min(row + 1, t.size() - 1)] - t[row > 0 ? row - 1 : 0];
    squares += weight * square(force);
    duration += weight;
  }
  sizing.rms_force = sqrt(squares / duration);
  return sizing;
}

}  // namespace

std::string_view to_string(DriveLimit limit) noexcept {
  constexpr std::array<std::string_view, 5> names{"lower_stroke", "upper_stroke", "speed",
                                                  "lower_force", "upper_force"};
  return names[static_cast<int>(limit)];
}

Peak DriveSizing::peak_force() const noexcept {
  return -least_force.value > most_force.value ? least_force : most_force;
}

std::vector<Margin> DriveSizing::margins() const {
  std::vector<Margin> list;
  const auto add = [&](DriveLimit limit, double bound, const Peak& worst, double outward) {
    if (std::isfinite(bound))
      list.push_back({limit, bound, worst, (bound - worst.value) * outward});
  };
  add(DriveLimit::lower_stroke, drive.range.lower, lowest, -1);
  add(DriveLimit::upper_stroke, drive.range.upper, highest, 1);
  add(DriveLimit::speed, drive.speed, speed, 1);
  add(DriveLimit::lower_force, drive.force.lower, least_force, -1);
  add(DriveLimit::upper_force, drive.force.upper, most_force, 1);
  return list;
}

bool Sizing::ok() const {
  return unsolved == 0 && std::all_of(drives.begin(), drives.end(), [](const DriveSizing& drive) {
           const std::vector<Margin> margins = drive.margins();
           return std::none_of(margins.begin(), margins.end(),
                               [](const Margin& margin) { return margin.is_passed(); });
         });
}

void mark_singular_crossings(const Platform& platform, std::span<const Pose> poses,
                             std::span<Outcome> outcomes) {
  require_size("outcomes", outcomes.size(), poses.size());
  const std::span<const int> freedoms = platform.freedoms();
  const int legs = platform.joint_count();
  if (legs > std::ssize(freedoms)) return;
  double before[6][6] = {}, now[6][6] = {};
  bool is_first = true;
  for (std::size_t row = 0; row < poses.size(); ++row) {
    if (!outcomes[row].solved()) continue;
    const PlatformJacobian jacobian = platform.jacobian(poses[row]);
    for (int i = 0; i < legs; ++i) {
      for (const int k : freedoms) now[i][k] = jacobian(i, k);
    }
    if (!is_first && !same_handedness(legs, before, now, freedom_mask(freedoms))) {
      outcomes[row].status = Status::singular;
    }
    std::swap(before, now);
    is_first = false;
  }
}

Sizing size_drives(std::span<const Drive> drives, std::span<const double> t,
                   const ForceRows& rows) {
  const std::size_t values = t.size() * drives.size();
  require_size("outcomes", rows.outcomes.size(), t.size());
  require_size("tau", rows.tau.size(), values);
  require_size("q", rows.q.size(), values);
  require_size("qd", rows.qd.size(), values);
  require_size("qdd", rows.qdd.size(), values);
  if (t.empty()) throw Error("the motion has no samples");

  Sizing sizing{.samples = t.size()};
  for (std::size_t row = 0; row < t.size(); ++row) {
    if (!std::isfinite(t[row]) || (row > 0 && t[row] <= t[row - 1])) {
      throw Error("t must rise from each sample to the next, and does not at sample " +
                  std::to_string(row + 1));
    }
    if (rows.outcomes[row].solved() || sizing.unsolved++ > 0) continue;
    sizing.first_failure = rows.outcomes[row].status;
    sizing.failure_time = t[row];
  }
  for (std::size_t i = 0; i < drives.size(); ++i) {
    sizing.drives.push_back(size_drive(drives[i], i, drives.size(), t, rows));
  }
  return sizing;
}

}  // namespace strutwork
