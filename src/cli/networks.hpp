// fk and ik with --net.
#pragma once

#include <strutwork/io/table.hpp>

#include "cli/command.hpp"
#include "io/network/network_options.hpp"

namespace strutwork::cli {

struct FkArguments;
struct IkArguments;

/// ik takes only `raw` of the loop's choices.
struct NetworkArguments : LoopChoices {
  std::string path;

  void declare_fk(Options& options);
  void declare_ik(Options& options);
};

/// They throw Error for options that do not go together, or do not suit the robot.
void check_network_options(const FkArguments& arguments, const Robot& robot);
void check_network_options(const IkArguments& arguments, const Robot& robot);

/// Each sets the job's solver to the network's.
void solve_by_network(TableJob& job, const Platform& platform, const FkArguments& arguments,
                      const TableReader& table);
void solve_by_network(TableJob& job, const Arm& arm, const IkOptions& options,
                      const IkArguments& arguments, const TableReader& table);

}  // namespace strutwork::cli
