#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <strutwork/core/error.hpp>
#include <strutwork/core/euler.hpp>
#include <strutwork/io/units.hpp>
#include <variant>
#include <vector>

#include "io/robot/toml.hpp"

namespace strutwork {

/// What the sections of one robot file share.
struct FileContext {
  bool reading = true;
  std::filesystem::path source;
  Units units;
  EulerOrder euler;
  bool planar = false;  ///< An inertia may be one number.
};

/// A table of a robot file, bound to variables in both directions: one function that names each
/// key fills a spec when the file is read, and fills the file when it is written. A key that the
/// function never names is an error. Variables are in SI; `dimension` says how the file scales
/// them.
class Section {
 public:
  using Describe = std::function<void(Section&)>;
  using Names = std::vector<std::string_view>;

  Section(TomlValue& table, FileContext& file) : table_(table), file_(file) {}

  FileContext& file() const { return file_; }
  bool reading() const { return file_.reading; }
  /// Whether the file being read has this key, with a value of this kind.
  bool holds(std::string_view key, TomlValue::Kind kind) const;

  /// T is one of the types that transfer() takes.
  template <class T>
  void required(std::string_view key, T& value, Dimension dimension = Dimension::none) {
    if (TomlValue* entry = slot(key, true)) transfer(*entry, value, dimension);
  }

  /// An absent key reads as `fallback`, and a value equal to that is not written.
  template <class T>
  void optional(std::string_view key, T& value, Dimension dimension = Dimension::none,
                std::type_identity_t<T> fallback = blank<T>()) {
    TomlValue* entry = slot(key, false);
    if (!entry) {
      value = std::move(fallback);
      return;
    }
    transfer(*entry, value, dimension);
    if (reading()) return;
    TomlValue usual;
    transfer(usual, fallback, dimension);
    if (toml_inline(usual) == toml_inline(*entry)) table_.items.pop_back();
  }

  template <class T>
  void optional(std::string_view key, std::optional<T>& value,
                Dimension dimension = Dimension::none) {
    if (!reading() && !value) return;
    if (TomlValue* entry = slot(key, false)) {
      transfer(*entry, reading() ? value.emplace(blank<T>()) : *value, dimension);
    }
  }

  /// An optional [min, max], or one number for ± that.
  void limits(std::string_view key, Range& range, Dimension dimension = Dimension::none);

  /// An enumerator or an index, by its name in `names`. Unless required, it keeps its value if
  /// absent.
  template <class Enum>
  void choice(std::string_view key, Enum& value, const Names& names, bool is_required = true) {
    value = static_cast<Enum>(choose(key, static_cast<std::size_t>(value), names, is_required));
  }

  /// The alternative that a variant holds.
  template <class... Types>
  void choice(std::string_view key, std::variant<Types...>& value, const Names& names) {
    const std::size_t chosen = choose(key, value.index(), names, true);
    std::size_t index = 0;
    if (reading()) ((index++ == chosen ? void(value = Types{}) : void()), ...);
  }

  /// A table inside this one. An absent one is described as if it were empty.
  void table(std::string_view key, const Describe& describe, bool is_required = false);

  /// An array of tables, with describe(Section&, T&) for each.
  template <class T, class DescribeItem>
  void tables(std::string_view key, std::vector<T>& items, const DescribeItem& describe) {
    if (TomlValue* list = table_list(key, items.size())) {
      items.resize(list->items.size());
      for (std::size_t i = 0; i < items.size(); ++i) {
        enter(list->items[i], [&](Section& section) { describe(section, items[i]); });
      }
    }
  }

  /// Checks this section's keys and returns make(). An Error from that is given the file's name,
  /// and a PartError the line of its table in the array `parts`.
  template <class Make>
  auto build(std::string_view parts, const Make& make) {
    check_keys();
    try {
      return make();
    } catch (const Error& error) {
      fail_to_build(parts, error);
    }
  }

  /// Throws Error at the key's line, or at this table's if the key is absent.
  [[noreturn]] void fail(std::string_view key, const std::string& message) const;

  /// A Body's own keys, for a table that is one.
  static void describe_body(Section& section, Body& body);

 private:
  template <class T>
  static T blank() {
    if constexpr (requires { T::Zero(); }) {
      return T::Zero();
    } else {
      return T{};
    }
  }

  void transfer(TomlValue& entry, bool& value, Dimension dimension);
  void transfer(TomlValue& entry, int& value, Dimension dimension);
  void transfer(TomlValue& entry, double& value, Dimension dimension);
  void transfer(TomlValue& entry, std::string& value, Dimension dimension);
  void transfer(TomlValue& entry, Vector3& value, Dimension dimension);
  void transfer(TomlValue& entry, Matrix3& inertia, Dimension dimension);
  void transfer(TomlValue& entry, Range& value, Dimension dimension);
  void transfer(TomlValue& entry, Pose& value, Dimension dimension);
  void transfer(TomlValue& entry, Body& value, Dimension dimension);

  template <class T>
  void transfer(TomlValue& entry, std::vector<T>& values, Dimension dimension) {
    expect(entry, TomlValue::Kind::array, "a list");
    if (reading()) values.assign(entry.items.size(), blank<T>());
    entry.items.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) transfer(entry.items[i], values[i], dimension);
  }

  /// The key's entry: a new one when writing, and null if a file being read lacks it.
  TomlValue* slot(std::string_view key, bool is_required);
  TomlValue* find(std::string_view key) const;
  TomlValue* table_list(std::string_view key, std::size_t count);
  std::size_t choose(std::string_view key, std::size_t index, const Names& names, bool is_required);
  void enter(TomlValue& entry, const Describe& describe);
  /// Checks an entry's kind, and its length if `count` is not 0; or sets them when writing.
  void expect(TomlValue& entry, TomlValue::Kind kind, std::string_view what, std::size_t count = 0);
  void transfer_number(TomlValue& entry, double& value, Dimension dimension);
  void check_keys() const;
  [[noreturn]] void fail_at(const TomlValue& entry, const std::string& message) const;
  [[noreturn]] void fail_value(const TomlValue& entry, std::string_view what) const;
  [[noreturn]] void fail_to_build(std::string_view parts, const Error& error) const;

  TomlValue& table_;
  FileContext& file_;
  std::vector<std::string> known_;
  std::string missing_;  ///< Reported after unknown keys, one of which may be its misspelling.
};

}  // namespace strutwork
