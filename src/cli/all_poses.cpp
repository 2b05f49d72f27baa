// fk --all.
#include <strutwork/platform/all_poses.hpp>

#include "cli/kinematics.hpp"

namespace strutwork::cli {
namespace {

/// A line for each pose, and one with no pose that says why a list is empty or not the whole story.
void append_lines(const AllPoses& found, std::size_t source, double row, ResultRows& out) {
  const auto append = [&](const PoseResult& result, double conditioning, double connected) {
    out.poses.push_back(result.pose);
    out.outcomes.push_back(result);
    out.extra.insert(out.extra.end(), {row, conditioning, connected});
    out.sources.push_back(source);
    ++out.count;
  };
  for (const AssemblyMode& mode : found.poses) append(mode, mode.conditioning, mode.connected);
  if (found.status != Status::ok) {
    append({{found.status}, Pose::invalid()}, not_a_number, not_a_number);
  }
}

}  // namespace

TableJob all_poses_job(const Robot& robot, const FkArguments& arguments, TableReader& table) {
  const auto* platform = std::get_if<Platform>(&robot);
  if (!platform) throw Error("--all is for platforms");
  if (!arguments.guess.empty() || !arguments.method.empty() || arguments.covariance ||
      arguments.input.track) {
    throw Error("--all cannot be used with --guess, --method, --covariance or --track");
  }
  table.select(Quantity::q);
  const auto solve = [platform = platform->with_rounding(table.rounding().q),
                      execution = table.execution()](const InputRows& in, ResultRows& out) {
    const std::vector<AllPoses> found = all_poses_batch(platform, in.q, execution);
    out = {};
    for (std::size_t row = 0; row < found.size(); ++row) {
      append_lines(found[row], row, static_cast<double>(in.first + row + 1), out);
    }
  };
  return {.results = {Quantity::pose},
          .extra = {{"row"}, {"conditioning"}, {"connected"}},
          .singular_results = true,
          .solve = solve};
}

}  // namespace strutwork::cli
