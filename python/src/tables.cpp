// Tables to arrays and back.
#include <strutwork/io/files.hpp>

#include "io/solve/arm_task.hpp"
#include "motion.hpp"

namespace strutwork::python {
namespace {

/// The part of a pose that a table gives, to which it narrows the table. An arm's is as for the
/// program's ik; any other robot's is a whole pose or a whole position.
Task given_part(const AnyRobot& robot, TableReader& table) {
  if (!table.has(Quantity::pose)) return {};
  if (const auto* arm = std::get_if<Arm>(&robot.file.robot)) return table_task(*arm, table);
  std::vector<int> positions = robot.layout.freedoms;
  std::erase_if(positions, [](int freedom) { return freedom >= 3; });
  const std::vector<int>& present = table.keep_present_freedoms();
  if (present == robot.layout.freedoms) return {};
  if (present == positions) return {Aim::none};
  std::string names;
  for (const Column& column : robot.layout.columns(Quantity::pose)) names += ' ' + column.name;
  throw Error(table.source() + ": it needs the whole pose or the whole position, of" + names);
}

/// Puts the keywords of ik() for a part of a pose in place of the whole.
void split_pose(const Task& part, const nb::dict& by_name) {
  if (!by_name.contains("pose")) return;
  std::string axes;
  for (int k = 0; k < 3; ++k) axes.append(part.position[k] ? 1 : 0, "xyz"[k]);
  if (axes != "xyz") by_name["axes"] = axes;
  if (part.aim == Aim::orientation) return;
  const nb::object poses = by_name.attr("pop")("pose");
  by_name["position"] = poses.attr("position");
  if (part.aim == Aim::direction) {
    const nb::slice three(0, 3);
    by_name["direction"] = poses.attr("matrix")[nb::make_tuple(nb::ellipsis(), three, 2)];
  }
}

Dict read_table(const AnyRobot& self, const std::filesystem::path& path,
                const std::vector<std::string>& main, std::optional<char> decimal,
                const ProgressLike& progress) {
  std::vector<Quantity> headless(main.size());
  std::ranges::transform(main, headless.begin(), read_quantity);
  if (decimal && decimal != '.' && decimal != ',') throw Error("decimal must be '.' or ','");
  InputRows rows;
  Task part;
  std::vector<Vector6> wrenches;
  Run("reading", {}, progress)([&](const Execution& execution) {
    TableReader table(path, self.layout, headless, {decimal.value_or(0), {}, execution});
    part = given_part(self, table);
    for (int i = 0; i <= static_cast<int>(Quantity::tau); ++i) {
      if (table.has(Quantity(i))) table.select(Quantity(i));
    }
    const WrenchReader wrench(table);
    const int direction = part.aim == Aim::direction ? select_direction(table) : 0;
    rows = table.read_all();
    if (direction > 0) place_direction(rows, direction);
    if (wrench.present()) wrenches = wrench.read(rows);
  });
  const auto by_name = nb::borrow<nb::dict>(to_dict(rows, self.joint_count()));
  split_pose(part, by_name);
  if (!wrenches.empty()) {
    by_name["wrench"] = Samples::copy("wrench", wrenches, Extent::many(rows.count), 6).array();
  }
  return by_name;
}

void write_table(const AnyRobot& self, const std::filesystem::path& path, bool quaternion,
                 const nb::kwargs& quantities) {
  const TableRows rows = MotionInput(self, MotionArguments::from_keywords(quantities)).table_rows();
  std::vector<Quantity> written;
  for (const auto [name, values] : quantities) {
    if (!values.is_none()) written.push_back(read_quantity(nb::cast<std::string_view>(name)));
  }
  if (written.empty()) throw Error("give the quantities to write, such as q= or pose=");
  TableLayout layout = self.layout;
  layout.quaternion = quaternion;
  Run()([&](const Execution&) { write_file(path, to_csv(rows, layout, written)); });
}

}  // namespace

void bind_tables(RobotClasses& classes) {
  classes.any
      .def("read_table", read_table, "path"_a, nb::kw_only(),
           "columns"_a = std::vector<std::string>{"q"}, optional("decimal"), progress_argument(),
           "Reads a table as the program does, into SI units.\n\n"
           "The keys are those of 't', 'pose', 'velocity', 'acceleration', 'q', 'qd', 'qdd', 'tau' "
           "and "
           "'wrench' that it has, and what cannot be read is NaN. Part of a pose comes as ik() "
           "takes it: "
           "'position', 'direction' and 'axes'. `columns` are the quantities of a "
           "table with no header. `decimal` settles numbers such as 1,234.")
      .def("write_table", write_table, "path"_a, nb::kw_only(), "quaternion"_a = false,
           "quantities"_a,
           "Writes times, poses, joint values, their rates and `tau`, under read_table()'s keys, "
           "in the file's units.");
}

}  // namespace strutwork::python
