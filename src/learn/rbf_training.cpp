// Training an RBF network, by least squares or by the paper's rule.
#include <algorithm>
#include <numeric>
#include <strutwork/core/error.hpp>

#include "learn/fingerprint.hpp"
#include "learn/rbf_model.hpp"
#include "learn/samples.hpp"
#include "learn/wide_fit.hpp"

namespace strutwork {
namespace {

constexpr std::size_t samples_per_centre = 12, fewest_drawn = 3000;
constexpr std::size_t most_measured = 25000;  ///< Least squares holds them all, times the centres.

void require_options(const Platform& platform, const RbfOptions& options) {
  require_sources(options, platform.joint_count());
  if (options.centres && (*options.centres < 1 || *options.centres > max_centres)) {
    throw Error("the number of centres must be from 1 to " + std::to_string(max_centres));
  }
  if (!options.rule) return;
  const SampleRule& rule = *options.rule;
  if (rule.rate && !(*rule.rate > 0)) throw Error("the learning rate must be positive");
  if (!(rule.max_error >= 0)) throw Error("the error to stop at must not be negative");
  if (rule.epochs < 1 || rule.epochs > 100000) throw Error("epochs must be from 1 to 100,000");
}

Pose training_origin(const Platform& platform, const RbfOptions& options) {
  if (platform.spec().home) return *platform.spec().home;
  if (options.box) return options.box->pose((options.box->lower + options.box->upper) / 2);
  const std::vector<Pose>& poses = options.measured.poses;
  if (poses.empty())
    throw Error("the robot has no home, so training needs a box or measured pairs");
  Vector6 total = Vector6::Zero();
  for (const Pose& pose : poses) total += difference(pose, poses.front());
  return displaced(poses.front(), total / poses.size());
}

Split rbf_samples(const Platform& platform, const Pose& origin, const RbfOptions& options,
                  int centres, Random& random) {
  const Pairs& measured = options.measured;
  if (measured.poses.empty()) {
    const auto draw = [&](std::size_t count) {
      return sample_platform(platform, origin, options.box, count, random,
                             options.execution.progress);
    };
    return {draw(std::max(samples_per_centre * centres, fewest_drawn)), draw(unseen_samples)};
  }
  Pairs connected;
  for (std::size_t row = 0; row < measured.poses.size(); ++row) {
    const Pose& pose = measured.poses[row];
    if (is_connected(platform, origin, pose))
      append_pair(connected, joints_of(measured, row), pose);
  }
  return split_pairs(connected, random, most_measured);
}

/// The network as it is being fitted, with its samples as points among the centres.
class RbfFit {
 public:
  RbfFit(const Platform& platform, const Pose& origin, const Pairs& pairs,
         const RbfOptions& options)
      : options_(options),
        radius_(platform.model().geometry.radius),
        spec_{.fingerprint = fingerprint(platform),
              .origin = origin,
              .pivot = platform.spec().pivot,
              .record = {options.seed, pairs.poses.size(), options.box}},
        points_(pairs.poses.size(), platform.freedoms().size()),
        targets_(pairs.poses.size(), 6) {
    map_inputs(platform, pairs);
    for (int row = 0; row < targets_.rows(); ++row) {
      const Vector6 step = difference(pairs.poses[row], origin);
      targets_.row(row).setZero();
      for (const int k : platform.freedoms()) targets_(row, k) = step[k];
    }
  }

  /// Takes samples as centres. Like Chebyshev nodes, they are denser far from the middle.
  void place_centres(int count, Random& random) {
    // Least squares does best with Gaussians far wider than the sample rule could ever fit.
    const double overlap = options_.rule ? 1.5 : 8.4;
    const double width = overlap * std::pow(count, -1.0 / points_.cols());
    spec_.input_map /= width;
    points_ /= width;
    std::vector<std::pair<double, int>> draws(points_.rows());
    for (int row = 0; row < points_.rows(); ++row) {
      const double odds = options_.rule ? 1 : square(points_.row(row).squaredNorm()) + 1e-30;
      draws[row] = {-std::log1p(-random.uniform(0, 1)) / odds, row};
    }
    std::sort(draws.begin(), draws.end());
    spec_.centres.resize(count, points_.cols());
    for (int k = 0; k < count; ++k) spec_.centres.row(k) = points_.row(draws[k].second);
    centres_ = Grid<double>(spec_.centres.transpose());
  }

  /// Later rounds weigh each sample by the inverse of its error, which minimises the mean error
  /// rather than its square, so that a few samples near a singularity do not spoil the rest.
  RbfSpec by_least_squares() {
    constexpr int rounds = 3;
    WideFit fit(
        unit_count(), [&](int row, double* units) { write_units(row, units); }, targets_,
        options_.execution.threads);
    Vector weights = Vector::Ones(points_.rows());
    for (int round = 1; round <= rounds; ++round) {
      report(static_cast<double>(round) / (rounds + 1));
      if (round > 1) fit.solve(weights / weights.mean());
      const Matrix residuals = fit.residuals();
      const Vector distances = residuals.leftCols<3>().rowwise().norm();
      const Vector errors = distances + radius_ * residuals.rightCols<3>().rowwise().norm();
      weights = errors.cwiseMax(0.25 * errors.mean() + 1e-30).cwiseInverse();
      spec_.record.curve.push_back({static_cast<double>(round), distances.mean()});
    }
    return finished(fit.solution().transpose());
  }

