#pragma once

#include <strutwork/io/network_file.hpp>

#include "robot.hpp"

namespace strutwork::python {

/// Python's Network.
struct PyNetwork {
  AnyRobot robot;
  Network network;
  nb::object unseen = nb::none();  ///< The Evaluation record that training ended with.
  std::size_t left_out = 0;
};

/// Python's RbfNetwork and MlpNetwork.
template <class Bound>
struct NetworkOf : PyNetwork {
  const Bound& bound() const { return std::get<Bound>(network); }
};

using PyRbf = NetworkOf<RbfNetwork>;
using PyMlp = NetworkOf<MlpNetwork>;

/// They add the calls that solve with a network.
void bind_solving(nb::class_<PyRbf, PyNetwork>& type);
void bind_solving(nb::class_<PyMlp, PyNetwork>& type);

}  // namespace strutwork::python
