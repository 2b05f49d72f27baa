// Small things that the readers do with text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <strutwork/core/error.hpp>

namespace strutwork {

/// Without spaces and tabs at its ends.
inline std::string_view trimmed(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Changes only A to Z, whatever the locale.
std::string lower_case(std::string_view text);

/// A user's text for a message: in quotes, cut short, and with no control characters.
std::string in_quotes(std::string_view text);

/// Such as "1 loop" or "2 loops".
inline std::string counted(std::ptrdiff_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

/// How many letters must be added, dropped or changed to turn one word into the other.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// "source:line: message", or with no line if that is 0.
Error error_at(std::string_view source, std::size_t line, std::string_view message);

}  // namespace strutwork
