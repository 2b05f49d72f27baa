#include "io/table/row_values.hpp"

namespace strutwork {
namespace {

bool is_rate_of_pose(Quantity quantity) {
  return quantity == Quantity::velocity || quantity == Quantity::acceleration;
}

auto& pose_rates_in(auto& rows, Quantity quantity) {
  return quantity == Quantity::velocity ? rows.velocity : rows.acceleration;
}

auto& numbers_in(auto& rows, Quantity quantity) {
  if (quantity == Quantity::q) return rows.q;
  if (quantity == Quantity::qd) return rows.qd;
  if (quantity == Quantity::qdd) return rows.qdd;
  return quantity == Quantity::tau ? rows.tau : rows.t;
}

}  // namespace

void resize_quantity(TableRows& rows, Quantity quantity, const TableLayout& layout) {
  if (quantity == Quantity::pose) return rows.poses.resize(rows.count);
  if (is_rate_of_pose(quantity)) {
    return pose_rates_in(rows, quantity).resize(rows.count, Vector6::Zero());
  }
  const std::size_t width = quantity == Quantity::time ? 1 : layout.joints.size();
  numbers_in(rows, quantity).resize(rows.count * width);
}

void store_values(TableRows& rows, std::size_t row, Quantity quantity, const TableLayout& layout,
                  std::span<const double> values) {
  if (quantity == Quantity::pose) {
    rows.poses[row] = layout.pose(values);
  } else if (is_rate_of_pose(quantity)) {
    Vector6& rate = pose_rates_in(rows, quantity)[row];
    for (std::size_t i = 0; i < values.size(); ++i) rate[layout.freedoms[i]] = values[i];
  } else {
    std::ranges::copy(values, numbers_in(rows, quantity).data() + row * values.size());
  }
}

void load_values(const TableRows& rows, std::size_t row, Quantity quantity,
                 const TableLayout& layout, std::span<double> values) {
  if (quantity == Quantity::pose) {
    layout.pose_values(rows.poses[row], values);
  } else if (is_rate_of_pose(quantity)) {
    const Vector6& rate = pose_rates_in(rows, quantity)[row];
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = rate[layout.freedoms[i]];
  } else {
    std::copy_n(numbers_in(rows, quantity).data() + row * values.size(), values.size(),
                values.begin());
  }
}

}  // namespace strutwork
