#pragma once

#include <strutwork/core/batch.hpp>

#include "core/parallel.hpp"
#include "samples.hpp"

namespace strutwork::python {

/// How the long part of a call runs: without the GIL, showing progress, and stopping on Ctrl-C.
class Run {
 public:
  Run() = default;
  /// Throws Error for unusable arguments.
  Run(const char* label, std::optional<int> threads, nb::handle progress);

  /// For a call's lesser steps, which show no progress.
  Run quiet() const { return {label_, threads_, Py_False}; }
  /// For samples that depend on those before them.
  Run in_order() const { return {label_, 1, progress_}; }

  /// `work` must not touch Python.
  void operator()(const std::function<void(const Execution&)>& work) const;

  /// The same, except that a single sample keeps the GIL, which costs less.
  void operator()(Extent extent, const std::function<void(const Execution&)>& work) const {
    extent.single ? work({1}) : (*this)(work);
  }

  /// Calls step(row) for each sample, likewise.
  template <class Step>
  void each(Extent extent, const Step& step) const {
    if (extent.single) return step(0);
    (*this)([&](const Execution& execution) { for_each_row(extent.count, execution, step); });
  }

 private:
  const char* label_ = "";
  int threads_ = 0;
  nb::handle progress_ = Py_False;
};

inline auto threads_argument() { return optional("threads"); }
inline auto progress_argument() { return "progress"_a = true; }

/// An object with state, which a second thread must not enter while a call has let go of the GIL.
template <class T>
class Exclusive {
 public:
  explicit Exclusive(T object) : object_(std::move(object)) {}

  /// The object, for as long as the pointer lives.
  auto borrow() {
    if (busy_) throw Error("this object is in use by another call; give each thread its own");
    busy_ = true;
    const auto give_back = [this](T*) { busy_ = false; };
    return std::unique_ptr<T, decltype(give_back)>(&object_, give_back);
  }

 private:
  T object_;
  bool busy_ = false;
};

}  // namespace strutwork::python
