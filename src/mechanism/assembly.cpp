// The first assembly of a mechanism, from rough joint values, and its mobility there.
#include <algorithm>
#include <locale>
#include <sstream>
#include <strutwork/core/error.hpp>

#include "core/plain.hpp"
#include "core/random.hpp"
#include "mechanism/follower.hpp"
#include "mechanism/kinetics.hpp"

namespace strutwork {
namespace {

constexpr int max_assembly_starts = 24;

/// Closes loops from any start, with no knowledge of which equations are redundant.
class LoopCloser {
 public:
  explicit LoopCloser(const MechanismModel& model)
      : model_(model), work_(make_scratch(model.linkage)) {}

  /// Moves `q` to close the loops, with the drives held if that is possible.
  bool close(std::vector<double>& q) {
    const std::vector<double> start = q;
    for (const bool hold_drives : {true, false}) {
      q = start;
      if (descend(q, hold_drives)) return true;
    }
    return false;
  }

  /// Says how near the best try came.
  std::string shortfall() const {
    const Linkage& linkage = model_.linkage;
    std::size_t loop = 0;
    while (loop + 2 < linkage.closures.size() && linkage.closures[loop + 1].row <= worst_row_) {
      ++loop;
    }
    const bool angle = worst_row_ >= linkage.closures[loop].row + 3;
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(3);
    text << loop_label(model_.spec, loop) << " stays open by "
         << least_gap_ / linkage.row_weights[worst_row_] << (angle ? " rad" : " m");
    return text.str();
  }

 private:
  Vector residual(const std::vector<double>& q) {
    work_.q = q;
    model_.kernels->place(model_.linkage, work_);
    Vector weighted(model_.linkage.task_row);
    for (int row = 0; row < weighted.size(); ++row) {
      weighted[row] = work_.residual[row] * model_.linkage.row_weights[row];
    }
    return weighted;
  }

  /// Levenberg and Marquardt's method.
  bool descend(std::vector<double>& q, bool hold_drives) {
    Vector miss = residual(q);
    Matrix jacobian = closing_jacobian(model_.linkage, work_);
    double damping = 0.1;
    for (int i = 0, stalls = 0; i < 200 && stalls < 10 && miss.norm() > 1e-14; ++i) {
      for (const int joint : model_.drives) jacobian.col(joint) *= !hold_drives;
      const Vector step = damped_least_squares(jacobian, miss, damping);
      std::vector<double> trial = q;
      for (int j = 0; j < step.size(); ++j) trial[j] -= step[j] / model_.linkage.joint_weights[j];
      const Vector trial_miss = residual(trial);
      stalls = trial_miss.norm() < 0.99 * miss.norm() ? 0 : stalls + 1;
      if (trial_miss.norm() < miss.norm()) {
        q = trial;
        miss = trial_miss;
        jacobian = closing_jacobian(model_.linkage, work_);
        damping = std::max(damping / 3, 1e-7);
      } else {
        damping *= 8;
      }
    }
    int row = 0;
    const double gap = miss.size() > 0 ? miss.cwiseAbs().maxCoeff(&row) : 0;
    if (gap < least_gap_) {
      least_gap_ = gap;
      worst_row_ = row;
    }
    return gap < closure_tolerance / 2;
  }

