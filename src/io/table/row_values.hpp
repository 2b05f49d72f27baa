// Moves a quantity between TableRows and the SI values of its columns.
#pragma once

#include <strutwork/io/table.hpp>

namespace strutwork {

/// Room for the columns of any quantity.
using RowValues = std::array<double, max_joints>;

/// Makes room for rows.count rows.
void resize_quantity(TableRows& rows, Quantity quantity, const TableLayout& layout);

void store_values(TableRows& rows, std::size_t row, Quantity quantity, const TableLayout& layout,
                  std::span<const double> values);
void load_values(const TableRows& rows, std::size_t row, Quantity quantity,
                 const TableLayout& layout, std::span<double> values);

}  // namespace strutwork
