#pragma once

#include <nanobind/ndarray.h>

#include <memory>
#include <span>
#include <strutwork/core/types.hpp>

#include "hints.hpp"

namespace strutwork::python {

/// How many samples a call has. A single one has no leading axis in Python.
struct Extent {
  std::size_t count = 1;
  bool single = true;

  static Extent many(std::size_t count) { return {count, false}; }
};

/// What len() gives. Throws TypeError for a single sample.
inline std::size_t length(Extent extent) {
  if (extent.single) throw nb::type_error("a single sample has no len()");
  return extent.count;
}

/// The shape of one sample: a number, a vector or a row-major matrix.
struct Shape {
  Shape() = default;
  Shape(std::size_t length) : rank(1), sizes{length, 1} {}
  Shape(std::size_t rows, std::size_t columns) : rank(2), sizes{rows, columns} {}

  std::size_t size() const { return sizes[0] * sizes[1]; }

  std::size_t rank = 0;
  std::array<std::size_t, 2> sizes{1, 1};
};

/// The shape of a library type that is kept in an array as it is.
template <class T>
Shape shape_of() {
  static_assert(sizeof(T) % sizeof(double) == 0 && alignof(T) <= alignof(double));
  return sizeof(T) / sizeof(double);
}

using Doubles = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;

/// Any array of real numbers, with NaN for those that are masked or None. It is copied only if it
/// is not contiguous float64.
Doubles to_doubles(nb::handle object, const char* name);
/// Such as "(3, 4)".
std::string shape_text(const Doubles& array);

/// Contiguous samples of one quantity, in memory that NumPy arrays can share. A default one is
/// absent. Those that come from Python are only read.
class Samples {
 public:
  Samples() = default;
  /// The values are not initialised.
  Samples(const char* name, Extent extent, Shape shape);

  /// Absent unless `array` is one sample of that shape, or many.
  static Samples view(const char* name, Doubles array, Shape shape);
  /// Absent for None. It throws Error for a wrong shape.
  static Samples read(const char* name, nb::handle object, Shape shape);
  /// Rows of a library's vector.
  template <class Values>
  static Samples copy(const char* name, const Values& values, Extent extent, Shape shape) {
    Samples samples(name, extent, shape);
    std::ranges::copy(values, samples.as<typename Values::value_type>().begin());
    return samples;
  }

  explicit operator bool() const { return name_ != nullptr; }
  const char* name() const { return name_; }
  Extent extent() const { return extent_; }
  std::size_t count() const { return extent_.count; }
  Shape shape() const { return shape_; }

  /// A single sample stands for every row.
  [[gnu::always_inline]] double* row(std::size_t index) const {
    return data_.get() + (extent_.single ? 0 : index * shape_.size());
  }
  template <class T>
  T& at(std::size_t index) const {
    return *reinterpret_cast<T*>(row(index));
  }
  /// These three are empty, or 0, if the samples are absent.
  template <class T = double>
  std::span<T> as() const {
    const std::size_t bytes = *this ? count() * shape_.size() * sizeof(double) : 0;
    return {reinterpret_cast<T*>(data_.get()), bytes / sizeof(T)};
  }
  Eigen::Map<Eigen::VectorXd> vector(std::size_t index) const {
    return {row(index), static_cast<Eigen::Index>(*this ? shape_.size() : 0)};
  }
  Vector6 vector6(std::size_t index) const { return *this ? at<Vector6>(index) : Vector6::Zero(); }
  template <class T = double>
  std::vector<T> to_vector() const {
    return {as<T>().begin(), as<T>().end()};
  }

  template <class Values>
  void put_matrix(std::size_t index, const Values& matrix) const {
    using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    RowMajor::Map(row(index), matrix.rows(), matrix.cols()) = matrix;
  }

  /// These samples, or a single one repeated to fill `extent`.
  Samples repeated(Extent extent) const;
  /// Throws Error for many.
  const Samples& only_one() const;

  /// An array over the same memory; a float for a single number.
  nb::object array() const;
  /// The samples that an index, a slice or a mask picks.
  Samples pick(nb::handle index) const;

 private:
  const char* name_ = nullptr;
  std::shared_ptr<double[]> data_;
  Extent extent_;
  Shape shape_;
};

/// The extent that the present samples share. Throws Error if they disagree.
Extent common_extent(std::initializer_list<std::reference_wrapper<const Samples>> all);

}  // namespace strutwork::python
