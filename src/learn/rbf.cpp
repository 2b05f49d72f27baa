// Solving with an RBF network.
#include <strutwork/core/error.hpp>

#include "core/parallel.hpp"
#include "learn/evaluation.hpp"
#include "learn/fingerprint.hpp"
#include "learn/rbf_model.hpp"
#include "learn/samples.hpp"
#include "platform/readings.hpp"

namespace strutwork {

struct RbfModel {
  Platform platform;
  RbfSpec spec;
  Pose start;  ///< Every answer is connected to it.
  Linearisation at_start;
  Grid<double> centres, weights;
};

namespace {

void require_shapes(const Platform& platform, const RbfSpec& spec) {
  const auto holds = [](const auto& matrix, Eigen::Index rows, Eigen::Index columns) {
    return matrix.rows() == rows && matrix.cols() == columns && matrix.allFinite();
  };
  const Eigen::Index legs = platform.joint_count(), freedoms = std::ssize(platform.freedoms());
  const Eigen::Index count = spec.centres.rows();
  require_well_formed(holds(spec.input_offset, legs, 1) && holds(spec.input_map, freedoms, legs),
                      "input map");
  require_well_formed(count >= 1 && count <= max_centres && holds(spec.centres, count, freedoms),
                      "centres");
  require_well_formed(
      holds(spec.weights, 6, count) && holds(spec.linear, 6, freedoms) && spec.bias.allFinite(),
      "weights");
  require_well_formed(is_usable(plain(spec.origin)) && spec.pivot.allFinite(), "origin");
}

/// Why the loop cannot run, or null.
const char* loop_fault(const RbfLoop& loop) noexcept {
  if (!(loop.factor > 0 && loop.factor < 2)) return "the loop's factor must be between 0 and 2";
  if (loop.passes < 1 || loop.passes > 10000) return "the loop's passes must be from 1 to 10,000";
  if (loop.tolerance && !(*loop.tolerance > 0 && *loop.tolerance < infinity)) {
    return "the loop's tolerance must be positive and finite";
  }
  return nullptr;
}

bool are_whole_readings(const RbfModel& model, const Joints& q) noexcept {
  return q.size() == model.platform.joint_count() && q.allFinite();
}

Standing standing_of(const RbfModel& model, const Placement<double>& at, const Joints& q) noexcept {
  const auto standing = learn_kernels().standing[static_cast<int>(model.platform.spec().motion)];
  return standing(model.platform.model().geometry, model.at_start, at, q.data());
}

/// The most that a drive would travel to make this change, in metres. NaN if any change is.
double drive_travel(const Platform& platform, const JointVector& change) noexcept {
  double most = 0;
  for (int i = 0; i < change.size(); ++i) {
    most = max(abs(change[i]) * platform.model().geometry.legs[i].lever, most);
  }
  return change.allFinite() ? most : not_a_number;
}

/// What Platform::fk() gives, which takes fewer steps if `estimate` is near it.
PoseResult finish_exactly(const RbfModel& model, const Joints& q, const Pose& estimate,
                          FkMethod method) noexcept {
  const PlatformModel& exact = model.platform.model();
  Fit fit{};
  if (are_whole_readings(model, q)) {
    exact.solvers->settle(exact.geometry, exact.placement(estimate),
                          {q.data(), 0, method == FkMethod::matrix}, fit);
    if (fit.ok() && fit.misfit <= exact.geometry.misfit_limit[spare_legs(exact, 0)] &&
        standing_of(model, fit.at, q).connected) {
      return to_result(fit);
    }
  }
  PoseResult result = model.platform.fk(q, {method, model.start});
  result.iterations += fit.iterations;
  return result;
}

/// The status of a pose that meets its readings.
Status loop_status(const RbfModel& model, const Joints& q, const Pose& pose) noexcept {
  const Standing standing = standing_of(model, model.platform.model().placement(pose), q);
  if (!standing.connected && !is_connected(model.platform, model.start, pose)) {
    return Status::no_convergence;
  }
  return standing.in_range ? Status::ok : Status::out_of_range;
}

template <class How>
void solve_rows(const RbfNetwork& network, std::span<const double> q, std::span<Pose> poses,
                std::span<Outcome> outcomes, const How& how, const Execution& execution) {
  const int legs = network.platform().joint_count();
  require_size("q", q.size(), poses.size() * legs);
  require_size("outcomes", outcomes.size(), poses.size());
  const auto work = [&](std::size_t first, std::size_t count) {
    for (std::size_t row = first; row < first + count; ++row) {
      const PoseResult result = network.fk(Eigen::VectorXd::Map(&q[row * legs], legs), how);
      poses[row] = result.pose;
      outcomes[row] = result;
    }
  };
  for_each_chunk(poses.size(), default_chunk / 8, execution, std::cref(work));
}

/// Home, or else the origin that the network was trained about.
Pose start_of(const Platform& platform, const RbfSpec& spec) {
  return platform.spec().home.value_or(
      change_pivot(spec.origin, spec.pivot, platform.spec().pivot));
}

}  // namespace

Linearisation linearised_start(const Platform& platform, const Pose& start) {
  Linearisation about{};
  const Status status = platform.model().linearise(start, about);
  if (status != Status::ok) {
    throw Error(
        "a network starts from home, or else from the middle of its samples, but that pose "
        "is " +
        std::string(to_string(status)));
  }
  return about;
}

RbfNetwork::RbfNetwork(Platform platform, RbfSpec spec) {
  require_fingerprint(platform, spec.fingerprint);
  require_shapes(platform, spec);
  const Pose start = start_of(platform, spec);
  const Linearisation at_start = linearised_start(platform, start);
  Grid<double> centres(spec.centres.transpose()), weights(spec.weights);
  model_ = std::make_shared<RbfModel>(RbfModel{std::move(platform), std::move(spec), start,
                                               at_start, std::move(centres), std::move(weights)});
}

const Platform& RbfNetwork::platform() const noexcept { return model_->platform; }
const RbfSpec& RbfNetwork::spec() const noexcept { return model_->spec; }
const Pose& RbfNetwork::start() const noexcept { return model_->start; }

Vector6 RbfNetwork::forward(const Joints& q) const noexcept {
  if (q.size() != platform().joint_count()) return Vector6::Constant(not_a_number);
  const RbfPoint u = rbf_point(spec(), q);
  Vector6 y = spec().bias + spec().linear.lazyProduct(u);
  learn_kernels().sum_gaussians(gaussians_at(model_->centres), u.data(), model_->weights.row(),
                                y.data());
  return y;
}

Pose RbfNetwork::propose(const Joints& q) const noexcept {
  if (!are_whole_readings(*model_, q)) return Pose::invalid();
  const Vector6 y = forward(turns_from(platform(), model_->at_start, q));
  return change_pivot(displaced(spec().origin, y), spec().pivot, platform().spec().pivot);
}

PoseResult RbfNetwork::fk(const Joints& q, const RbfLoop& loop) const noexcept {
  if (!are_whole_readings(*model_, q) || loop_fault(loop)) return refusal(Status::bad_input);
  const double tolerance = loop.tolerance.value_or(1e-8 * platform().size());
  const bool is_redundant = spare_legs(platform().model(), 0) > 0;
  PoseResult result = refusal(Status::no_convergence);
  JointVector input = q, last_gap = JointVector::Zero(q.size());
  while (result.iterations < loop.passes) {
    ++result.iterations;
    const Pose pose = propose(input);
    const JointVector gap = q - platform().ik(pose, q).q;
    result.residual = drive_travel(platform(), gap);
    if (std::isnan(result.residual)) break;
    if (result.residual <= tolerance) {
      result.status = loop_status(*model_, q, pose);
      if (result.solved()) result.pose = pose;
      break;
    }
    // A gap that stays as it is lies where no pose can mend it: redundant legs disagree.
    if (is_redundant &&
        drive_travel(platform(), gap - last_gap) < 0.01 * loop.factor * result.residual) {
      PoseResult fitted = finish_exactly(*model_, q, pose, FkMethod::newton);
      fitted.iterations += result.iterations;
      return fitted;
    }
    input += loop.factor * gap;
    last_gap = gap;
  }
  return result;
}

PoseResult RbfNetwork::fk(const Joints& q, FkMethod method) const noexcept {
  return finish_exactly(*model_, q, propose(q), method);
}

void RbfNetwork::fk(std::span<const double> q, std::span<Pose> poses, std::span<Outcome> outcomes,
                    const RbfLoop& loop, const Execution& execution) const {
  if (const char* fault = loop_fault(loop)) throw Error(fault);
  solve_rows(*this, q, poses, outcomes, loop, execution);
}

void RbfNetwork::fk(std::span<const double> q, std::span<Pose> poses, std::span<Outcome> outcomes,
                    FkMethod method, const Execution& execution) const {
  solve_rows(*this, q, poses, outcomes, method, execution);
}

void RbfNetwork::follow(PlatformTracker& tracker, std::span<const double> q, std::span<Pose> poses,
                        std::span<Outcome> outcomes, const RbfLoop& loop,
                        const Progress& progress) const {
  if (const char* fault = loop_fault(loop)) throw Error(fault);
  const int legs = platform().joint_count();
  require_size("q", q.size(), poses.size() * legs);
  require_size("outcomes", outcomes.size(), poses.size());
  for_each_row(poses.size(), {1, progress}, [&](std::size_t row) {
    const auto readings = Eigen::VectorXd::Map(&q[row * legs], legs);
    PoseResult result = tracker.update(readings);
    if (result.solved() && is_connected(platform(), start(), result.pose)) {
      result = fk(readings, loop);
    }
    poses[row] = result.pose;
    outcomes[row] = result;
  });
}

Evaluation evaluate(const RbfNetwork& network, const Pairs& pairs, const Execution& execution) {
  return evaluate_pairs(pairs, network.platform().joint_count(), execution, [&](std::size_t row) {
    const auto miss = [&](const Pose& pose) {
      const Vector6 gap = difference(pose, pairs.poses[row]);
      return Miss{gap.head<3>().norm(), gap.tail<3>().norm()};
    };
    const PoseResult refined = network.fk(joints_of(pairs, row));
    return Verdict{miss(network.propose(joints_of(pairs, row))), refined, miss(refined.pose)};
  });
}

Evaluation evaluate(const RbfNetwork& network, std::size_t samples, const Execution& execution) {
  const RbfSpec& spec = network.spec();
  const Vector3& pivot = network.platform().spec().pivot;
  Random random = evaluation_random(spec.record);
  Pairs pairs = sample_platform(network.platform().with_pivot(spec.pivot), spec.origin,
                                spec.record.box, samples, random);
  for (Pose& pose : pairs.poses) pose = change_pivot(pose, spec.pivot, pivot);
  return evaluate(network, pairs, execution);
}

}  // namespace strutwork