  RbfSpec by_rule(const SampleRule& rule) {
    Grid<double> buffer(1, unit_count() + centres_.stride());
    const auto units = Eigen::VectorXd::Map(buffer.row(), unit_count());
    double largest = 0;
    for (int row = 0; row < points_.rows(); ++row) {
      write_units(row, buffer.row());
      largest = max(units.squaredNorm(), largest);
    }
    const double stable_rate = 2 / largest, rate = rule.rate.value_or(stable_rate / 10);
    Eigen::Matrix<double, 6, Eigen::Dynamic> weights = Eigen::MatrixXd::Zero(6, unit_count());
    for (int epoch = 1; epoch <= rule.epochs; ++epoch) {
      double total = 0, distance = 0;
      for (int row = 0; row < points_.rows(); ++row) {
        write_units(row, buffer.row());
        Vector6 error = targets_.row(row);
        for (int k = 0; k < units.size(); ++k) error -= weights.col(k) * units[k];
        for (int k = 0; k < units.size(); ++k) weights.col(k) += error * (rate * units[k]);
        total += error.squaredNorm() / 2;
        distance += error.head<3>().norm();
      }
      if (!(total <= targets_.squaredNorm())) {
        throw Error("training diverged; learning rates below " + std::to_string(stable_rate) +
                    " are stable here");
      }
      spec_.record.curve.push_back({static_cast<double>(epoch), distance / points_.rows()});
      if (total < rule.max_error) break;
      report(static_cast<double>(epoch) / (rule.epochs + 1));
    }
    return finished(weights);
  }

 private:
  /// Measures inputs by the motion that they would cause at the origin, with a spread of 1. That
  /// spends the centres where poses differ most, and leaves redundant legs no freedom of their own.
  void map_inputs(const Platform& platform, const Pairs& pairs) {
    const Linearisation about = linearised_start(platform, spec_.origin);
    const int legs = platform.joint_count();
    spec_.input_map.resize(points_.cols(), legs);
    for (int k = 0; k < points_.cols(); ++k) {
      const double lever = platform.freedoms()[k] < 3 ? 1 : radius_;
      for (int i = 0; i < legs; ++i) {
        spec_.input_map(k, i) = about.inverse[i][k] * about.slope[i] * lever;
      }
    }
    Matrix q(legs, points_.rows());
    for (int row = 0; row < q.cols(); ++row) {
      q.col(row) = turns_from(platform, about, joints_of(pairs, row));
    }
    spec_.input_offset = q.rowwise().mean();
    for (int row = 0; row < q.cols(); ++row) points_.row(row) = rbf_point(spec_, q.col(row));
    const double spread = points_.norm() / sqrt(static_cast<double>(points_.rows()));
    if (!(spread > 0)) throw Error("the samples do not move the platform");
    spec_.input_map /= spread;
    points_ /= spread;
  }

  /// The units are the Gaussians, the point's coordinates, and 1.
  int unit_count() const { return spec_.centres.rows() + points_.cols() + 1; }

  void write_units(int row, double* units) const {
    const RbfPoint point = points_.row(row);
    learn_kernels().gaussians(gaussians_at(centres_), point.data(), units);
    *std::copy(point.begin(), point.end(), units + spec_.centres.rows()) = 1;
  }

  RbfSpec finished(const Matrix& weights) {
    spec_.weights = weights.leftCols(spec_.centres.rows());
    spec_.linear = weights.middleCols(spec_.centres.rows(), points_.cols());
    spec_.bias = weights.rightCols<1>();
    report(1);
    return std::move(spec_);
  }

  void report(double fraction) const {
    if (options_.execution.progress) options_.execution.progress(fraction);
  }

  const RbfOptions& options_;
  double radius_;
  RbfSpec spec_;
  Matrix points_, targets_;
  Grid<double> centres_;
};

}  // namespace

Trained<RbfNetwork> train_rbf(const Platform& platform, const RbfOptions& options) {
  require_options(platform, options);
  const Pose origin = training_origin(platform, options);
  linearised_start(platform, origin);  // Refuses a bad origin before any sampling.
  const int usual = platform.freedoms().size() == 6 && !options.rule ? 1144 : 252;
  Random random(options.seed);
  const Split split =
      rbf_samples(platform, origin, options, options.centres.value_or(usual), random);
  const int samples = std::ssize(split.training.poses);
  const int centres = options.centres.value_or(std::min<int>(usual, samples / samples_per_centre));
  if (centres > samples / 2) {
    throw Error("there must be at least two training pairs for each centre, and there are " +
                std::to_string(samples));
  }
  RbfFit fit(platform, origin, split.training, options);
  fit.place_centres(centres, random);
  const RbfNetwork network(platform,
                           options.rule ? fit.by_rule(*options.rule) : fit.by_least_squares());
  return trained(network, split, options);
}

}  // namespace strutwork
