// The vocabulary of the bindings: what arguments and results are called in the type stubs.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <strutwork/core/error.hpp>

namespace strutwork::python {

namespace nb = nanobind;
using namespace nb::literals;

inline bool is_anything(PyObject* /*object*/) { return true; }

// Any object passes as one of these, so that a wrong one gets our message and not nanobind's.
#define STRUTWORK_HINT(Type, hint)                                                     \
  class Type : public nb::object {                         /* NOLINT(*-parentheses) */ \
    NB_OBJECT_DEFAULT(Type, nb::object, hint, is_anything) /* NOLINT(*-member-init) */ \
    Type(const nb::object& other) : nb::object(other) {}                               \
  }

STRUTWORK_HINT(Any, "typing.Any");
STRUTWORK_HINT(Array, "numpy.typing.NDArray[numpy.float64]");
STRUTWORK_HINT(ArrayLike, "numpy.typing.ArrayLike");
STRUTWORK_HINT(Dict, "dict[str, typing.Any]");
STRUTWORK_HINT(PoseLike, "strutwork._types.PoseLike");
STRUTWORK_HINT(RotationLike, "strutwork._types.RotationLike");
STRUTWORK_HINT(ProgressLike, "bool | collections.abc.Callable[[float], object]");
STRUTWORK_HINT(SummaryRecord, "strutwork._types.Summary");

/// An argument that is None by default.
inline auto optional(const char* name) { return nb::arg(name) = nb::none(); }

/// One of the plain classes in _types.py.
inline nb::object record(const char* name) {
  return nb::module_::import_("strutwork._types").attr(name);
}

inline nb::object numpy(const char* name) { return nb::module_::import_("numpy").attr(name); }

/// The enumerator whose place among `names` is that of `value`.
template <class Enum>
Enum choice(const char* argument, std::string_view value,
            std::initializer_list<std::string_view> names) {
  std::string known;
  for (const std::string_view& name : names) {
    if (name == value) return static_cast<Enum>(&name - names.begin());
    known.append(known.empty() ? "'" : ", '").append(name).append("'");
  }
  throw Error(argument + (" must be one of " + known + ", not '").append(value) + "'");
}

}  // namespace strutwork::python
