#include <strutwork/platform/tracker.hpp>

#include "core/parallel.hpp"
#include "platform/handedness.hpp"
#include "platform/readings.hpp"

namespace strutwork {

struct PlatformTracker::State {
  Platform platform;
  bool by_elements;
  Vector3 pivot = platform.spec().pivot;
  Stance last{};
  Placement<double> earlier[3]{};  ///< The placements before `last`, latest first.
  Placement<double> pose{};
  double stride_squared = 0;  ///< Of the separation of `last` from the placement before.
  double sure_radius = 0, inverse_norm_squared = 1;  ///< Of the last fit.
  double gap = 1;  ///< Samples since `last`, the coming one included.
  bool lost = false;

  Placement<double> expected() const { return carried(earlier[1], 3, last.at, earlier[0]); }

  /// Tries the extrapolated pose, which on smooth readings needs one Newton step.
  void advance(const Query& query, Fit& fit) {
    const PlatformModel& model = platform.model();
    const PlatformGeometry& geometry = model.geometry;
    model.solvers->settle(geometry, expected(), query, fit);
    if (fit.solved() && square(2 * gap) * stride_squared <= square(fit.sure_radius)) {
      const double room = fit.sure_radius - anchor_travel(geometry, last.q, query);
      if (room >= 0 && squared_separation(geometry, last.at, fit.at) <= square(room)) return;
    }
    catch_up(query, fit);
  }

  /// Follows a step that was too large to be sure of at once.
  [[gnu::noinline]] void catch_up(const Query& query, Fit& fit) {
    const PlatformModel& model = platform.model();
    if (may_have_crossed(query)) {
      lost = true;
      fit.status = Status::singular;
      return;
    }
    // The quick path refuses bad readings sooner than the proved one would.
    for (const Evidence evidence : {Evidence::monotone, Evidence::kantorovich}) {
      const int spent = fit.iterations;
      model.solvers->follow(model.geometry, last, query, evidence, fit);
      fit.iterations += spent;
      if (!is_credible(model, query, fit)) return;
    }
  }

  /// As a platform passes through a singularity its readings turn back, and then fit the mirror
  /// pose on the near side as well. Only the platform's own momentum tells of the crossing.
  bool may_have_crossed(const Query& query) const {
    const PlatformModel& model = platform.model();
    const PlatformGeometry& geometry = model.geometry;
    const Placement<double> steady = carried(earlier[0], 1, earlier[0], earlier[1]);
    const double stride = sqrt(stride_squared), swerve = separation(geometry, last.at, steady);
    const double steps = gap + 0.5, reach = steps * stride;
    const bool from_rest = separation(geometry, earlier[1], earlier[2]) < 0.01 * geometry.radius;
    const bool has_momentum = is_smooth(last.at, earlier[0], earlier[1]) &&
                              (from_rest || is_smooth(earlier[0], earlier[1], earlier[2]));
    if (!has_momentum || stride == 0 || reach > geometry.radius) return false;

    const Placement<double> straight_on = carried(last.at, steps, last.at, earlier[0]);
    if (gap == 1) {
      const Placement<double> swerving =
          carried(straight_on, steps * (steps + 1) / 2, last.at, steady);
      // Readings far from those expected are a jump, which has no momentum.
      const double surprise = min(largest_error(expected(), query),
                                  largest_error(carried(last.at, 1, last.at, earlier[0]), query));
      return surprise < 0.1 * stride + 0.3 * swerve &&
             (is_beyond(straight_on) || is_beyond(swerving));
    }
    // Over missed samples the momentum is only a hint, so the readings must bear it out.
    Fit there;
    model.solvers->settle(geometry, straight_on, query, there);
    return (there.status == Status::singular || is_credible(model, query, there)) &&
           separation(geometry, straight_on, there.at) <= reach && is_beyond(there.at);
  }

  /// Whether three placements, latest first, keep much of their velocity.
  bool is_smooth(const Placement<double>& a, const Placement<double>& b,
                 const Placement<double>& c) const {
    const PlatformGeometry& geometry = platform.model().geometry;
    const double swerve = separation(geometry, a, carried(b, 1, b, c));
    return swerve < max(separation(geometry, a, b) / 2, 0.1 * geometry.radius);
  }

  /// The most that a leg's length at a placement differs from its reading's.
  double largest_error(const Placement<double>& at, const Query& query) const {
    const PlatformGeometry& geometry = platform.model().geometry;
    const Mat3<double> turn = rotation_matrix(at.orientation);
    double largest = 0;
    for (int i = 0; i < geometry.leg_count; ++i) {
      if ((query.left_out >> i & 1) != 0) continue;
      const Sphere<double> sphere = sphere_at(geometry.legs[i], query.q[i]);
      const Vec3<double> line = at.position + turn * geometry.legs[i].joint - sphere.anchor;
      largest = max(abs(sqrt(squared_norm(line)) - sphere.radius), largest);
    }
    return largest;
  }