  const MechanismModel& model_;
  Scratch work_;
  double least_gap_ = infinity;
  int worst_row_ = 0;
};

std::vector<double> scattered(const Linkage& linkage, std::vector<double> q, double spread,
                              Random& random) {
  for (int j = 0; j < linkage.joints; ++j) {
    q[j] += random.uniform(-spread, spread) /
            (linkage.nodes[j].prismatic ? 4 * linkage.joint_weights[j] : 1);
  }
  return q;
}

/// Takes the turn of each joint that is within range and nearest `wanted`. False if some has none.
bool turn_into_ranges(const MechanismModel& model, const std::vector<double>& wanted,
                      std::vector<double>& q) {
  bool within = true;
  for (std::size_t j = 0; j < q.size(); ++j) {
    const Range& range = model.ranges[j];
    if (model.periodic[j]) {
      q[j] = nearest_turn(q[j], wanted[j]);
      if (q[j] < range.lower && q[j] + 2 * pi <= range.upper) q[j] += 2 * pi;
      if (q[j] > range.upper && q[j] - 2 * pi >= range.lower) q[j] -= 2 * pi;
    }
    within &= q[j] > range.lower - 1e-9 && q[j] < range.upper + 1e-9;
  }
  return within;
}

/// The assembly nearest the rough values if it is within range; failing that, any that is.
std::vector<double> first_assembly(const MechanismModel& model, Random& random) {
  std::vector<double> rough = model.home, fallback;
  for (std::size_t j = 0; j < rough.size(); ++j) {
    rough[j] = std::clamp(rough[j], model.ranges[j].lower, model.ranges[j].upper);
  }
  LoopCloser closer(model);
  for (int start = 0; start < max_assembly_starts; ++start) {
    std::vector<double> q =
        scattered(model.linkage, rough, start * pi / max_assembly_starts, random);
    if (!closer.close(q)) continue;
    if (turn_into_ranges(model, rough, q) || model.spec.loops.empty()) return q;
    if (fallback.empty()) fallback = q;
  }
  if (fallback.empty()) throw Error("the loops cannot close: at best, " + closer.shortfall());
  return fallback;
}

/// Ranks fall at a singularity, so this moves `home` to a nearby assembly if they are higher there.
void leave_singularity(MechanismModel& model, Random& random) {
  const auto ranks = [&](const std::vector<double>& q) {
    model.home = q;
    const Chart chart(model, model.spec.freedoms);
    const int closing = chart.closing_rank();
    return std::array{closing, chart.rank(Given::drives), chart.rank(Given::task)};
  };
  const std::vector<double> first = model.home;
  std::vector<double> best = first;
  auto best_ranks = ranks(first);
  LoopCloser closer(model);
  for (const double spread : {0.2, 0.3, 0.4}) {
    std::vector<double> q = scattered(model.linkage, first, spread, random);
    if (!closer.close(q)) continue;
    if (const auto found = ranks(q); found > best_ranks) {
      best = q;
      best_ranks = found;
    }
  }
  model.home = best;
}

/// How many of the chart's free coordinates do more than spin links in place.
int count_undriven(Chart& chart) {
  const Linkage& linkage = chart.linkage();
  Scratch& work = chart.work();
  std::vector<char> in_loop(linkage.joints);
  for (const Closure& loop : std::span(linkage.closures).first(linkage.closures.size() - 1)) {
    for (const int j : loop.first_path) in_loop[j] = true;
    for (const int j : loop.second_path) in_loop[j] = true;
  }
  const int count = chart.plan().free;
  Matrix effects(4 * linkage.joints + 6, count);
  for (int k = 0; k < count; ++k) {
    const int coordinate = chart.plan().given + k;
    std::fill(work.qd.begin(), work.qd.end(), 0.0);
    chart.add_basis(coordinate, 1 / work.peak(first_coordinate_lane + coordinate), work.qd.data());
    chart.model().kernels->move(linkage, work);
    for (int j = 0; j < linkage.joints; ++j) {
      const NodeState& node = work.nodes[j];
      effects.col(k).segment<3>(4 * j) =
          to_eigen(at_point(node.velocity, node.frame.point)) / chart.model().size;
      effects(4 * j + 3, k) = in_loop[j] ? 0 : work.qd[j] * linkage.joint_weights[j];
    }
    effects.col(k).tail<6>() = chart.task_rates().velocity;
    effects.col(k).tail<6>().head<3>() /= chart.model().size;
  }
  return Cholesky(count).factor(
      count, [&](int a, int b) { return effects.col(a).dot(effects.col(b)); },
      [](int) { return 1e-7; });
}

}  // namespace

void assemble(MechanismModel& model) {
  Random random(1);
  model.home = first_assembly(model, random);
  leave_singularity(model, random);

  Follower follower(model, {});
  Chart& chart = follower.chart();
  chart.choose(Given::drives);
  if (!follower.correct(chart.here(), 0.1)) {
    throw Error("the mechanism is singular wherever its loops close");
  }
  Mobility& mobility = model.mobility;
  mobility.equations = model.linkage.task_row;
  mobility.redundant_equations = mobility.equations - chart.closing_rank();
  mobility.freedoms = model.linkage.joints - chart.closing_rank();
  mobility.undriven = count_undriven(chart);
  mobility.idle = chart.plan().free - mobility.undriven;
  mobility.redundant_drives = std::ssize(model.drives) - chart.rank(Given::drives);
  if (chart.rank(Given::drives) == 0) {
    throw Error("no driven joint can move: the loops lock them all");
  }

  model.home = chart.work().q;
  for (int j = 0; j < model.linkage.joints; ++j) {
    // Values that were assembled already keep their digits, so a spec builds the same spec again.
    double& given = model.spec.home[model.moving_links[j]];
    if (std::abs(given - model.home[j]) * model.linkage.joint_weights[j] > 1e-10)
      given = model.home[j];
  }
}

}  // namespace strutwork
