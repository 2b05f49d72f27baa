// Tables to arrays and back.
#include <strutwork/io/files.hpp>

#include "motion.hpp"

namespace strutwork::python {
namespace {

Dict read_table(const AnyRobot& self, const std::filesystem::path& path,
                const std::vector<std::string>& main, std::optional<char> decimal,
                const ProgressLike& progress) {
  std::vector<Quantity> headless(main.size());
  std::ranges::transform(main, headless.begin(), read_quantity);
  if (decimal && decimal != '.' && decimal != ',') throw Error("decimal must be '.' or ','");
  InputRows rows;
  Run("reading", {}, progress)([&](const Execution& execution) {
    TableReader table(path, self.layout, headless, {decimal.value_or(0), {}, execution});
    for (int i = 0; i <= static_cast<int>(Quantity::tau); ++i) {
      if (table.has(Quantity(i))) table.select(Quantity(i));
    }
    rows = table.read_all();
  });
  return to_dict(rows, self.joint_count());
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
           "The keys are those of 't', 'pose', 'velocity', 'acceleration', 'q', 'qd', 'qdd' and "
           "'tau' that it has, and what cannot be read is NaN. `columns` are the quantities of a "
           "table with no header. `decimal` settles numbers such as 1,234.")
      .def("write_table", write_table, "path"_a, nb::kw_only(), "quaternion"_a = false,
           "quantities"_a, "Writes the quantities that read_table() gives, in the file's units.");
}

}  // namespace strutwork::python
