#include "analysis/calibration/fit.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <strutwork/core/error.hpp>

#include "core/scalar.hpp"

namespace strutwork::calibration {
namespace {

// In radians and robot sizes.
constexpr double finest_noise = 1e-11;      ///< Exact measurements still have rounding errors.
constexpr double most_uncertainty = 0.005;  ///< A robot is built better than this.

constexpr int most_rounds = 20;
constexpr int trimmed_rounds = 3;

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// Alternates between fitting, and judging the noise and the rows by that fit.
class Estimator {
 public:
  Estimator(Problem& problem, const Rows& fitted, const Rows& held_out)
      : problem_(problem), rows_(fitted), fit_count_(fitted.size()) {
    rows_.insert(rows_.end(), held_out.begin(), held_out.end());
    result_.x = Vector::Zero(problem.unknowns());
    result_.outlier.assign(problem.row_count(), false);
  }

  Estimate run(const Progress& progress) {
    require_enough_rows(1);
    for (int pass = 0; pass < 2; ++pass) {
      problem_.align_instrument(kept_rows());
      screen_rows();
    }
    choose_unknowns(Vector::Zero(problem_.unknowns()));
    for (int round = 0; round < most_rounds; ++round) {
      if (progress) progress(1 - std::pow(0.7, round));
      require_enough_rows(free_.size());
      fit();
      const Estimate before = result_;
      const std::vector<double> surprise = judge();
      if (round < trimmed_rounds) trim_rows(surprise);
      const bool same_unknowns = !choose_unknowns(Vector::Zero(problem_.unknowns()));
      const bool hopeless = std::ranges::max(result_.noise) > most_error;
      if (round >= trimmed_rounds && (hopeless || (same_unknowns && settled_since(before)))) break;
    }
    choose_unknowns(least_information());
    fit();
    result_.uncertainty = uncertainties();
    return result_;
  }

 private:
  bool is_kept(std::size_t i) const { return i < fit_count_ && !result_.outlier[rows_[i]]; }

  Rows kept_rows() const {
    Rows kept;
    for (std::size_t i = 0; i < fit_count_; ++i) {
      if (is_kept(i)) kept.push_back(rows_[i]);
    }
    return kept;
  }

  /// With no equations to spare, any data would fit.
  int poses_needed(std::size_t unknowns) const {
    return static_cast<int>(std::ceil(1.2 * unknowns / problem_.equations())) + 1;
  }

  int poses_kept() const {
    const Rows kept = kept_rows(), firsts = first_alike(problem_, kept);
    return static_cast<int>(std::set(firsts.begin(), firsts.end()).size());
  }

  void require_enough_rows(std::size_t unknowns) const {
    if (poses_kept() >= poses_needed(unknowns) && rows_.size() > fit_count_) return;
    const int enough = (5 * poses_needed(problem_.unknowns()) + 3) / 4;
    throw Error("too little data: of " + std::to_string(problem_.row_count()) + " rows, " +
                std::to_string(poses_kept()) +
                " different poses are left to fit after those that are held out, unusable or "
                "outliers. This robot has up to " +
                std::to_string(problem_.unknowns()) + " parameters; measure at least " +
                std::to_string(enough) + " well-spread poses, and better " +
                std::to_string(3 * enough));
  }

  /// Before any fit, sets aside rows so far off that they would drag it away, and takes the
  /// nominal robot's error as the noise.
  void screen_rows() {
    const Vector residuals = problem_.misfit(result_.x, rows_, false).residuals;
    std::array<std::vector<double>, group_count> sizes;
    sizes.fill(std::vector<double>(rows_.size()));
    for (Eigen::Index line = 0; line < residuals.size(); ++line) {
      double& size = sizes[group_of(line)][line / problem_.width()];
      size = std::isnan(residuals[line]) ? infinity : std::hypot(size, residuals[line]);
    }
    for (int group = 0; group < group_count; ++group) {
      result_.noise[group] = std::min(median(sizes[group]), 0.01);
    }
    const double typical = median(sizes[position_group]) + median(sizes[angle_group]);
    prior_spread_ = std::clamp(2 * typical, 2 * most_uncertainty, 0.1);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const double size = sizes[position_group][i] + sizes[angle_group][i];
      result_.outlier[rows_[i]] = size > 8 * typical + finest_noise;
    }
  }

