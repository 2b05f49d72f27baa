#include <algorithm>
#include <strutwork/platform/all_poses.hpp>

#include "core/parallel.hpp"
#include "platform/all_poses/roots.hpp"
#include "platform/readings.hpp"
#include "platform/stretch.hpp"

namespace strutwork {
namespace {

/// Turns the roots of one set of readings into a list of poses, each checked and listed once.
class ModeList {
 public:
  ModeList(const Platform& platform, const Joints& q, const homotopy::Spheres& spheres)
      : platform_(platform), model_(platform.model()), q_(q), spheres_(spheres) {}

  /// Lists the pose that a local pose leads to, if there is one.
  void consider(const Pose& start) {
    const Pose local = spheres_.fit(start);
    const bool exact = spheres_.fits_exactly(local);
    if (!exact && !spheres_.redundant()) {
      near_miss_ = near_miss_ || spheres_.fits_nearly(local);
      return;
    }
    const Pose pose = spheres_.platform_pose(local);
    if (is_listed(pose)) return;

    Fit fit{};
    model_.solvers->settle(model_.geometry, model_.placement(pose),
                           {q_.data(), missing_readings(q_), false}, fit);
    if (fit.solved() && !std::isnan(fit.misfit)) {
      const int spare = spare_legs(model_, missing_readings(q_));
      if (fit.misfit <= model_.geometry.misfit_limit[spare]) add(to_result(fit));
    } else if (exact && spheres_.lies_on_continuum(local)) {
      continuum_ = true;
    } else if (exact || spheres_.fits_within_noise(local)) {
      add({{.status = Status::singular, .residual = largest_miss(pose)}, pose});
    }
  }

  bool continuum() const { return continuum_; }
  bool near_miss() const { return near_miss_; }

  std::vector<AssemblyMode> sorted() {
    const Pose home = model_.spec.home.value_or(Pose());
    const PoseResult reached = platform_.fk(q_);
    for (AssemblyMode& mode : modes_) {
      mode.connected =
          mode.solved() && reached.solved() && gap(mode.pose, reached.pose) < same_pose;
    }
    // Mirror images are equally far from home, so rounding must not be what orders them.
    const auto rank = [&](const AssemblyMode& mode) {
      const Vector6 offset = difference(mode.pose, home);
      const double side = offset.head<3>().dot(Vector3(0.01, 0.1, 1)) / platform_.size() +
                          offset.tail<3>().dot(Vector3(0.02, 0.03, 0.05));
      return std::pair(!mode.connected, gap(mode.pose, home) - 1e-6 * side);
    };
    std::ranges::sort(modes_, {}, rank);
    return std::move(modes_);
  }

 private:
  static constexpr double same_pose = 1e-7;
  /// Where m poses merge, rounding alone scatters them by the m-th root of itself.
  static constexpr double same_singular_pose = 1e-3;
  /// Above this conditioning, even poses that count as singular are told apart.
  static constexpr double merging = 1e-6;

  double gap(const Pose& a, const Pose& b) const {
    const Vector3 centroid = to_eigen(model_.geometry.centroid);
    const Vector3 shift =
        platform_point(model_.spec, a, centroid) - platform_point(model_.spec, b, centroid);
    return std::hypot(shift.norm() / platform_.size(), difference(a, b).tail<3>().norm());
  }

  bool is_listed(const Pose& pose, double conditioning = 1) const {
    return std::ranges::any_of(modes_, [&](const AssemblyMode& mode) {
      const bool apart = conditioning > merging || mode.conditioning > merging;
      return gap(mode.pose, pose) < (apart ? same_pose : same_singular_pose);
    });
  }

  double largest_miss(const Pose& pose) const {
    double largest = 0;
    for (int leg = 0; leg < q_.size(); ++leg) {
      if (std::isfinite(q_[leg]))
        largest = max(abs(leg_stretch(model_, pose, leg, q_[leg])), largest);
    }
    return largest;
  }

  void add(PoseResult result) {
    Quaternion& orientation = result.pose.orientation;
    if (orientation.w() < 0) orientation.coeffs() *= -1;
    // Platform::conditioning() would put each crank and slider on its own branch.
    Linearisation about;
    about.at = model_.placement(result.pose);
    std::copy_n(q_.data(), q_.size(), about.q);
    model_.solvers->linearise(model_.geometry, missing_readings(q_), about);
    if (!is_listed(result.pose, about.conditioning)) modes_.push_back({result, about.conditioning});
  }

  const Platform& platform_;
  const PlatformModel& model_;
  const Joints& q_;
  const homotopy::Spheres& spheres_;
  std::vector<AssemblyMode> modes_;
  bool continuum_ = false;
  bool near_miss_ = false;
};

/// Paths meet a continuum at complex points, so its real part is sought from many starts.
void search_for_continuum(const homotopy::Spheres& spheres, ModeList& list) {
  Random random(1);
  for (int trial = 0; trial < 200 && !list.continuum(); ++trial) {
    Pose start = spheres.shaken({}, pi, random);
    start.position = start.position.normalized() * random.uniform(0, 1);
    list.consider(start);
  }
}

}  // namespace

AllPoses all_poses(const Platform& platform, const Joints& q) {
  if (q.size() != platform.joint_count() || spare_legs(platform.model(), missing_readings(q)) < 0) {
    return {Status::bad_input};
  }
  const homotopy::Spheres spheres(platform, q);
  const Status none = spheres.redundant() ? Status::inconsistent : Status::unreachable;
  if (!spheres.may_meet()) return {none};

  homotopy::Roots roots{.may_hide_continuum = true};
  if (const auto section = section_of(spheres))
    roots = homotopy::find_roots(*section, spheres.motion());

  // Noise in redundant readings can carry a pose's root well off the real ones.
  const double most_imaginary = spheres.redundant() || roots.may_hide_continuum ? 1 : 0.01;
  ModeList list(platform, q, spheres);
  for (const homotopy::NearestPose& root : roots.finite) {
    if (root.imaginary < most_imaginary) list.consider(root.pose);
  }
  if (roots.may_hide_continuum) search_for_continuum(spheres, list);

  AllPoses result{Status::ok, list.sorted()};
  if (result.poses.empty()) result.status = none;
  // What is nearly a continuum holds poses that neither the paths nor the search can pin down.
  if (!roots.complete || (roots.may_hide_continuum && list.near_miss()))
    result.status = Status::no_convergence;
  if (list.continuum()) result.status = Status::singular;
  return result;
}

std::vector<AllPoses> all_poses_batch(const Platform& platform, std::span<const double> q,
                                      const Execution& execution) {
  const int n = platform.joint_count();
  std::vector<AllPoses> results(q.size() / n);
  require_size("q", q.size(), results.size() * n);
  for_each_chunk(results.size(), 8, execution, [&](std::size_t first, std::size_t count) {
    for (std::size_t row = first; row < first + count; ++row) {
      results[row] = all_poses(platform, Eigen::Map<const Eigen::VectorXd>(&q[row * n], n));
    }
  });
  return results;
}

}  // namespace strutwork
