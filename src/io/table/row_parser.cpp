#include "io/table/row_parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "io/table/row_values.hpp"
#include "io/text.hpp"

namespace strutwork {
namespace {

TableLayout in_form(TableLayout layout, bool quaternion) {
  layout.quaternion = quaternion;
  return layout;
}

std::size_t count_present(const Header& header, const Columns& columns) {
  return std::ranges::count_if(columns, [&](const Column& column) { return header.has(column); });
}

Status written_status(std::string_view word) {
  for (auto index = static_cast<int>(Status::bad_input); index > 0; --index) {
    if (word == to_string(static_cast<Status>(index))) return static_cast<Status>(index);
  }
  return Status::ok;
}

/// A coarser step, in metres or radians, is that of round numbers and not of rounded ones.
constexpr double coarsest_rounding = 2e-3;

}  // namespace

struct RowParser::Row {
  Cells cells;
  std::size_t line;
  std::string& fault;
  bool unreadable = false;
};

bool RowParser::has(Quantity quantity, const TableLayout& layout) const {
  return count_present(header_, in_form(layout, false).columns(quantity)) > 0 ||
         count_present(header_, in_form(layout, true).columns(quantity)) > 0;
}

bool RowParser::is_selected(std::size_t position) const {
  const auto among = [&](const std::vector<Source>& sources) {
    return std::ranges::any_of(sources, [&](const Source& s) { return s.position == position; });
  };
  return among(extra_) || (angles_ && among(angles_->sources)) ||
         std::ranges::any_of(selections_, among, &Selection::sources);
}

std::vector<RowParser::Source> RowParser::locate(const Columns& columns, const Units& units) const {
  std::vector<Source> sources;
  for (const Column& column : columns) {
    const std::size_t position = header_.position(column, columns);
    const Heading& heading = header_.headings[position];
    const std::optional<double> scale = heading.scale(column, units);
    if (!scale) {
      constexpr std::array<const char*, 3> per_time{"", "/s", "/s^2"};
      throw error_at(header_.source, header_.line,
                     fmt::format("{} is not a unit for {}; without one, it is read in [{}{}]",
                                 in_quotes(heading.unit), column.name, units.name(column.dimension),
                                 per_time[column.rate]));
    }
    sources.push_back({position, *scale, column.dimension});
  }
  return sources;
}

RowParser::Selection RowParser::selection(Quantity quantity, const TableLayout& layout) const {
  return {quantity, layout, locate(layout.columns(quantity), layout.units)};
}

void RowParser::select(Quantity quantity, const TableLayout& layout) {
  if (quantity == Quantity::pose) return select_pose(layout);
  selections_.push_back(selection(quantity, layout));
}

void RowParser::select_pose(TableLayout layout) {
  const Columns angles = in_form(layout, false).columns(Quantity::pose);
  const Columns quaternion = in_form(layout, true).columns(Quantity::pose);
  const std::size_t of_angles = count_present(header_, angles);
  const std::size_t of_quaternion = count_present(header_, quaternion);
  const bool has_angles = of_angles == angles.size();
  layout.quaternion =
      of_quaternion == quaternion.size() || (!has_angles && of_quaternion > of_angles);
  selections_.push_back(selection(Quantity::pose, layout));
  if (layout.quaternion && has_angles && angles.size() < quaternion.size()) {
    angles_ = selection(Quantity::pose, in_form(layout, false));
  }
}

void RowParser::select_extra(const Columns& columns, const Units& units) {
  std::ranges::copy(locate(columns, units), std::back_inserter(extra_));
}

void RowParser::select_statuses() {
  const Column status{"status"};
  if (header_.has(status)) status_position_ = header_.position(status, {status});
}

void RowParser::note_fault(Row& row, std::size_t position) const {
  const std::string name = in_quotes(header_.headings[position].text);
  const std::string cell = in_quotes(row.cells[position]);
  const CellNumber::Kind kind = read_cell(row.cells[position], header_.style).kind;
  if (kind == CellNumber::Kind::ambiguous) {
    throw error_at(header_.source, row.line,
                   fmt::format("the mark in {} under {} may be decimal or may count thousands; "
                               "give --decimal point or --decimal comma",
                               cell, name));
  }
  row.unreadable = kind == CellNumber::Kind::unreadable;
  row.fault = row.unreadable ? fmt::format("{} under {} is not a number", cell, name)
                             : fmt::format("there is no value under {}", name);
}

void RowParser::read_values(Row& row, const std::vector<Source>& sources, double* values) const {
  for (const Source& source : sources) {
    double number = not_a_number;
    if (!row.unreadable) {
      number = read_number(row.cells[source.position], header_.style);
      if (std::isnan(number)) note_fault(row, source.position);
    }
    *values++ = number * source.scale;
  }
}

void RowParser::check_pose(Row& row, const Pose& pose) const {
  if (row.fault.empty() && pose.position.hasNaN()) row.fault = "the quaternion's length is not 1";
  if (!angles_) return;
  RowValues values;
  read_values(row, angles_->sources, values.data());
  const Pose other = angles_->layout.pose({values.data(), angles_->sources.size()});
  const double gap = other.orientation.angularDistance(pose.orientation);
  if (gap > 3 * coarsest_rounding) {
    throw error_at(header_.source, row.line,
                   fmt::format("the angles and the quaternion differ by {:.2g} rad; remove the "
                               "columns of one",
                               gap));
  }
}

void RowParser::parse_row(Row row, InputRows& rows, std::size_t index) const {
  const bool was_unreadable = row.unreadable;
  RowValues values;
  for (const Selection& selected : selections_) {
    read_values(row, selected.sources, values.data());
    store_values(rows, index, selected.quantity, selected.layout,
                 {values.data(), selected.sources.size()});
    if (selected.quantity == Quantity::pose) check_pose(row, rows.poses[index]);
  }
  read_values(row, extra_, rows.extra.data() + index * extra_.size());
  if (row.unreadable && !was_unreadable) parse_row(row, rows, index);  // To NaN throughout.
}

std::vector<double> RowParser::steps_of(const std::vector<Source>& sources) {
  std::vector<double> steps;
  for (const Source& source : sources) {
    Digits all;
    for (const Source& other : sources) {
      if (other.dimension == source.dimension && other.scale == source.scale) all.add(other.digits);
    }
    const double step = source.digits.step(all) * source.scale;
    steps.push_back(step <= coarsest_rounding || source.dimension == Dimension::time ? step : 0);
  }
  return steps;
}

Rounding RowParser::rounding_with(const Records& records) {
  Rounding rounding;
  for (auto& [quantity, layout, sources] : selections_) {
    if (quantity != Quantity::time && quantity != Quantity::pose && quantity != Quantity::q)
      continue;
    for (std::size_t row = 0; row < records.size(); ++row) {
      const Cells cells = records[row];
      if (cells.size() < header_.headings.size()) continue;
      for (Source& source : sources) {
        if (!source.digits.are_full()) source.digits.add(cells[source.position]);
      }
    }
    const std::vector<double> steps = steps_of(sources);
    if (quantity == Quantity::time) rounding.t = steps[0];
    if (quantity == Quantity::q) rounding.q = JointVector::Map(steps.data(), std::ssize(steps));
    for (std::size_t i = 0; quantity == Quantity::pose && i < steps.size(); ++i) {
      if (sources[i].dimension == Dimension::length) {
        rounding.position[layout.freedoms[i]] = steps[i];
      } else {
        rounding.angle = std::max(rounding.angle, (layout.quaternion ? 2 : 1) * steps[i]);
      }
    }
  }
  return rounding;
}

void RowParser::parse(const Records& records, InputRows& rows, std::size_t at,
                      const Execution& execution) const {
  rows.count = at + records.size();
  for (const Selection& selected : selections_) {
    resize_quantity(rows, selected.quantity, selected.layout);
  }
  rows.extra.resize(rows.count * extra_.size());
  rows.lines.resize(rows.count);
  rows.faults.resize(rows.count);
  if (status_position_) rows.statuses.resize(rows.count);

  const std::size_t width = header_.headings.size();
  for_each_chunk(
      records.size(), default_chunk, execution, [&](std::size_t first, std::size_t count) {
        for (std::size_t i = first; i < first + count; ++i) {
          Row row{records[i], records.places[i].line, rows.faults[at + i]};
          rows.lines[at + i] = row.line;
          row.fault.clear();
          row.unreadable = row.cells.size() < width ||
                           !std::ranges::all_of(row.cells.subspan(width), &std::string_view::empty);
          if (row.unreadable) {
            row.fault = fmt::format("the row has {} cells, not {}", row.cells.size(), width);
          }
          if (status_position_) {
            rows.statuses[at + i] =
                written_status(row.unreadable ? "" : trimmed(row.cells[*status_position_]));
          }
          parse_row(row, rows, at + i);
        }
      });
}

}  // namespace strutwork
