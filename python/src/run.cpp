#include "run.hpp"

#include <chrono>

#include "cli/progress.hpp"

namespace strutwork::python {

Run::Run(const char* label, std::optional<int> threads, nb::handle progress)
    : label_(label), threads_(threads.value_or(0)), progress_(progress) {
  if (threads_ < 0) throw Error("threads must be positive, or None for every core");
  if (!PyBool_Check(progress.ptr()) && !PyCallable_Check(progress.ptr())) {
    throw Error("progress must be True, False or a function of the fraction done");
  }
}

void Run::operator()(const std::function<void(const Execution&)>& work) const {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL can mean a wait of 5 ms, so it is done seldom.
  constexpr std::chrono::milliseconds interval(100);
  const bool calls_back = !PyBool_Check(progress_.ptr());
  Clock::time_point next = Clock::now() + interval;
  Progress printer;

  const auto poll = [&](double fraction) {
    if (Clock::now() < next) return;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (progress_.is(Py_True) && !printer) printer = cli::progress_printer(label_);
    if (printer) printer(fraction);
    if (calls_back) progress_(fraction);
    next = Clock::now() + interval;
  };
  {
    const nb::gil_scoped_release released;
    work({threads_, poll});
  }
  if (calls_back) progress_(1.0);
}

}  // namespace strutwork::python