  Group group_of(Eigen::Index line) const { return problem_.groups()[line % problem_.width()]; }

  /// No group may outweigh another so far that the other's information is lost in rounding.
  double weight(Group group) const {
    const double largest = std::ranges::max(result_.noise);
    return 1 / std::max({result_.noise[group], 1e-3 * largest, finest_noise});
  }

  Misfit weighted_misfit(const Vector& x, const Rows& rows, bool with_slopes) const {
    Misfit misfit = problem_.misfit(x, rows, with_slopes);
    for (Eigen::Index line = 0; line < misfit.residuals.size(); ++line) {
      const double factor = weight(group_of(line));
      misfit.residuals[line] *= factor;
      if (with_slopes) misfit.slopes.row(line) *= factor;
    }
    return misfit;
  }

  Matrix normal_matrix() const {
    const Matrix slopes = weighted_misfit(result_.x, kept_rows(), true).slopes;
    return transposed_product(slopes, slopes);
  }

  /// With `more_rows` of zeros below.
  Matrix free_columns(const Matrix& matrix, Eigen::Index more_rows = 0) const {
    Matrix result = Matrix::Zero(matrix.rows() + more_rows, std::ssize(free_));
    for (int k = 0; k < result.cols(); ++k)
      std::copy_n(&matrix(0, free_[k]), matrix.rows(), &result(0, k));
    return result;
  }

  /// Of the free unknowns, as of the last fit() or choose_unknowns().
  Matrix covariance() const {
    return symmetric_inverse(free_columns(free_columns(normal_).transpose()),
                             1 / square(prior_spread_));
  }

  Vector uncertainties() const {
    Vector result = Vector::Constant(problem_.unknowns(), not_a_number);
    const Matrix spread = covariance();
    for (int k = 0; k < spread.cols(); ++k) result[free_[k]] = std::sqrt(spread(k, k));
    return result;
  }

  /// An unknown is worth fitting if it can be pinned down, or has moved beyond doubt.
  Vector least_information() const {
    const Vector spread = uncertainties();
    Vector least(problem_.unknowns());
    for (int k = 0; k < least.size(); ++k) {
      const bool moved = std::abs(result_.x[k]) > 4 * spread[k];
      least[k] = std::isnan(spread[k]) ? infinity : moved ? 0 : 1 / square(most_uncertainty);
    }
    return least;
  }

  /// Frees the unknowns that the kept rows determine, and says whether they are other ones now.
  bool choose_unknowns(const Vector& least) {
    Vector preference(problem_.unknowns());
    for (int k = 0; k < preference.size(); ++k) {
      const double first_of_equals = 1 - 1e-5 * k;
      preference[k] = problem_.parameters()[k].preference * first_of_equals;
    }
    for (const int k : free_) preference[k] *= 1000;
    normal_ = normal_matrix();
    const std::vector<int> before =
        std::exchange(free_, independent_unknowns(normal_, preference, least));
    // The others may have strayed together with an unknown that is dropped.
    if (!std::ranges::includes(free_, before)) result_.x.setZero();
    return free_ != before;
  }

  void fit() {
    const Rows kept = kept_rows();
    const Eigen::Index lines = std::ssize(kept) * problem_.width(), count = std::ssize(free_);
    const auto spread_out = [&](const Vector& free) {
      Vector x = Vector::Zero(problem_.unknowns());
      for (int k = 0; k < count; ++k) x[free_[k]] = free[k];
      return x;
    };
    const auto misfit = [&](const Vector& free, bool with_slopes) {
      Misfit all;
      try {
        all = weighted_misfit(spread_out(free), kept, with_slopes);
      } catch (const Error&) {
        if (with_slopes) throw;  // Otherwise it was a trial step, to a design that is no robot.
        return Misfit{Vector::Constant(lines + count, not_a_number)};
      }
      all.residuals.conservativeResize(lines + count);
      if (with_slopes) all.slopes = free_columns(all.slopes, count);
      for (int k = 0; k < count; ++k) {
        all.residuals[lines + k] = free[k] / prior_spread_;
        if (with_slopes) all.slopes(lines + k, k) = 1 / prior_spread_;
      }
      return all;
    };
    Vector free(count);
    for (int k = 0; k < count; ++k) free[k] = result_.x[free_[k]];
    result_.x = spread_out(count > 0 ? minimise(misfit, free, lines + count) : free);
    normal_ = normal_matrix();  // In weak directions, the one from before the fit is far off.
  }

