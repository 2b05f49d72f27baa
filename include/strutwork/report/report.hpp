#pragma once

#include <optional>
#include <string>
#include <strutwork/io/network_file.hpp>
#include <strutwork/io/table.hpp>

namespace strutwork {

struct ReportOptions {
  /// Where a platform starts, in place of home: for readings, the tour and the workspace.
  std::optional<Pose> guess;
  /// Show every pose of a platform that fits each row of readings.
  bool all = false;
  /// Whether to work out the workspace and the travel.
  bool workspace = true;
  /// A network for this robot, whose training and errors to show. The rows are solved without it.
  std::optional<Network> network;
  Execution execution;
};

/// A page that shows a robot, its motion and its limits.
struct Report {
  /// One document of under 3 MB that needs no other file and no network.
  std::string html;
  /// A summary of the rows that are not `ok`. It is empty if there are none.
  std::string failures;

  /// The page as an element of another, such as a notebook, whose scripts and styles it cannot see.
  std::string embedded() const;
};

/// The robot on a tour of its axes or joints. Throws Error for a platform with no home or guess.
Report make_report(const RobotFile& file, const ReportOptions& options = {});

/// The robot as it follows a table of joint values or poses, such as any that the program writes.
/// Throws Error for an unusable table.
Report make_report(const RobotFile& file, TableReader& table, const ReportOptions& options = {});

/// The same for rows in memory, which need `q` or `poses`. With `t` they are a motion. Their rates
/// and `tau` are used where given. Throws Error if the sizes disagree.
Report make_report(const RobotFile& file, TableRows rows, const ReportOptions& options = {});

}  // namespace strutwork
