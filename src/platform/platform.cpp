#include <strutwork/core/error.hpp>

#include "core/parallel.hpp"
#include "platform/readings.hpp"

namespace strutwork {
namespace {

/// Forward kinematics from one start, which is home or the caller's guess.
class ForwardSolver {
 public:
  ForwardSolver(const PlatformModel& model, const FkOptions& options) noexcept
      : model_(model),
        start_(options.guess ? guess_ : model.home),
        start_status_(options.guess ? model.linearise(*options.guess, guess_) : model.home_status),
        by_elements_(options.method == FkMethod::matrix) {}

  PoseResult solve(const Joints& q) const noexcept {
    if (start_status_ != Status::ok) {
      return refusal(start_status_ == Status::singular ? Status::singular : Status::bad_input);
    }
    if (q.size() != model_.geometry.leg_count) return refusal(Status::bad_input);
    Query query{q.data(), missing_readings(q), by_elements_};
    if (spare_legs(model_, query.left_out) < 0) return refusal(Status::bad_input);
    Fit fit;
    solve_checked(model_, query, fit, [&](const Query& part, Fit& found) { connect(part, found); });
    return to_result(fit);
  }

  void solve(const double* q, Pose* poses, Outcome* outcomes, std::size_t count) const noexcept {
    const int n = model_.geometry.leg_count;
    const bool in_lanes =
        start_status_ == Status::ok && !by_elements_ && start_.conditioning >= batch_conditioning;
    if (in_lanes) {
      model_.solvers->leap_batch(model_.geometry, start_, q, pose_rows(poses), outcomes, count);
    }
    for (std::size_t row = 0; row < count; ++row) {
      if (in_lanes && outcomes[row].solved()) continue;
      const PoseResult result = solve(Eigen::Map<const Eigen::VectorXd>(q + row * n, n));
      poses[row] = result.pose;
      outcomes[row] = result;
    }
  }

  Status start_status() const noexcept { return start_status_; }

 private:
  void connect(const Query& query, Fit& fit) const noexcept {
    int spent = 0;
    if (query.left_out == 0) {
      model_.solvers->leap(model_.geometry, start_, query, fit);
      if (is_credible(model_, query, fit)) return;
      spent = fit.iterations;
    }
    model_.solvers->follow(model_.geometry, start_, query, Evidence::monotone, fit);
    fit.iterations += spent;
  }

  const PlatformModel& model_;
  Linearisation guess_;
  const Linearisation& start_;
  Status start_status_;
  bool by_elements_;
};

JointResult solve_joints(const PlatformModel& model, const Pose& pose, const double* previous) {
  JointResult result;
  result.q.resize(model.geometry.leg_count);
  model.solvers->ik(model.geometry, pose_rows(&pose), previous, result.q.data(), &result);
  return result;
}

}  // namespace

Platform::Platform(PlatformSpec spec) : model_(std::make_shared<PlatformModel>(std::move(spec))) {}

const PlatformSpec& Platform::spec() const noexcept { return model_->spec; }
int Platform::joint_count() const noexcept { return model_->geometry.leg_count; }
std::span<const int> Platform::freedoms() const noexcept { return model_->freedoms(); }
double Platform::size() const noexcept { return model_->geometry.size; }
bool Platform::is_rotary(int leg) const noexcept {
  return visit_leg(model_->geometry.legs[leg], [](auto type) { return type.rotary; });
}

Platform Platform::with_pivot(const Vector3& pivot) const {
  PlatformSpec moved = spec();
  if (moved.home) moved.home = change_pivot(*moved.home, moved.pivot, pivot);
  moved.pivot = pivot;
  return Platform(std::move(moved));
}

Platform Platform::with_rounding(const Joints& steps) const {
  if (steps.size() != joint_count() || joint_count() == std::ssize(freedoms())) return *this;
  PlatformSpec noisier = spec();
  for (int i = 0; i < joint_count(); ++i) {
    const double deviation = steps[i] / std::sqrt(12.0);
    std::optional<double>& noise = noisier.legs[i].noise;
    if (!noise && deviation > model_->geometry.legs[i].noise) noise = deviation;
  }
  return Platform(std::move(noisier));
}

Pose change_pivot(const Pose& pose, const Vector3& from, const Vector3& to) noexcept {
  const Vector3 shift = to - from;
  return {pose * shift - shift, pose.orientation};
}

JointResult Platform::ik(const Pose& pose) const noexcept {
  return solve_joints(*model_, pose, nullptr);
}

JointResult Platform::ik(const Pose& pose, const Joints& previous) const noexcept {
  if (previous.size() != joint_count()) return ik(Pose::invalid());
  return solve_joints(*model_, pose, previous.data());
}

PoseResult Platform::fk(const Joints& q, const FkOptions& options) const noexcept {
  return ForwardSolver(*model_, options).solve(q);
}

void Platform::ik(std::span<const Pose> poses, std::span<double> q, std::span<Outcome> outcomes,
                  const Execution& execution) const {
  const std::size_t n = joint_count();
  require_size("q", q.size(), poses.size() * n);
  require_size("outcomes", outcomes.size(), poses.size());
  for_each_chunk(poses.size(), 4 * default_chunk, execution,
                 [&](std::size_t first, std::size_t count) {
                   model_->solvers->ik_batch(model_->geometry, pose_rows(&poses[first]),
                                             &q[first * n], &outcomes[first], count);
                 });
}

void Platform::fk(std::span<const double> q, std::span<Pose> poses, std::span<Outcome> outcomes,
                  const FkOptions& options, const Execution& execution) const {
  const std::size_t n = joint_count();
  require_size("q", q.size(), poses.size() * n);
  require_size("outcomes", outcomes.size(), poses.size());
  const ForwardSolver solver(*model_, options);
  require_start(spec(), options, solver.start_status());
  for_each_chunk(poses.size(), default_chunk, execution, [&](std::size_t first, std::size_t count) {
    solver.solve(&q[first * n], &poses[first], &outcomes[first], count);
  });
}

LegPoints Platform::leg_points(const Pose& pose, int leg, double q) const noexcept {
  const Leg& design = spec().legs[leg];
  return {design.base, to_eigen(sphere_at(model_->geometry.legs[leg], q).anchor),
          platform_point(spec(), pose, design.platform)};
}

}  // namespace strutwork
