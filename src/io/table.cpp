#include <future>
#include <strutwork/io/table.hpp>
#include <utility>

#include "core/parallel.hpp"
#include "io/row_values.hpp"
#include "io/row_writer.hpp"
#include "io/tally.hpp"

namespace strutwork {
namespace {

constexpr std::size_t block_rows = 8 * default_chunk;

struct TableBlock {
  Records records;
  InputRows input;
  ResultRows results;
};

Columns columns_of(const TableLayout& layout, const std::vector<Quantity>& quantities) {
  Columns columns;
  for (const Quantity quantity : quantities) {
    std::ranges::move(layout.columns(quantity), std::back_inserter(columns));
  }
  return columns;
}

void prepare_results(ResultRows& results, std::size_t count, const TableJob& job,
                     const TableLayout& layout) {
  results.count = count;
  for (const Quantity quantity : job.results) resize_quantity(results, quantity, layout);
  results.extra.assign(count * job.extra.size(), not_a_number);
  results.outcomes.assign(count, Outcome());
  results.sources.clear();
}

}  // namespace

struct TableReader::State {
  State(const std::filesystem::path& source, TableLayout table_layout,
        const std::vector<Quantity>& main, TableOptions table_options)
      : path(source),
        layout(std::move(table_layout)),
        options(std::move(table_options)),
        execution{options.execution.threads},
        reader(source),
        parser(read_header(reader, known_columns(layout), columns_of(layout, main),
                           options.decimal)) {}

  void report_progress() const {
    const double fraction = reader.input().fraction_read();
    if (options.execution.progress && fraction > 0) options.execution.progress(fraction);
  }

  std::filesystem::path path;
  TableLayout layout;
  TableOptions options;
  Execution execution;  ///< For one block, so with no progress.
  RecordReader reader;
  RowParser parser;
};

TableReader::TableReader(const std::filesystem::path& path, TableLayout layout,
                         const std::vector<Quantity>& main, TableOptions options)
    : state_(std::make_unique<State>(path, std::move(layout), main, std::move(options))) {}

TableReader::TableReader(TableReader&& other) noexcept = default;
TableReader& TableReader::operator=(TableReader&& other) noexcept = default;
TableReader::~TableReader() = default;

const TableLayout& TableReader::layout() const noexcept { return state_->layout; }
const Execution& TableReader::execution() const noexcept { return state_->execution; }
bool TableReader::is_motion() const { return state_->options.motion.value_or(has(Quantity::time)); }
bool TableReader::has(Quantity quantity) const { return state_->parser.has(quantity, layout()); }
bool TableReader::has(const Column& column) const { return state_->parser.header().has(column); }
void TableReader::select(Quantity quantity) { state_->parser.select(quantity, layout()); }

void TableReader::select_extra(const Columns& columns) {
  state_->parser.select_extra(columns, layout().units);
}

const std::vector<int>& TableReader::keep_present_freedoms() {
  const Columns by_axis = TableLayout().columns(Quantity::pose);
  const TableLayout numbered{.euler = EulerOrder("ZYZ"), .freedoms = {3, 4, 5}};
  const TableLayout named{.freedoms = {3, 4, 5}};
  // Angles of the wrong kind keep the freedoms too, so that select() refuses them.
  const bool whole_turn =
      state_->parser.has(Quantity::pose, numbered) ||
      (layout().euler.repeats_axis() && state_->parser.has(Quantity::pose, named));
  if (has(Quantity::pose)) {
    std::erase_if(state_->layout.freedoms, [&](int freedom) {
      return !has(by_axis[freedom]) && !(freedom >= 3 && whole_turn);
    });
  }
  return layout().freedoms;
}

InputRows TableReader::read_all() {
  State& state = *state_;
  InputRows rows;
  for (Records records;;) {
    state.reader.peek(records, state.parser.header().separator, 1, block_rows);
    if (records.size() == 0) return rows;
    state.reader.skip(records, records.size());
    state.parser.parse(records, rows, rows.count, state.execution);
    state.report_progress();
  }
}

std::string TableReader::stream(const TableJob& job, const std::filesystem::path& output) {
  State& state = *state_;
  refuse_to_overwrite(state.path, output);
  OutputFile file(output);
  RowWriter writer(state.parser, state.layout, job, is_motion());
  Tally tally;

  // One block is written while the next is read and solved.
  std::array<TableBlock, 2> blocks;
  std::future<void> writing;
  for (std::size_t done = 0, turn = 0;; ++turn) {
    TableBlock& block = blocks[turn % 2];
    state.reader.peek(block.records, state.parser.header().separator, job.lookahead + 1,
                      job.lookahead + block_rows);
    const std::size_t seen = block.records.size();
    const std::size_t count = seen > job.lookahead ? seen - job.lookahead : seen;
    state.reader.skip(block.records, count);
    block.input.first = std::exchange(done, done + count);
    state.parser.parse(block.records, block.input, 0, state.execution);
    prepare_results(block.results, count, job, state.layout);
    if (count > 0) job.solve(block.input, block.results);
    tally.add(block.input, block.results);

    if (turn == 0) file.write(writer.header());
    if (writing.valid()) writing.get();
    if (count == 0) break;
    const auto write = [&] { writer.write(file, block.records, block.results, state.execution); };
    if (state.execution.threads != 1 && count > 256) {
      writing = std::async(std::launch::async, write);
    } else {
      write();
    }
    state.report_progress();
  }
  file.commit();
  return tally.summary(state.parser.header().source);
}

}  // namespace strutwork
