#include "io/table/row_writer.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "io/table/row_values.hpp"

namespace strutwork {
namespace {

/// The output has decimal points, so numbers with a decimal comma are written again.
void append_carried(CsvText& line, std::string_view cell, NumberStyle style) {
  if (style.decimal == ',' && cell.find(',') != std::string_view::npos && is_number(cell, style) &&
      std::ranges::count(cell, ',') == 1) {
    std::string number(cell);
    std::erase(number, '.');
    std::ranges::replace(number, ',', '.');
    return line.add_text(number);
  }
  line.add_text(cell);
}

}  // namespace

RowWriter::RowWriter(const RowParser& input, const TableLayout& layout, const TableJob& job,
                     bool is_motion)
    : input_(input.header()), layout_(layout), job_(job), joints_(layout.columns(Quantity::q)) {
  for (const Quantity quantity : job.results) {
    Group& group = groups_.emplace_back(Group{quantity});
    for (const Column& column : layout.columns(quantity)) {
      columns_.push_back(column);
      group.scales.push_back(layout.units.scale(column.dimension));
    }
    if (is_motion && quantity == Quantity::pose) pose_width_ = group.scales.size();
  }
  columns_.insert(columns_.end(), job.extra.begin(), job.extra.end());
  columns_.push_back({"status"});
  if (job.residuals) columns_.insert(columns_.end(), {{"residual"}, {"iterations"}});
  if (job.suspects) columns_.push_back({"suspect"});

  for (std::size_t i = 0; i < input_.headings.size(); ++i) {
    const Heading& heading = input_.headings[i];
    const bool replaced =
        std::ranges::any_of(columns_, [&](auto& c) { return heading.names_exactly(c); });
    const bool used_up = input.is_selected(i) && !heading.names(layout.columns(Quantity::time)[0]);
    if (!replaced && !used_up) carried_.push_back(i);
  }
}

std::string RowWriter::header() const {
  CsvText line;
  for (const std::size_t position : carried_) line.add_text(input_.headings[position].text);
  for (const Column& column : columns_) line.add_text(column.name);
  line.end_line();
  return std::string(line.text());
}

// Each row's angles depend on the last row's, so this is the one part that no threads share.
void RowWriter::follow_poses(const ResultRows& results) {
  pose_values_.resize(results.count * pose_width_);
  for (std::size_t row = 0; row < results.count; ++row) {
    if (!results.outcomes[row].solved()) continue;
    const std::span<double> values(&pose_values_[row * pose_width_], pose_width_);
    layout_.pose_values(results.poses[row], values, last_pose_);
    last_pose_.assign(values.begin(), values.end());
  }
}

void RowWriter::append_results(CsvText& line, const ResultRows& results, std::size_t row) const {
  const Outcome& outcome = results.outcomes[row];
  const bool shown =
      outcome.solved() || (job_.singular_results && outcome.status == Status::singular);
  RowValues values;
  for (const Group& group : groups_) {
    const std::size_t width = group.scales.size();
    if (!shown) {
      values.fill(not_a_number);
    } else if (group.quantity == Quantity::pose && pose_width_ > 0) {
      std::copy_n(&pose_values_[row * width], width, values.begin());
    } else {
      load_values(results, row, group.quantity, layout_, {values.data(), width});
    }
    for (std::size_t i = 0; i < width; ++i) line.add_number(values[i] / group.scales[i]);
  }
  const std::size_t width = job_.extra.size();
  for (std::size_t i = 0; i < width; ++i) {
    line.add_number(results.extra[row * width + i] / layout_.units.scale(job_.extra[i].dimension));
  }
}

void RowWriter::append_outcome(CsvText& line, const Outcome& outcome) const {
  line.add_word(to_string(outcome.status));
  if (job_.residuals) {
    const bool tried = outcome.status != Status::bad_input;
    const bool measured =
        tried && std::isfinite(outcome.residual) && (outcome.solved() || outcome.residual > 0);
    line.add_number(measured ? outcome.residual / layout_.units.scale(Dimension::length)
                             : not_a_number);
    line.add_word(tried ? std::to_string(outcome.iterations) : "");
  }
  if (job_.suspects) line.add_text(outcome.suspect >= 0 ? joints_[outcome.suspect].name : "");
}

void RowWriter::write(OutputFile& file, const Records& input, const ResultRows& results,
                      const Execution& execution) {
  if (pose_width_ > 0) follow_poses(results);
  chunks_.resize((results.count + default_chunk - 1) / default_chunk);
  for_each_chunk(
      results.count, default_chunk, execution, [&](std::size_t first, std::size_t count) {
        // Threads that wrote to neighbours in chunks_ would share a cache line.
        CsvText lines = std::move(chunks_[first / default_chunk]);
        lines.clear();
        for (std::size_t row = first; row < first + count; ++row) {
          const Cells cells = input[results.sources.empty() ? row : results.sources[row]];
          for (const std::size_t position : carried_) {
            append_carried(lines, position < cells.size() ? cells[position] : "", input_.style);
          }
          append_results(lines, results, row);
          append_outcome(lines, results.outcomes[row]);
          lines.end_line();
        }
        chunks_[first / default_chunk] = std::move(lines);
      });
  for (const CsvText& chunk : chunks_) file.write(chunk.text());
}

std::string to_csv(const TableRows& rows, const TableLayout& layout,
                   const std::vector<Quantity>& quantities) {
  CsvText lines;
  std::vector<Columns> groups;
  for (const Quantity quantity : quantities) {
    for (const Column& column : groups.emplace_back(layout.columns(quantity))) {
      lines.add_text(column.name);
    }
  }
  lines.end_line();
  RowValues values;
  for (std::size_t row = 0; row < rows.count; ++row) {
    for (std::size_t group = 0; group < groups.size(); ++group) {
      const Columns& columns = groups[group];
      load_values(rows, row, quantities[group], layout, {values.data(), columns.size()});
      for (std::size_t i = 0; i < columns.size(); ++i) {
        lines.add_number(values[i] / layout.units.scale(columns[i].dimension));
      }
    }
    lines.end_line();
  }
  return std::string(lines.text());
}

}  // namespace strutwork
