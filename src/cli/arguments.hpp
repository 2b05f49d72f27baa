// Arguments that several commands share.
#pragma once

#include <strutwork/core/error.hpp>
#include <strutwork/io/table.hpp>

#include "cli/command.hpp"

namespace strutwork::cli {

/// ROBOT, --base, --tip and --pivot.
struct RobotArguments {
  std::string path;
  LoadOptions chain;
  std::string pivot;

  void declare(Options& options);
  RobotFile load() const;
};

/// TABLE and how to read it, and --threads.
struct InputArguments {
  std::string path;
  std::string decimal;
  bool quaternion = false;
  bool track = false;
  bool independent = false;
  int threads = 0;

  void declare(Options& options);
  /// `main` is what a table with no header holds. Nothing is selected yet.
  TableReader open(const RobotFile& file, const std::vector<Quantity>& main) const;
};

/// The arguments of a command that turns one table into another.
struct StreamArguments {
  RobotArguments robot;
  InputArguments input;
  std::string output;

  void declare(Options& options);
  /// Runs the job, prints its summary and returns the exit status.
  int stream(TableReader& table, const TableJob& job) const;
};

/// Prints a summary of the rows that are not `ok`, if any, and returns the exit status.
int report_failures(const std::string& summary);

Option threads_option(int& threads);
Option passive_option(bool& passive);
/// Throws Error if --passive is given for a robot that is not a mechanism.
void require_passive_joints(bool passive, const RobotFile& file);

/// Returns parse(), and names the option in any Error from it.
template <class Parse>
auto parse_option(const std::string& name, const Parse& parse) {
  try {
    return parse();
  } catch (const Error& error) {
    throw Error(name + ": " + error.what());
  }
}

}  // namespace strutwork::cli
