#include "io/table/heading.hpp"

#include <algorithm>

#include "core/scalar.hpp"
#include "io/text.hpp"

namespace strutwork {
namespace {

struct UnitSpelling {
  std::string_view words;  ///< In lower case, with a space on each side of each.
  Dimension dimension;
  double scale;
};

// \xB5, \xB0, \xB2 and \xB7 are µ, °, ² and · as Excel on Windows saves them.
constexpr UnitSpelling unit_spellings[] = {
    {" 1 ", Dimension::none, 1},
    {" m metre metres meter meters ", Dimension::length, 1},
    {" cm ", Dimension::length, 1e-2},
    {" mm ", Dimension::length, 1e-3},
    {" um µm μm \xB5m micron microns ", Dimension::length, 1e-6},
    {" nm ", Dimension::length, 1e-9},
    {" in inch inches ", Dimension::length, 0.0254},
    {" ft ", Dimension::length, 0.3048},
    {" rad radian radians ", Dimension::angle, 1},
    {" mrad ", Dimension::angle, 1e-3},
    {" urad µrad μrad \xB5rad ", Dimension::angle, 1e-6},
    {" deg degree degrees ° \xB0 ", Dimension::angle, pi / 180},
    {" arcmin ", Dimension::angle, pi / 180 / 60},
    {" arcsec ", Dimension::angle, pi / 180 / 3600},
    {" rev ", Dimension::angle, 2 * pi},
    {" s sec second seconds ", Dimension::time, 1},
    {" ms ", Dimension::time, 1e-3},
    {" us µs μs \xB5s ", Dimension::time, 1e-6},
    {" ns ", Dimension::time, 1e-9},
    {" min ", Dimension::time, 60},
    {" n ", Dimension::force, 1},
    {" kn ", Dimension::force, 1e3},
    {" lbf ", Dimension::force, 4.4482216152605},
    {" nm n·m n\xB7m n*m n.m n-m ", Dimension::torque, 1},
    {" knm kn·m kn*m ", Dimension::torque, 1e3},
    {" nmm n·mm n*mm ", Dimension::torque, 1e-3},
};

std::optional<double> base_scale(std::string_view unit, Dimension dimension) {
  const std::string word = ' ' + std::string(unit) + ' ';
  for (const UnitSpelling& spelling : unit_spellings) {
    if (spelling.dimension == dimension && spelling.words.find(word) != std::string_view::npos) {
      return spelling.scale;
    }
  }
  return {};
}

std::optional<double> unit_scale(std::string_view written, Dimension dimension, int rate) {
  std::string unit = lower_case(written);
  std::erase(unit, ' ');
  if (rate == 0) return base_scale(unit, dimension);
  if (unit == "rpm") unit = "rev/min";
  const std::size_t slash = unit.find('/');
  if (slash == std::string::npos) return {};
  std::string_view per = std::string_view(unit).substr(slash + 1);
  if (rate == 2) {
    constexpr std::array<std::string_view, 6> squares{"^2", "**2", "2", "²", "\xB2", "/s"};
    const auto found = std::ranges::find_if(squares, [&](auto end) { return per.ends_with(end); });
    if (found == squares.end() || (*found == "/s" && per != "s/s")) return {};
    per.remove_suffix(found->size());
  }
  const auto amount = base_scale(unit.substr(0, slash), dimension);
  const auto time = base_scale(per, Dimension::time);
  if (!amount || !time) return {};
  return *amount / std::pow(*time, rate);
}

std::string name_key(std::string_view name) {
  if (name.starts_with('\'')) name.remove_prefix(1);  // It keeps a name from being a formula.
  std::string key = lower_case(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '\n'; });
  return key;
}

/// Whether it starts with a unit, as "mm" and "deg/s" do.
bool starts_with_unit(std::string_view text) {
  const std::string_view amount = text.substr(0, text.find('/'));
  for (const Dimension dimension : {Dimension::length, Dimension::angle, Dimension::time,
                                    Dimension::force, Dimension::torque}) {
    if (unit_scale(amount, dimension, 0)) return lower_case(text) != "n/a";
  }
  return lower_case(text) == "rpm";
}

/// Where the unit of a heading such as "x_mm" or "vx mm/s" is set off, or its length if nowhere.
std::size_t suffix_mark(std::string_view name, std::string& suffix) {
  constexpr std::size_t longest = 12;
  const std::size_t from = std::max(name.size(), longest + 1) - longest;
  for (std::size_t at = from; (at = name.find_first_of("_ /,", at)) != name.npos; ++at) {
    suffix = lower_case(trimmed(name.substr(at + 1)));
    std::ranges::replace(suffix, '_', '/');
    const bool is_word = suffix == "min" || suffix == "in" || suffix == "rev";
    if (!is_word && starts_with_unit(suffix)) return at;
  }
  suffix.clear();
  return name.size();
}

bool is_key_of(const std::string& key, const Column& column) {
  return !key.empty() && (key == name_key(column.name) || key == name_key(column.alias));
}

}  // namespace

Heading::Heading(std::string_view written) : text(written) {
  constexpr std::array<std::array<std::string_view, 2>, 3> brackets{
      {{"[", "]"}, {"(", ")"}, {"（", "）"}}};
  for (const auto& [left, right] : brackets) {
    const std::size_t at = written.rfind(left);
    if (at == std::string_view::npos || !written.ends_with(right)) continue;
    written.remove_suffix(right.size());
    unit = trimmed(written.substr(at + left.size()));
    written = written.substr(0, at);
    break;
  }
  key = name_key(written);
  stem = unit.empty() ? name_key(written.substr(0, suffix_mark(written, suffix))) : key;
  if (stem == "time") stem = "t";
}

bool Heading::names_exactly(const Column& column) const { return is_key_of(key, column); }

bool Heading::names(const Column& column) const {
  return names_exactly(column) ||
         (is_key_of(stem, column) &&
          (suffix.empty() || unit_scale(suffix, column.dimension, column.rate)));
}

std::optional<double> Heading::scale(const Column& column, const Units& units) const {
  if (!suffix.empty() && !names_exactly(column))
    return unit_scale(suffix, column.dimension, column.rate);
  if (unit.empty() || unit == "-") return units.scale(column.dimension);
  return unit_scale(unit, column.dimension, column.rate);
}

bool is_unit(std::string_view cell) {
  const Heading bracketed(cell);
  return cell == "-" || (bracketed.key.empty() && !bracketed.unit.empty()) ||
         starts_with_unit(cell);
}

std::string column_names(const Columns& columns) {
  std::string names;
  for (const Column& column : columns) names += (names.empty() ? "" : ", ") + column.name;
  return names;
}

}  // namespace strutwork
