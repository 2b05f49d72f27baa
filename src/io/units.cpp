#include <strutwork/io/units.hpp>

#include "core/scalar.hpp"

namespace strutwork {

double Units::scale(Dimension dimension) const noexcept {
  constexpr std::array metres{1.0, 1e-3, 1e-6, 0.0254};
  if (dimension == Dimension::length) return metres[static_cast<int>(length)];
  return dimension == Dimension::angle && angle == AngleUnit::deg ? pi / 180 : 1;
}

std::string_view Units::name(Dimension dimension) const noexcept {
  const std::array<std::string_view, 6> names{"",
                                              length_unit_names[static_cast<int>(length)],
                                              angle_unit_names[static_cast<int>(angle)],
                                              "s",
                                              "N",
                                              "N·m"};
  return names[static_cast<int>(dimension)];
}

}  // namespace strutwork
