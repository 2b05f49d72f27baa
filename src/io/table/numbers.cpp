#include "io/table/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <strutwork/core/limits.hpp>

#include "io/text.hpp"

namespace strutwork {
namespace {

constexpr std::string_view digit_letters = "0123456789";

double plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool whole = error == std::errc() && end == text.data() + text.size();
  return whole && std::isfinite(value) ? value : not_a_number;
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 8> words{"",    "nan",  "-nan", "na",
                                                  "n/a", "#n/a", "null", "none"};
  return std::find(words.begin(), words.end(), lower_case(cell)) != words.end();
}

/// With an ASCII sign, and a plain space for each space or apostrophe between digits.
std::string ascii_number(std::string_view cell) {
  constexpr std::array<std::array<std::string_view, 2>, 5> swaps{
      {{"\u2212", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"\u2019", " "}, {"'", " "}}};
  std::string text(cell.substr(cell.starts_with('+') && !cell.starts_with("+-") ? 1 : 0));
  for (const auto& [from, to] : swaps) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos;) {
      text.replace(at, from.size(), to);
    }
  }
  return text;
}

/// The mark between the groups of an integer such as 12,345,678, or 0 if it is no such thing.
char group_mark(std::string_view integer) {
  const std::size_t lead = integer.find_first_not_of(digit_letters);
  if (lead < 1 || lead > 3 || integer[0] == '0' || (integer.size() - lead) % 4 != 0) return 0;
  const char mark = integer[lead];
  for (std::size_t i = lead; i < integer.size(); ++i) {
    const bool is_digit = digit_letters.find(integer[i]) != std::string_view::npos;
    if ((i - lead) % 4 == 0 ? integer[i] != mark : !is_digit) return 0;
  }
  return mark == '.' || mark == ',' || mark == ' ' ? mark : '\0';
}

}  // namespace

CellNumber read_cell(std::string_view cell, NumberStyle style) {
  using Reading = CellNumber::Kind;
  const auto no_number = [](Reading kind) { return CellNumber{kind, not_a_number, {0, false}}; };
  if (cell.size() > 1000) return no_number(Reading::unreadable);
  if (is_missing(cell)) return no_number(Reading::missing);

  std::string text = ascii_number(cell);
  const std::size_t start = text.starts_with('-') ? 1 : 0;
  std::size_t point = text.find_last_of(".,");
  const char mark = point == std::string::npos ? '\0' : text[point];
  NumberStyle shows{0, false};
  if (mark != 0 && text.find(mark) != point) {
    point = std::string::npos;
  } else if (mark != 0 && group_mark(std::string_view(text).substr(start)) != mark) {
    shows.decimal = mark;
  } else if (mark != 0 && mark != style.decimal) {
    if (!style.grouped) return no_number(Reading::ambiguous);
    point = std::string::npos;
  }

  const char group = group_mark(std::string_view(text).substr(0, point).substr(start));
  if (point != std::string::npos) text[point] = '.';
  if (group != 0) {
    const auto end = point == std::string::npos ? text.end() : text.begin() + point;
    text.erase(std::remove(text.begin(), end, group), end);
    if (group != ' ') shows = {group == '.' ? ',' : '.', true};
  }
  const double value = plain_number(text);
  return std::isnan(value) ? no_number(Reading::unreadable)
                           : CellNumber{Reading::number, value, shows};
}

double read_number(std::string_view cell, NumberStyle style) {
  std::array<char, 32> copy;
  double value = not_a_number;
  if (style.decimal == '.') {
    value = plain_number(cell);
  } else if (style.decimal == ',' && cell.size() <= copy.size() &&
             cell.find('.') == std::string_view::npos) {
    std::replace_copy(cell.begin(), cell.end(), copy.begin(), ',', '.');
    value = plain_number({copy.data(), cell.size()});
  }
  return std::isnan(value) ? read_cell(cell, style).value : value;
}

}  // namespace strutwork
