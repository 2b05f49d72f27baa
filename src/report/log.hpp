// Every row of a report, and the steps that fill it in.
#pragma once

#include <strutwork/core/error.hpp>
#include <strutwork/io/motion.hpp>
#include <strutwork/report/report.hpp>

namespace strutwork::report {

/// A quantity that is not known at all is empty, and a value that is not known is NaN.
struct Log : MotionRows {
  TableLayout layout;            ///< Its freedoms are those that the given poses set.
  Quantity given = Quantity::q;  ///< Or Quantity::pose. The other is solved for.
  bool motion = false;
  bool rates_given = false;  ///< Rates or forces came with the rows, and not from differences.

  std::vector<Outcome> outcomes;
  std::vector<double> conditioning;
  std::vector<double> configurations;  ///< A mechanism's: a row of every moving joint's value.
  std::vector<Outcome> force_outcomes;

  /// In a list of all poses: the readings that each row fits, from 1, and whether home reaches it.
  std::vector<double> sets, connected;
  /// In a tour: the name of each of its equal parts.
  std::vector<std::string> stages;

  /// What a table says of its own rows.
  std::string source;
  InputRows written;  ///< Only its lines, faults and statuses.
  std::vector<double> written_residuals, written_iterations;

  std::vector<std::string> notes;  ///< For the reader.
};

Log read_log(const RobotFile& file, TableReader& table, const ReportOptions& options);
Log log_of(const RobotFile& file, TableRows rows);
/// Moves each axis or joint in turn, both ways.
Log tour(const RobotFile& file, const ReportOptions& options);

/// Fills in the poses or the joint values, the outcomes and the conditioning.
void solve_kinematics(const Robot& robot, Log& log, const ReportOptions& options);
/// Fills in the joints' rates and, if the robot has masses or loads, their forces.
void solve_forces(const Robot& robot, Log& log, const ReportOptions& options);

/// The first row of a row's set of poses, and the row after its last. Other rows are sets of one.
std::pair<std::size_t, std::size_t> set_of(const Log& log, std::size_t row);

/// The guess, or home, or the first pose that is `ok`.
std::optional<Pose> start_pose(const Platform& platform, const Log& log,
                               const ReportOptions& options);

}  // namespace strutwork::report
