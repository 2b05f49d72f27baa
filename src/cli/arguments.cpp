#include "cli/arguments.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <strutwork/io/files.hpp>

#include "cli/progress.hpp"

namespace strutwork::cli {

void RobotArguments::declare(Options& options) {
  options.push_back({.names = "ROBOT",
                     .value = &path,
                     .help = "A TOML, URDF or loop YAML file",
                     .required = true});
  options.push_back({"--base", &chain.base, "The link of a URDF where the arm starts"});
  options.push_back(
      {"--tip", &chain.tip, "The link of a URDF where the arm ends, or a mechanism's task frame"});
  options.push_back({"--loops", &chain.loops, "A YAML file that closes a URDF's loops"});
  options.push_back({"--pivot", &pivot, "x,y,z: the point of a platform that poses turn about"});
}

RobotFile RobotArguments::load() const {
  if (path.empty()) throw Error("ROBOT is empty; give the path of a robot file");
  RobotFile file = load_robot(path, chain);
  if (pivot.empty()) return file;
  file.robot = parse_option("--pivot", [&] {
    const auto* platform = std::get_if<Platform>(&file.robot);
    if (!platform) throw Error("only a platform has a pivot");
    const Columns point = TableLayout{.freedoms = {0, 1, 2}}.columns(Quantity::pose);
    return platform->with_pivot(Vector3(parse_values(pivot, point, file.units).data()));
  });
  return file;
}

Option threads_option(int& threads) {
  return {"--threads", &threads, "How many threads to use; by default, every core"};
}

Option passive_option(bool& passive) {
  return {"--passive", &passive, "Add the values of a mechanism's joints that have no drive"};
}

void require_passive_joints(bool passive, const RobotFile& file) {
  if (passive && !std::holds_alternative<Mechanism>(file.robot)) {
    throw Error("--passive is for a mechanism; strutwork convert makes one of any robot");
  }
}

void InputArguments::declare(Options& options) {
  options.push_back({"TABLE", &path, "A CSV file; by default, standard input"});
  options.push_back({"--quaternion", &quaternion, "Write orientations as qw, qx, qy, qz"});
  options.push_back({"--track", &track, "Continue each row from the last, even with no column t"});
  options.push_back({"--independent", &independent, "Start each row afresh, even with a column t"});
  options.push_back({"--decimal",
                     &decimal,
                     "The table's decimal mark, if it could be either",
                     {"point", "comma"}});
  options.push_back(threads_option(threads));
}

TableReader InputArguments::open(const RobotFile& file, const std::vector<Quantity>& main) const {
  if (track && independent) throw Error("--track and --independent cannot both hold");
  if (threads < 0) throw Error("--threads must be positive");
  if (path.empty() && isatty(STDIN_FILENO) != 0) {
    fmt::print(stderr, "Reading the table from the keyboard; end it with Ctrl-D.\n");
  }
  TableLayout layout = table_layout(file);
  layout.quaternion = quaternion;
  TableOptions options{.execution = {threads}};
  if (!decimal.empty()) options.decimal = decimal == "comma" ? ',' : '.';
  if (track || independent) options.motion = track;
  if (isatty(STDERR_FILENO) != 0) options.execution.progress = progress_printer(path);
  return {path, std::move(layout), main, std::move(options)};
}

void StreamArguments::declare(Options& options) {
  robot.declare(options);
  input.declare(options);
  options.push_back({"-o,--output", &output, "The file to write; by default, standard output"});
}

int StreamArguments::stream(TableReader& table, const TableJob& job) const {
  refuse_to_overwrite(robot.path, output);
  return report_failures(table.stream(job, output));
}

int report_failures(const std::string& summary) {
  if (summary.empty()) return exit_ok;
  fmt::print(stderr, "strutwork: {}\n", summary);
  return exit_not_all_ok;
}

}  // namespace strutwork::cli
