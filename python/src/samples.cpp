#include "samples.hpp"

#include <fmt/format.h>

#include "memory.hpp"

namespace strutwork::python {
namespace {

/// NumPy's own conversion would keep the values under a mask.
nb::object converted(nb::handle object, bool masked) {
  const nb::object array = masked ? nb::borrow(object) : numpy("asarray")(object);
  const bool of_objects = nb::cast<bool>(array.attr("dtype").attr("hasobject"));
  const nb::object doubles =
      array.attr("astype")("float64", "C", "casting"_a = of_objects ? "unsafe" : "same_kind");
  return masked ? doubles.attr("filled")(not_a_number) : doubles;
}

std::string tuple_text(const std::vector<std::string>& items) {
  return fmt::format("({}{})", fmt::join(items, ", "), items.size() == 1 ? "," : "");
}

std::string shape_text(std::vector<std::string> leading, Shape shape) {
  for (std::size_t i = 0; i < shape.rank; ++i) leading.push_back(std::to_string(shape.sizes[i]));
  return tuple_text(leading);
}

}  // namespace

Doubles to_doubles(nb::handle object, const char* name) {
  const bool is_list = PyList_CheckExact(object.ptr()) || PyTuple_CheckExact(object.ptr());
  const bool masked = !is_list &&
                      Py_TYPE(object.ptr())->tp_name != std::string_view("numpy.ndarray") &&
                      nb::hasattr(object, "filled") && nb::hasattr(object, "mask");
  Doubles array;
  if (!is_list && !masked && nb::try_cast(object, array, false) &&
      reinterpret_cast<std::uintptr_t>(array.data()) % alignof(double) == 0) {
    return array;
  }
  try {
    return nb::cast<Doubles>(converted(object, masked));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError) && !error.matches(PyExc_ValueError)) throw;
    throw Error(fmt::format("{} must be an array of real numbers, and this {} is not one", name,
                            nb::inst_name(object).c_str()));
  }
}

std::string shape_text(const Doubles& array) {
  std::vector<std::string> sizes(array.ndim());
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = std::to_string(array.shape(i));
  return tuple_text(sizes);
}

Samples::Samples(const char* name, Extent extent, Shape shape)
    : name_(name),
      data_(allocate_doubles(extent.count * shape.size())),
      extent_(extent),
      shape_(shape) {}

Samples Samples::view(const char* name, Doubles array, Shape shape) {
  const std::size_t leading = array.ndim() - shape.rank;
  if (leading > 1) return {};
  for (std::size_t i = 0; i < shape.rank; ++i) {
    if (array.shape(leading + i) != shape.sizes[i]) return {};
  }
  Samples samples;
  samples.name_ = name;
  samples.shape_ = shape;
  if (leading == 1) samples.extent_ = Extent::many(array.shape(0));
  auto* data = const_cast<double*>(array.data());
  samples.data_ = {std::make_shared<Doubles>(std::move(array)), data};
  return samples;
}

Samples Samples::read(const char* name, nb::handle object, Shape shape) {
  if (object.is_none()) return {};
  const Doubles array = to_doubles(object, name);
  if (Samples samples = view(name, array, shape)) return samples;
  throw Error(fmt::format("{} must have shape {} or {}, not {}", name, shape_text({}, shape),
                          shape_text({"N"}, shape), shape_text(array)));
}

Samples Samples::repeated(Extent extent) const {
  if (!*this || !extent_.single || extent.single) return *this;
  Samples many(name_, extent, shape_);
  for (std::size_t i = 0; i < extent.count; ++i) many.vector(i) = vector(0);
  return many;
}

const Samples& Samples::only_one() const {
  if (!extent_.single) throw Error(fmt::format("{} must be one sample, not {}", name_, count()));
  return *this;
}

nb::object Samples::array() const {
  if (extent_.single && shape_.rank == 0) return nb::float_(data_[0]);
  const std::array sizes{count(), shape_.sizes[0], shape_.sizes[1]};
  const std::size_t skipped = extent_.single ? 1 : 0;
  using Owner = decltype(data_);
  const nb::capsule owner(new Owner(data_),
                          [](void* held) noexcept { delete static_cast<Owner*>(held); });
  return nb::ndarray<nb::numpy, double>(data_.get(), shape_.rank + 1 - skipped, &sizes[skipped],
                                        owner)
      .cast();
}

Samples Samples::pick(nb::handle index) const {
  if (extent_.single) throw nb::type_error("a single sample has no rows to index");
  if (nb::isinstance<nb::tuple>(index)) throw nb::index_error("samples take a single index");
  const nb::object picked = array()[index];
  return read(name_, picked, shape_);
}

Extent common_extent(std::initializer_list<std::reference_wrapper<const Samples>> all) {
  const Samples* first = nullptr;
  for (const Samples& samples : all) {
    if (samples.extent().single) continue;
    if (!first) first = &samples;
    if (samples.count() != first->count()) {
      throw Error(fmt::format("{} has {} samples, but {} has {}", samples.name(), samples.count(),
                              first->name(), first->count()));
    }
  }
  return first ? first->extent() : Extent();
}

}  // namespace strutwork::python
