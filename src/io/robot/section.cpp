// A Section's keys and messages. Its values are in section_values.cpp.
#include "io/robot/section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <strutwork/mechanism/tree.hpp>

#include "io/text.hpp"

namespace strutwork {
namespace {

std::size_t key_distance(std::string_view written, std::string_view known) {
  return edit_distance(lower_case(written.substr(0, 64)), known);
}

std::string unknown_key(const TomlValue& entry, std::string_view nearest) {
  return fmt::format("unknown key {}; the nearest known key is \"{}\"", in_quotes(entry.key),
                     nearest);
}

}  // namespace

TomlValue* Section::find(std::string_view key) const {
  for (TomlValue& item : table_.items) {
    if (item.key == key) return &item;
  }
  return nullptr;
}

bool Section::holds(std::string_view key, TomlValue::Kind kind) const {
  const TomlValue* entry = reading() ? find(key) : nullptr;
  return entry && entry->kind == kind;
}

TomlValue* Section::slot(std::string_view key, bool is_required) {
  if (!reading()) return &table_.items.emplace_back(TomlValue{.key = std::string(key)});
  known_.emplace_back(key);
  TomlValue* entry = find(key);
  if (!entry && is_required && missing_.empty()) missing_ = key;
  return entry;
}

std::size_t Section::choose(std::string_view key, std::size_t index, const Names& names,
                            bool is_required) {
  const std::string allowed = fmt::format("one of \"{}\"", fmt::join(names, "\", \""));
  TomlValue* entry = slot(key, false);
  if (!entry && !is_required) return index;
  if (!entry) {
    // Which other keys are known may depend on this one, so the error cannot wait.
    for (const TomlValue& item : table_.items) {
      if (key_distance(item.key, key) <= 1 || std::ranges::is_permutation(item.key, key)) {
        fail_at(item, unknown_key(item, key));
      }
    }
    fail(key, fmt::format("the key \"{}\" is missing; it is {}", key, allowed));
  }
  expect(*entry, TomlValue::Kind::text, allowed);
  if (!reading()) entry->text = names[index];
  const auto found = std::find(names.begin(), names.end(), lower_case(entry->text));
  if (found == names.end()) fail_value(*entry, allowed);
  return found - names.begin();
}

void Section::table(std::string_view key, const Describe& describe, bool is_required) {
  if (TomlValue* entry = slot(key, is_required)) {
    enter(*entry, describe);
    if (!reading() && entry->items.empty()) table_.items.pop_back();
  } else if (!is_required) {
    TomlValue empty{.key = std::string(key), .line = table_.line};
    enter(empty, describe);
  }
}

TomlValue* Section::table_list(std::string_view key, std::size_t count) {
  if (!reading() && count == 0) return nullptr;
  TomlValue* list = slot(key, false);
  if (!list) return nullptr;
  if (reading() && list->kind == TomlValue::Kind::table) {
    fail_at(*list, fmt::format("\"{}\" is a list of tables: head each with double brackets", key));
  }
  expect(*list, TomlValue::Kind::array, "a list of tables");
  if (!reading()) list->items.resize(count);
  if (std::ssize(list->items) > max_links) {
    fail_at(list->items[max_links],
            fmt::format("a file may have at most {} of \"{}\"", max_links, key));
  }
  return list;
}

void Section::enter(TomlValue& entry, const Describe& describe) {
  expect(entry, TomlValue::Kind::table, "a table of keys");
  Section inner(entry, file_);
  describe(inner);
  inner.check_keys();
}

void Section::expect(TomlValue& entry, TomlValue::Kind kind, std::string_view what,
                     std::size_t count) {
  if (!reading()) {
    entry.kind = kind;
    entry.items.resize(count);
  } else if (entry.kind != kind || (count > 0 && entry.items.size() != count)) {
    fail_value(entry, what);
  }
}

void Section::check_keys() const {
  if (!reading()) return;
  for (const TomlValue& item : table_.items) {
    if (std::find(known_.begin(), known_.end(), item.key) != known_.end()) continue;
    // Of equally near keys, one that is not there already is the likelier.
    const auto remoteness = [&](const std::string& key) {
      return 2 * key_distance(item.key, key) + (find(key) ? 1 : 0);
    };
    fail_at(item, unknown_key(item, std::ranges::min(known_, {}, remoteness)));
  }
  if (!missing_.empty()) {
    fail_at(table_, fmt::format("the key \"{}\" is missing{}", missing_,
                                table_.key.empty() ? "" : " from this " + table_.key));
  }
}

void Section::fail(std::string_view key, const std::string& message) const {
  const TomlValue* entry = find(key);
  fail_at(entry ? *entry : table_, message);
}

void Section::fail_at(const TomlValue& entry, const std::string& message) const {
  throw error_at(file_.source.string(), entry.line, message);
}

void Section::fail_value(const TomlValue& entry, std::string_view what) const {
  const std::string shown = entry.kind == TomlValue::Kind::text
                                ? "the text " + in_quotes(entry.text)
                                : in_quotes(toml_inline(entry));
  fail_at(entry, fmt::format("\"{}\" must be {}, not {}", entry.key, what, shown));
}

void Section::fail_to_build(std::string_view parts, const Error& error) const {
  const auto* in_part = dynamic_cast<const PartError*>(&error);
  const TomlValue* list = find(parts);
  if (in_part && list && static_cast<std::size_t>(in_part->part()) < list->items.size()) {
    fail_at(list->items[in_part->part()], error.what());
  }
  fail_at(table_, error.what());
}

}  // namespace strutwork
