#include "io/robot/toml.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "io/text.hpp"

namespace strutwork {
namespace {

using Kind = TomlValue::Kind;

constexpr int max_toml_depth = 32;
constexpr std::size_t max_toml_bytes = 2 << 20;  // A tree takes up to 100 times its text.

/// toml++ bounds the nesting of brackets, but recurses once for each part of a dotted key.
void refuse_deep_keys(std::string_view text, const std::string& source) {
  int line = 1, parts = 0;
  char previous = 0;
  for (const char c : text) {
    if (c == '\n') ++line;
    if (c == '\n' || c == ',' || c == '#') parts = 0;
    if (c == '.' && previous != '.') ++parts;
    if (c == '=' || c == ']') {
      if (parts > max_toml_depth) {
        throw error_at(source, line, fmt::format("a key has over {} parts", max_toml_depth));
      }
    }
    previous = c;
  }
}

TomlValue plain_value(const toml::node& node, std::string_view key) {
  TomlValue value{.key = std::string(key), .line = static_cast<int>(node.source().begin.line)};
  if (const toml::table* table = node.as_table()) {
    for (const auto& [name, item] : *table) value.items.push_back(plain_value(item, name.str()));
    std::stable_sort(value.items.begin(), value.items.end(),
                     [](const TomlValue& a, const TomlValue& b) { return a.line < b.line; });
  } else if (const toml::array* array = node.as_array()) {
    value.kind = Kind::array;
    for (const toml::node& item : *array) value.items.push_back(plain_value(item, key));
  } else if (node.is_number()) {
    value.kind = Kind::number;
    value.number = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                     : node.as_floating_point()->get();
  } else if (node.is_boolean()) {
    value.kind = Kind::boolean;
    value.number = node.as_boolean()->get() ? 1 : 0;
  } else if (node.is_string()) {
    value.kind = Kind::text;
    value.text = node.as_string()->get();
  } else {
    value.kind = Kind::date;
  }
  return value;
}

std::string toml_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ' || c == 0x7F) {
      result += fmt::format("\\u{:04X}", static_cast<int>(c));
      continue;
    }
    if (c == '"' || c == '\\') result += '\\';
    result += c;
  }
  return result + '"';
}

bool is_table_list(const TomlValue& value) {
  return value.kind == Kind::array && !value.items.empty() && value.items[0].kind == Kind::table;
}

/// Whether it is written under a heading, not on one line.
bool has_heading(const TomlValue& value) {
  const auto is_nested = [](const TomlValue& item) {
    return item.kind == Kind::table || is_table_list(item);
  };
  return is_table_list(value) || (value.kind == Kind::table &&
                                  std::any_of(value.items.begin(), value.items.end(), is_nested));
}

void append_table(std::string& text, const TomlValue& table, const std::string& prefix) {
  for (const TomlValue& item : table.items) {
    if (!has_heading(item)) text += fmt::format("{} = {}\n", item.key, toml_inline(item));
  }
  for (const TomlValue& item : table.items) {
    const std::string path = prefix + item.key;
    if (is_table_list(item)) {
      for (const TomlValue& member : item.items) {
        text += fmt::format("\n[[{}]]\n", path);
        append_table(text, member, path + '.');
      }
    } else if (has_heading(item)) {
      text += fmt::format("\n[{}]\n", path);
      append_table(text, item, path + '.');
    }
  }
}

}  // namespace

TomlValue parse_toml(std::string_view text, const std::string& source) {
  if (text.size() > max_toml_bytes) {
    throw error_at(source, 0, fmt::format("it is over the limit of {} bytes", max_toml_bytes));
  }
  refuse_deep_keys(text, source);
  try {
    TomlValue root = plain_value(toml::parse(text), "");
    root.line = 0;
    return root;
  } catch (const toml::parse_error& error) {
    throw error_at(source, error.source().begin.line,
                   fmt::format("this is not valid TOML: {}", error.description()));
  }
}

std::string toml_document(const TomlValue& root) {
  std::string text;
  append_table(text, root, "");
  return text;
}

std::string toml_inline(const TomlValue& value) {
  if (value.kind == Kind::number) return fmt::format("{}", value.number + 0.0);
  if (value.kind == Kind::boolean) return value.number != 0 ? "true" : "false";
  if (value.kind == Kind::text) return toml_string(value.text);
  if (value.kind == Kind::date) return "a date";
  std::string items;
  for (const TomlValue& item : value.items) {
    if (!items.empty()) items += ", ";
    if (value.kind == Kind::table) items += item.key + " = ";
    items += toml_inline(item);
  }
  return value.kind == Kind::table ? "{ " + items + " }" : '[' + items + ']';
}

}  // namespace strutwork
