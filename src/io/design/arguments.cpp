// Boxes and oscillations as the command line gives them.
#include <utility>

#include "io/design/terms.hpp"
#include "io/table/heading.hpp"
#include "io/table/records.hpp"
#include "io/text.hpp"

namespace strutwork {
namespace {

/// One "name=number<separator>number" of an argument.
struct NamedNumbers {
  NamedNumbers(std::string_view item, char separator, const TableLayout& layout) {
    const Columns columns = coordinate_columns(layout, layout.euler);
    const std::size_t equals = item.find('=');
    const Heading name(item.substr(0, equals));
    const auto column = std::ranges::find_if(
        columns, [&](const Column& known) { return name.unit.empty() && name.names(known); });
    if (equals == std::string_view::npos || column == columns.end()) {
      throw Error(fmt::format("{} must start with one of {}, and =", in_quotes(item),
                              column_names(columns)));
    }
    coordinate = layout.freedoms[column - columns.begin()];
    scale = layout.units.scale(column->dimension);
    std::string list(item.substr(equals + 1));
    if (list.find(',') != std::string::npos) throw Error(in_quotes(item) + " must have no comma");
    std::ranges::replace(list, separator, ',');
    numbers = parse_numbers(list);
  }

  int coordinate;
  double scale;
  std::vector<double> numbers;
};

}  // namespace

EulerOrder coordinate_order(const TableLayout& layout) {
  const auto turns = std::ranges::count_if(layout.freedoms, [](int k) { return k >= 3; });
  return turns == 3 ? layout.euler : EulerOrder();
}

PoseBox parse_box(std::string_view text, const Pose& start, const TableLayout& layout) {
  PoseBox box = PoseBox::at(start, coordinate_order(layout));
  std::array<bool, 6> given{};
  for (const std::string& item : first_record(text, ',').cells) {
    const auto [k, scale, ends] = NamedNumbers(item, ':', layout);
    if (std::exchange(given[k], true)) throw Error(in_quotes(item) + " repeats a coordinate");
    if (ends.size() == 1 && ends[0] >= 0) {
      box.lower[k] -= ends[0] * scale;
      box.upper[k] += ends[0] * scale;
    } else if (ends.size() == 2 && ends[0] <= ends[1]) {
      box.lower[k] = ends[0] * scale;
      box.upper[k] = ends[1] * scale;
    } else {
      throw Error(in_quotes(item) + " needs LOWER:UPPER, or one positive number for ± that");
    }
  }
  return box;
}

Oscillation parse_oscillation(std::string_view text, const TableLayout& layout) {
  const auto [coordinate, scale, numbers] = NamedNumbers(text, '@', layout);
  if (numbers.size() < 2 || numbers.size() > 3 || !(numbers[1] > 0)) {
    throw Error(in_quotes(text) + " needs an amplitude and a frequency in hertz, as in z=20@1.5");
  }
  return {coordinate, numbers[0] * scale, numbers[1],
          numbers.size() == 3 ? numbers[2] * layout.units.scale(Dimension::angle) : 0};
}

}  // namespace strutwork
