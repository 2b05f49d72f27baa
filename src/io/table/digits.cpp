#include "io/table/digits.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace strutwork {

void Digits::add(std::string_view cell) {
  int significant = 0, decimals = 0, exponent = 0;
  bool any = false, after_mark = false;
  for (const char& c : cell) {
    if (c >= '0' && c <= '9') {
      any = true;
      significant += significant > 0 || c != '0' ? 1 : 0;
      decimals += after_mark ? 1 : 0;
    } else if (c == '.' || c == ',') {
      after_mark = true;
      decimals = 0;
    } else if (c == 'e' || c == 'E') {
      const char *end = cell.data() + cell.size(), *start = &c + 1;
      if (start < end && *start == '+') ++start;
      std::from_chars(start, end, exponent);
      break;
    } else if (c >= 'A' && c <= 'z') {
      return;
    }
  }
  if (!any || exponent < -400 || exponent > 400) return;
  const int last = exponent - decimals;
  add({significant, significant > 0 ? last + significant - 1 : highest, last});
}

void Digits::add(const Digits& other) {
  most = std::max(most, other.most);
  highest = std::max(highest, other.highest);
  lowest = std::min(lowest, other.lowest);
}

double Digits::step(const Digits& all) const {
  if (all.most < 3 || all.are_full()) return 0;
  return std::pow(10.0, std::max(all.lowest, highest - all.most + 1));
}

}  // namespace strutwork
