// The page that shows a robot.
#include <strutwork/io/files.hpp>
#include <strutwork/report/report.hpp>

#include "motion.hpp"
#include "network.hpp"

namespace strutwork::python {
namespace {

Report robot_report(const AnyRobot& self, const std::optional<std::filesystem::path>& table,
                    const PoseLike& guess, bool all, bool workspace, const PyNetwork* net,
                    std::optional<int> threads, const ProgressLike& progress,
                    const nb::kwargs& quantities) {
  const bool in_memory = !quantities.empty();
  if (table && in_memory) throw Error("give a table or arrays, not both");
  const MotionInput motion(self, MotionArguments::from_keywords(quantities));
  ReportOptions options{
      .guess = read_optional_pose("guess", guess), .all = all, .workspace = workspace};
  if (net) options.network = net->network;

  Report report;
  Run("report", threads, progress)([&](const Execution& execution) {
    options.execution = execution;
    if (table) {
      TableReader reader(*table, self.layout, {Quantity::q}, {.execution = execution});
      report = make_report(self.file, reader, options);
    } else {
      report = in_memory ? make_report(self.file, motion.table_rows(), options)
                         : make_report(self.file, options);
    }
  });
  return report;
}

}  // namespace

void bind_report(nb::module_& module, RobotClasses& classes) {
  const auto save = [](const Report& self, const std::filesystem::path& path) {
    write_file(path, self.html);
  };
  const auto restore = [](Report* self, const nb::tuple& state) {
    new (self) Report{nb::cast<std::string>(state[0]), nb::cast<std::string>(state[1])};
  };
  nb::class_<Report>(module, "Report", "A page that works offline. A notebook shows it inline.")
      .def_ro("html", &Report::html, "The whole document.")
      .def_ro("failures", &Report::failures,
              "A summary of the rows that are not ok, if there are any.")
      .def("save", save, "path"_a, "Writes the page.")
      .def("_repr_html_", &Report::embedded)
      .def("__repr__",
           [](const Report& self) {
             return "<Report: " + std::to_string(self.html.size() / 1000) + " kB>";
           })
      .def("__getstate__",
           [](const Report& self) { return nb::make_tuple(self.html, self.failures); })
      .def("__setstate__", restore);
  classes.any.def(
      "report", robot_report, optional("table"), nb::kw_only(), optional("guess"), "all"_a = false,
      "workspace"_a = true, optional("net"), threads_argument(), progress_argument(),
      "quantities"_a,
      "A page that shows the robot, its motion and its limits.\n\n"
      "The motion is a `table` file, or the quantities that read_table() gives, or else "
      "a tour of its axes. `all` shows every pose of a platform for each row, and `net` adds a "
      "network's training and errors.");
}

}  // namespace strutwork::python
