#include "io/network/network_options.hpp"
#include "robot.hpp"

namespace {

/// A message with each option such as --e-max spelled as its keyword, e_max.
std::string with_keywords(std::string text) {
  for (std::size_t at = 0; (at = text.find("--", at)) != text.npos;) {
    for (text.erase(at, 2); at < text.size() && text[at] != ' '; ++at) {
      if (text[at] == '-') text[at] = '_';
    }
  }
  return text;
}

/// A message can quote bytes that are not UTF-8, such as those of a file's name.
void raise_error(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const strutwork::OptionError& error) {
    PyErr_SetString(static_cast<PyObject*>(type), with_keywords(error.what()).c_str());
  } catch (const strutwork::Error& error) {
    PyErr_Format(static_cast<PyObject*>(type), "%s", error.what());
  }
}

}  // namespace

NB_MODULE(_core, module) {
  using namespace strutwork::python;
  const nb::exception<strutwork::Error> error(module, "Error", PyExc_ValueError);
  nb::register_exception_translator(raise_error, error.ptr());
  error.doc() = "Unusable input: a model, a file or an argument.";
  module.def(
      "version", [] { return STRUTWORK_VERSION; }, "Such as 1.2.3.");
  module.def("instruction_set", strutwork::instruction_set,
             "The one that solvers use: 'baseline', 'avx2' or 'avx512'.");

  bind_poses(module);
  Result::bind(module);
  RobotClasses classes = bind_robots(module);
  bind_platform(module, classes);
  bind_arm(module, classes);
  bind_mechanism(module, classes);
  bind_dynamics(classes);
  bind_simulation(module, classes);
  bind_tables(classes);
  bind_design(classes);
  bind_calibration(classes);
  bind_networks(module, classes);
  bind_report(module, classes);
}