  /// Whether a singularity lies between `last` and a nearby placement: the orientations of their
  /// Jacobians differ.
  bool is_beyond(const Placement<double>& at) const {
    const PlatformModel& model = platform.model();
    const int n = model.geometry.leg_count;
    Linearisation here{last}, there{{{at.position, normalized(at.orientation)}}};
    for (int i = 0; i < n; ++i)
      there.q[i] = implied_reading(model.geometry.legs[i], there.at, last.q[i]);
    model.solvers->linearise(model.geometry, 0, here);
    model.solvers->linearise(model.geometry, 0, there);
    Vector6 mask = Vector6::Zero();
    mask.head(model.freedom_count).setOnes();
    return there.conditioning <= singular_conditioning ||
           !same_handedness(n, here.inverse, there.rows, mask);
  }

  void accept(const Query& query, const Fit& fit) {
    const PlatformGeometry& geometry = platform.model().geometry;
    if (gap == 1) {
      earlier[2] = earlier[1];
      earlier[1] = earlier[0];
      earlier[0] = last.at;
    } else {  // The history is spaced as if no sample had been missed.
      earlier[0] = carried(fit.at, 1 / gap, last.at, fit.at);
      earlier[1] = carried(earlier[0], 1, earlier[0], fit.at);
      earlier[2] = carried(earlier[1], 1, earlier[0], fit.at);
    }
    stride_squared = squared_separation(geometry, earlier[0], fit.at);
    last.at = fit.at;
    for (int i = 0; i < geometry.leg_count; ++i) {
      last.q[i] = (query.left_out >> i & 1) == 0
                      ? query.q[i]
                      : implied_reading(geometry.legs[i], fit.at, last.q[i]);
    }
    pose = fit.pose;
    sure_radius = fit.sure_radius;
    inverse_norm_squared = fit.inverse_norm_squared;
    gap = 1;
  }

  void move_to_pivot(Pose& solved) const {
    const Vector3& own = platform.model().spec.pivot;
    if (pivot != own) solved = change_pivot(solved, own, pivot);
  }
};

PlatformTracker::PlatformTracker(Platform platform, const FkOptions& options)
    : state_(
          std::make_unique<State>(State{std::move(platform), options.method == FkMethod::matrix})) {
  const PlatformSpec& spec = state_->platform.spec();
  require_start(spec, options, reset(options.guess.value_or(spec.home.value_or(Pose::invalid()))));
}

PlatformTracker::PlatformTracker(const PlatformTracker& other)
    : state_(std::make_unique<State>(*other.state_)) {}
PlatformTracker& PlatformTracker::operator=(const PlatformTracker& other) {
  return *this = PlatformTracker(other);
}
PlatformTracker::PlatformTracker(PlatformTracker&& other) noexcept = default;
PlatformTracker& PlatformTracker::operator=(PlatformTracker&& other) noexcept = default;
PlatformTracker::~PlatformTracker() = default;

PoseResult PlatformTracker::update(const Joints& q) noexcept {
  State& state = *state_;
  const PlatformModel& model = state.platform.model();
  if (q.size() != model.geometry.leg_count) return refusal(Status::bad_input);
  Query query{q.data(), missing_readings(q), state.by_elements};
  Fit fit;  // Its status is bad_input.
  fit.residual = not_a_number;
  if (!state.lost && spare_legs(model, query.left_out) >= 0) {
    solve_checked(model, query, fit,
                  [&](const Query& part, Fit& found) { state.advance(part, found); });
  }
  if (state.lost) return refusal(Status::singular);
  if (fit.solved()) {
    state.accept(query, fit);
  } else {
    ++state.gap;
  }
  PoseResult result = to_result(fit);
  state.move_to_pivot(result.pose);
  return result;
}

void PlatformTracker::update(std::span<const double> q, std::span<Pose> poses,
                             std::span<Outcome> outcomes, const Progress& progress) {
  const int n = state_->platform.joint_count();
  require_size("q", q.size(), poses.size() * n);
  require_size("outcomes", outcomes.size(), poses.size());
  for_each_chunk(
      poses.size(), default_chunk, {1, progress}, [&](std::size_t first, std::size_t count) {
        for (std::size_t row = first; row < first + count; ++row) {
          const PoseResult result = update(Eigen::Map<const Eigen::VectorXd>(&q[row * n], n));
          poses[row] = result.pose;
          outcomes[row] = result;
        }
      });
}

Status PlatformTracker::reset(const Pose& pose) noexcept {
  State& state = *state_;
  const PlatformModel& model = state.platform.model();
  Linearisation start;
  const Status status = model.linearise(change_pivot(pose, state.pivot, model.spec.pivot), start);
  if (status != Status::ok) return status;
  const Query query{start.q, 0, false};
  Fit fit;
  model.solvers->settle(model.geometry, start.at, query, fit);
  if (!fit.solved()) return fit.status;
  state.last.at = state.earlier[0] = state.earlier[1] = fit.at;
  state.gap = 1;
  state.lost = false;
  state.accept(query, fit);
  return Status::ok;
}

void PlatformTracker::set_pivot(const Vector3& pivot) noexcept {
  if (pivot.allFinite()) state_->pivot = pivot;
}

Pose PlatformTracker::pose() const noexcept {
  Pose pose = to_eigen(state_->pose);
  state_->move_to_pivot(pose);
  return pose;
}

bool PlatformTracker::lost() const noexcept { return state_->lost; }

double PlatformTracker::singularity_distance() const noexcept {
  return state_->lost ? 0 : state_->sure_radius / sqrt(state_->inverse_norm_squared);
}

}  // namespace strutwork
