// TOML as a plain tree, which keeps toml++ in one source file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace strutwork {

struct TomlValue {
  enum class Kind { table, array, number, boolean, text, date };

  Kind kind = Kind::table;
  std::string key;  ///< Within its table.
  int line = 0;
  double number = 0;  ///< 0 or 1 for a boolean.
  std::string text;
  std::vector<TomlValue> items;  ///< Of a table or an array, in the file's order.
};

/// Throws Error, naming `source` and the line.
TomlValue parse_toml(std::string_view text, const std::string& source);

/// A whole file's text.
std::string toml_document(const TomlValue& root);
/// The value as it stands after a `=`.
std::string toml_inline(const TomlValue& value);

}  // namespace strutwork
