// Values as little-endian bytes. One function that lists a type's fields serves both directions.
#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <string>
#include <strutwork/core/error.hpp>
#include <strutwork/core/types.hpp>
#include <vector>

namespace strutwork {

static_assert(std::endian::native == std::endian::little);

/// `archive(a, b, ...)` appends each value, or if `reads`, fills it. A struct needs a function
/// `fields(archive, value)`. Reading throws Error, and allocates in proportion to the bytes left.
template <bool reads>
class BinaryArchive {
 public:
  using Bytes = std::conditional_t<reads, std::string_view, std::string>;

  explicit BinaryArchive(Bytes bytes = {}) : bytes_(std::move(bytes)) {}

  /// Those written, or those left to read.
  const Bytes& bytes() const noexcept { return bytes_; }

  template <class... Values>
  void operator()(Values&... values) {
    (pass(values), ...);
  }

  static void require(bool holds) {
    if (!holds) throw Error("its contents are malformed");
  }

 private:
  template <class Value>
  void pass(Value& value) {
    if constexpr (!std::is_arithmetic_v<Value> && !std::is_enum_v<Value>) {
      fields(*this, value);
    } else if constexpr (reads) {
      require(bytes_.size() >= sizeof value);
      std::memcpy(&value, bytes_.data(), sizeof value);
      bytes_.remove_prefix(sizeof value);
    } else {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
  }

  void pass(bool& flag) {
    std::uint8_t byte = flag;
    pass(byte);
    require(byte <= 1);
    flag = byte == 1;
  }

  /// Every item that is counted takes at least a byte.
  std::size_t pass_count(std::size_t count) {
    auto stored = static_cast<std::uint32_t>(count);
    pass(stored);
    require(!reads || stored <= bytes_.size());
    return stored;
  }

  template <class Item>
  void pass(std::vector<Item>& items) {
    const std::size_t count = pass_count(items.size());
    for (std::size_t i = 0; i < count; ++i) pass(reads ? items.emplace_back() : items[i]);
  }

  template <class Item>
  void pass(std::optional<Item>& item) {
    bool present = item.has_value();
    pass(present);
    if (present) pass(reads ? item.emplace() : item.value());
  }

  /// The sizes that are not fixed, and then the entries by columns.
  template <int fixed_rows, int fixed_columns, int options>
  void pass(Eigen::Matrix<double, fixed_rows, fixed_columns, options>& matrix) {
    const std::size_t rows = fixed_rows > 0 ? fixed_rows : pass_count(matrix.rows());
    const std::size_t columns = fixed_columns > 0 ? fixed_columns : pass_count(matrix.cols());
    require(!reads || rows * columns <= bytes_.size() / sizeof(double));
    matrix.resize(rows, columns);
    for (Eigen::Index i = 0; i < matrix.size(); ++i) pass(matrix.data()[i]);
  }

  Bytes bytes_;
};

}  // namespace strutwork
