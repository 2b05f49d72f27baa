#include "io/table/csv_text.hpp"

#include <csv.h>
#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

#include "io/table/numbers.hpp"

namespace strutwork {

char* CsvText::room(std::size_t length) {
  if (buffer_.size() <= size_ + length) buffer_.resize(2 * (size_ + length) + 1);
  return buffer_.data() + size_;
}

void CsvText::end_cell(char* end) {
  *end = ',';
  size_ = end + 1 - buffer_.data();
}

void CsvText::add_number(double value) {
  char* start = room(32);
  end_cell(std::isnan(value) ? start : fmt::format_to(start, FMT_COMPILE("{}"), value + 0.0));
}

void CsvText::add_word(std::string_view word) {
  end_cell(std::copy(word.begin(), word.end(), room(word.size())));
}

void CsvText::add_text(std::string_view text) {
  const char first = text.empty() ? ' ' : text[0];
  const bool is_signed = first == '+' || first == '-';
  if (first == '=' || first == '@' || first == '\n' ||
      (is_signed && text.size() > 1 && !is_number(text))) {
    return add_text('\'' + std::string(text));
  }
  const auto is_special = [](char c) {
    return c == ',' || c == '"' || c == '\n' || c == ';' || c == '\t';
  };
  if (first != '#' && std::ranges::none_of(text, is_special)) return add_word(text);
  const std::size_t most = 2 * text.size() + 2;
  char* start = room(most);
  end_cell(start + csv_write(start, most, text.data(), text.size()));
}

}  // namespace strutwork
