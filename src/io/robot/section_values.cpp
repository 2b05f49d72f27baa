// How each type of value stands in a robot file. Every function both reads and writes.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <strutwork/io/columns.hpp>

#include "io/robot/section.hpp"

namespace strutwork {
namespace {

using ValueKind = TomlValue::Kind;

double rounded(double value, int digits) {
  const std::string text = fmt::format("{:.{}g}", value, digits);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

/// The number that a file needs to give `value`: as short as it can be, and exact if any is.
double unscaled(double value, double scale) {
  const double quotient = value / scale;
  for (const double candidate :
       {rounded(quotient, 15), quotient, std::nextafter(quotient, infinity),
        std::nextafter(quotient, -infinity)}) {
    if (candidate * scale == value) return candidate;
  }
  return quotient;
}

/// Fills `values` from `pose`, as angles if those give the pose back exactly, else as a quaternion.
void choose_pose_form(const Pose& pose, TableLayout& layout, std::vector<double>& values) {
  values.resize(6);
  layout.pose_values(pose, values);
  const double scale = layout.units.scale(Dimension::angle);
  for (int i = 3; i < 6; ++i) {
    values[i] = std::abs(values[i]) < 1e-14 ? 0 : rounded(values[i] / scale, 13) * scale;
  }
  const Eigen::Vector4d found = layout.pose(values).orientation.coeffs();
  if (found == pose.orientation.coeffs() || -found == pose.orientation.coeffs()) return;
  layout.quaternion = true;
  values.resize(7);
  layout.pose_values(pose, values);
}

}  // namespace

void Section::transfer_number(TomlValue& entry, double& value, Dimension dimension) {
  expect(entry, ValueKind::number, "a number");
  const double scale = file_.units.scale(dimension);
  if (reading()) {
    value = entry.number * scale;
  } else {
    entry.number = unscaled(value, scale);
  }
}

void Section::transfer(TomlValue& entry, double& value, Dimension dimension) {
  transfer_number(entry, value, dimension);
  if (reading() && !std::isfinite(value)) fail_value(entry, "a finite number");
}

void Section::transfer(TomlValue& entry, int& value, Dimension /*dimension*/) {
  double number = value;
  transfer_number(entry, number, Dimension::none);
  if (!(std::abs(number) < 1e9) || number != std::trunc(number))
    fail_value(entry, "a whole number");
  value = static_cast<int>(number);
}

void Section::transfer(TomlValue& entry, bool& value, Dimension /*dimension*/) {
  expect(entry, ValueKind::boolean, "true or false");
  if (!reading()) entry.number = value ? 1 : 0;
  value = entry.number != 0;
}

void Section::transfer(TomlValue& entry, std::string& value, Dimension /*dimension*/) {
  expect(entry, ValueKind::text, "text in quotes");
  if (!reading()) entry.text = value;
  value = entry.text;
}

void Section::transfer(TomlValue& entry, Vector3& value, Dimension dimension) {
  expect(entry, ValueKind::array, "three numbers, [x, y, z]", 3);
  for (int i = 0; i < 3; ++i) transfer(entry.items[i], value[i], dimension);
}

void Section::transfer(TomlValue& entry, Range& value, Dimension dimension) {
  constexpr std::string_view form = "[min, max], with the lesser first";
  expect(entry, ValueKind::array, form, 2);
  transfer_number(entry.items[0], value.lower, dimension);
  transfer_number(entry.items[1], value.upper, dimension);
  if (reading() && !(value.lower <= value.upper)) fail_value(entry, form);
}

void Section::limits(std::string_view key, Range& range, Dimension dimension) {
  const bool symmetric = reading() ? holds(key, ValueKind::number) : range.lower == -range.upper;
  if (!symmetric) return optional(key, range, dimension);
  optional(key, range.upper, dimension, infinity);
  range.lower = -range.upper;
  if (range.upper < 0) fail(key, fmt::format("\"{}\" must be positive, or [min, max]", key));
}

void Section::transfer(TomlValue& entry, Matrix3& inertia, Dimension dimension) {
  if (reading() && entry.kind == ValueKind::number && file_.planar) {
    return transfer(entry, inertia(2, 2), dimension);
  }
  expect(entry, ValueKind::array,
         "a 3×3 matrix or its three diagonal entries (or, for a planar robot, one number)", 3);
  const bool diagonal = reading() ? entry.items[0].kind != ValueKind::array
                                  : inertia == Matrix3(inertia.diagonal().asDiagonal());
  for (int i = 0; i < 3; ++i) {
    if (diagonal) {
      transfer(entry.items[i], inertia(i, i), dimension);
    } else {
      Vector3 row = inertia.row(i);
      transfer(entry.items[i], row, dimension);
      inertia.row(i) = row;
    }
  }
}

void Section::transfer(TomlValue& entry, Pose& value, Dimension /*dimension*/) {
  TableLayout layout{.units = file_.units, .euler = file_.planar ? EulerOrder() : file_.euler};
  std::vector<double> values;
  if (reading()) {
    layout.quaternion = std::ranges::any_of(
        entry.items, [](const TomlValue& item) { return item.key.starts_with('q'); });
  } else {
    choose_pose_form(value, layout, values);
  }
  const Columns columns = layout.columns(Quantity::pose);
  values.resize(columns.size());
  enter(entry, [&](Section& pose) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      pose.optional(columns[i].name, values[i], columns[i].dimension);
    }
  });
  if (!reading()) return;
  value = layout.pose(values);
  if (value.position.hasNaN()) fail_value(entry, "a pose whose quaternion has length 1");
}

void Section::describe_body(Section& section, Body& body) {
  section.required("mass", body.mass);
  section.optional("com", body.com, Dimension::length);
  section.optional("inertia", body.inertia);
  if (const char* fault = section.reading() ? find_fault(body) : nullptr) {
    section.fail("mass", fmt::format("this {} is impossible: {}", section.table_.key, fault));
  }
}

void Section::transfer(TomlValue& entry, Body& value, Dimension /*dimension*/) {
  enter(entry, [&](Section& body) { describe_body(body, value); });
}

}  // namespace strutwork