  /// Tests each row against a fit of the others, estimates the noise from the kept rows, and
  /// returns each row's surprise.
  std::vector<double> judge() {
    const Misfit misfit = weighted_misfit(result_.x, rows_, true);
    const int width = problem_.width();
    const Matrix slopes = free_columns(misfit.slopes).transpose();
    const Matrix spread = transposed_product(covariance(), slopes);
    std::vector<double> surprise(rows_.size());
    std::array<double, group_count> squares{}, freedoms{};
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const Eigen::Index first = static_cast<Eigen::Index>(i) * width;
      const Matrix residual = misfit.residuals.segment(first, width);
      const Matrix leverage =
          transposed_product(slopes.middleCols(first, width), spread.middleCols(first, width));
      const Matrix sureness = symmetric_inverse(leverage * (is_kept(i) ? -1.0 : 1.0), 1 + 1e-9);
      surprise[i] = transposed_product(transposed_product(sureness, residual), residual)(0, 0);
      if (std::isnan(surprise[i])) surprise[i] = infinity;
      if (!is_kept(i)) continue;
      for (int k = 0; k < width; ++k) {
        squares[group_of(k)] += square(residual(k, 0));
        freedoms[group_of(k)] -= leverage(k, k);
      }
      for (int group = 0; group < group_count; ++group)
        freedoms[group] += problem_.equations(Group(group));
    }
    flag_outliers(surprise);
    std::array<double, group_count> noise{};
    for (int group = 0; group < group_count; ++group) {
      noise[group] =
          std::sqrt(squares[group] / std::max(freedoms[group], 1.0)) / weight(Group(group));
    }
    result_.noise = noise;
    return surprise;
  }

  /// A row's surprise is a chi-square, in units of the noise that it was weighted by. The median
  /// rescales that, so that outliers cannot hide one another, and the limit allows for its own
  /// error when rows are few.
  void flag_outliers(const std::vector<double>& surprise) {
    const double degrees = problem_.equations();
    const double floor = square(finest_noise * weight(position_group));
    const double scale = std::max(median(surprise) / (degrees - 0.65), floor);
    const double spare = degrees * fit_count_ - static_cast<double>(free_.size());
    const double limit = scale * square(std::sqrt(degrees) + 4) * (1 + 30 / spare);
    for (std::size_t i = 0; i < rows_.size(); ++i) result_.outlier[rows_[i]] = surprise[i] > limit;
  }

  /// Outliers that bend the fit can pass for honest rows. So the first rounds also go without the
  /// most surprising rows, which return if they agree with the fit of the others.
  void trim_rows(const std::vector<double>& surprise) {
    std::vector<std::size_t> worst_first(fit_count_);
    std::iota(worst_first.begin(), worst_first.end(), 0);
    std::ranges::sort(worst_first, std::greater(), [&](std::size_t i) { return surprise[i]; });
    const int spare = poses_kept() - poses_needed(problem_.unknowns());
    const int count = std::min(static_cast<int>(fit_count_ / 5), spare / 2);
    for (int i = 0; i < count; ++i) result_.outlier[rows_[worst_first[i]]] = true;
  }

  bool settled_since(const Estimate& before) const {
    for (int group = 0; group < group_count; ++group) {
      const double change = std::abs(result_.noise[group] - before.noise[group]);
      if (change > 0.05 / weight(Group(group))) return false;
    }
    return result_.outlier == before.outlier;
  }

  Problem& problem_;
  Rows rows_;  ///< Those to fit, then those held out.
  std::size_t fit_count_;
  double prior_spread_ = 0;  ///< A faint pull that keeps weak unknowns from straying.
  std::vector<int> free_;
  Matrix normal_;
  Estimate result_;
};

}  // namespace

std::vector<int> first_alike(const Problem& problem, const Rows& rows) {
  std::map<std::vector<double>, int> seen;
  std::vector<int> firsts;
  for (const int row : rows) {
    const auto q = problem.readings(row);
    firsts.push_back(seen.try_emplace({q.begin(), q.end()}, row).first->second);
  }
  return firsts;
}

Estimate estimate(Problem& problem, const Rows& fitted, const Rows& held_out,
                  const Progress& progress) {
  return Estimator(problem, fitted, held_out).run(progress);
}

}  // namespace strutwork::calibration
