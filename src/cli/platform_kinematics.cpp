// ik and fk on a platform.
#include <strutwork/platform/tracker.hpp>

#include "cli/kinematics.hpp"

namespace strutwork::cli {
namespace {

FkOptions fk_options(const Platform& platform, const FkArguments& arguments,
                     const TableLayout& layout) {
  FkOptions options{arguments.method == "matrix" ? FkMethod::matrix : FkMethod::newton};
  if (arguments.guess.empty()) {
    if (platform.spec().home || !arguments.net.path.empty()) return options;
    throw Error(arguments.robot.path + ": the robot has no home, so fk needs --guess or --all");
  }
  options.guess = parse_option("--guess", [&] { return parse_pose(arguments.guess, layout); });
  return options;
}

void track(TableJob& job, PlatformTracker start) {
  const auto tracker = std::make_shared<PlatformTracker>(std::move(start));
  job.solve = [tracker](const InputRows& in, ResultRows& out) {
    tracker->update(in.q, out.poses, out.outcomes);
  };
  job.advice = [tracker] {
    return tracker->lost() ? "the motion ran into a singularity, and later readings fit a pose on "
                             "either side of it; solve the rest with a --guess on the right side"
                           : "";
  };
}

void add_deviations(TableJob& job, const Platform& platform, const TableReader& table) {
  const auto first = static_cast<Eigen::Index>(job.extra.size());
  const Columns axes = TableLayout().columns(Quantity::pose);
  for (const int freedom : platform.freedoms()) {
    job.extra.push_back({"sd_" + axes[freedom].name, axes[freedom].dimension});
  }
  then_each_solved_row(job, table.execution(), [=](auto&, ResultRows& out, std::size_t row) {
    const Vector6 deviations = platform.covariance(out.poses[row]).diagonal().cwiseSqrt();
    Eigen::Index column = first;
    for (const int freedom : platform.freedoms()) {
      out.row(out.extra, row)[column++] = deviations[freedom];
    }
  });
}

void add_conditioning(TableJob& job, const Platform& platform, const TableReader& table) {
  const auto column = static_cast<Eigen::Index>(job.extra.size());
  job.extra.push_back({"conditioning"});
  then_each_solved_row(job, table.execution(), [=](auto&, ResultRows& out, std::size_t row) {
    out.row(out.extra, row)[column] = platform.conditioning(out.poses[row]);
  });
}

}  // namespace

TableJob ik_job(const Platform& platform, const IkArguments& arguments, TableReader& table) {
  table.select(Quantity::pose);
  if (arguments.tolerance) throw Error("--tolerance is for arms; a platform's ik is exact");
  const JointVector guess = arguments.joint_guess(table.layout());

  TableJob job{.results = {Quantity::q}, .residuals = false};
  solve_with(job, ik_rows(platform, guess, table.is_motion(), table.execution()));
  add_joint_rates(job, table, [platform](const Pose& pose, const Joints&, auto... rates) {
    return platform.joint_rates(pose, rates...);
  });
  return job;
}

TableJob fk_job(const Platform& design, const FkArguments& arguments, TableReader& table) {
  table.select(Quantity::q);
  const Platform platform = design.with_rounding(table.rounding().q);
  const FkOptions options = fk_options(platform, arguments, table.layout());
  TableJob job{.results = {Quantity::pose},
               .suspects = platform.joint_count() > std::ssize(platform.freedoms())};
  if (!arguments.net.path.empty()) {
    solve_by_network(job, platform, arguments, table);
  } else if (table.is_motion()) {
    track(job, PlatformTracker(platform, options));
  } else {
    job.solve = [=, execution = table.execution()](const InputRows& in, ResultRows& out) {
      platform.fk(in.q, out.poses, out.outcomes, options, execution);
    };
  }
  add_pose_rates(job, table,
                 [platform](const auto&... state) { return platform.pose_rates(state...); });
  if (arguments.covariance) add_deviations(job, platform, table);
  if (arguments.conditioning) add_conditioning(job, platform, table);
  return job;
}

}  // namespace strutwork::cli
