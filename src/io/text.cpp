#include "io/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace strutwork {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string in_quotes(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  const auto continues_letter = [](char c) { return (c & 0xC0) == 0x80; };
  while (length > 0 && length < text.size() && continues_letter(text[length])) --length;
  std::string shown(text.substr(0, length));
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7F; };
  std::replace_if(shown.begin(), shown.end(), is_control, '?');
  return fmt::format("\"{}{}\"", shown, length < text.size() ? "..." : "");
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t best =
          std::min({costs[j] + 1, costs[j + 1] + 1, diagonal + (letter == b[j] ? 0 : 1)});
      diagonal = std::exchange(costs[j + 1], best);
    }
  }
  return costs.back();
}

Error error_at(std::string_view source, std::size_t line, std::string_view message) {
  return Error(line > 0 ? fmt::format("{}:{}: {}", source, line, message)
                        : fmt::format("{}: {}", source, message));
}

}  // namespace strutwork
