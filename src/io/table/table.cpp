#include <fmt/core.h>

#include <future>
#include <strutwork/io/table.hpp>
#include <utility>

#include "core/parallel.hpp"
#include "io/table/row_values.hpp"
#include "io/table/row_writer.hpp"
#include "io/table/tally.hpp"
#include "io/text.hpp"

namespace strutwork {
namespace {

constexpr std::size_t block_rows = 8 * default_chunk;
constexpr std::size_t few_rows = 256;  // Not worth a thread.
/// Rows that are solved side by side affect each other's last bits, so blocks do not part them.
constexpr std::size_t lane_rows = 32;

using BlockStep = std::shared_future<void>;

struct TableBlock {
  ~TableBlock() {
    if (solved.valid()) solved.wait();
    if (written.valid()) written.wait();
  }

  Records records;
  InputRows input;
  ResultRows results;
  BlockStep solved, written;
};

/// Does the work once the earlier steps are done, or fails as they did.
BlockStep after(std::launch launch, std::vector<BlockStep> earlier, std::function<void()> work) {
  return std::async(launch, [earlier = std::move(earlier), work = std::move(work)]() mutable {
    // Letting go of them keeps the chain of finished steps from growing.
    for (const BlockStep& step : std::exchange(earlier, {})) {
      if (step.valid()) step.get();
    }
    work();
  });
}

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

  /// Returns how many rows the job must answer, which is 0 only at the end.
  std::size_t read_block(TableBlock& block, const TableJob& job) {
    reader.peek(block.records, parser.header().separator, job.lookahead + 1,
                job.lookahead + block_rows);
    if (const std::size_t all = block.records.size(); all > job.lookahead + few_rows) {
      block.records.truncate(all - (all - job.lookahead) % lane_rows);
    }
    const std::size_t seen = block.records.size();
    const std::size_t count = seen > job.lookahead ? seen - job.lookahead : seen;
    reader.skip(block.records, count);
    parse(block.records, block.input, 0);
    prepare_results(block.results, count, job, layout);
    return count;
  }

  void parse(const Records& records, InputRows& rows, std::size_t at) {
    parser.parse(records, rows, at, execution);
    if (watches_rounding) rows.rounding = parser.rounding_with(records);
  }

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
  bool watches_rounding = false;
};

TableReader::TableReader(const std::filesystem::path& path, TableLayout layout,
                         const std::vector<Quantity>& main, TableOptions options)
    : state_(std::make_unique<State>(path, std::move(layout), main, std::move(options))) {}

TableReader::TableReader(TableReader&& other) noexcept = default;
TableReader& TableReader::operator=(TableReader&& other) noexcept = default;
TableReader::~TableReader() = default;

const TableLayout& TableReader::layout() const noexcept { return state_->layout; }
const std::string& TableReader::source() const noexcept { return state_->parser.header().source; }
const Execution& TableReader::execution() const noexcept { return state_->execution; }
bool TableReader::is_motion() const { return state_->options.motion.value_or(has(Quantity::time)); }
bool TableReader::has(Quantity quantity) const { return state_->parser.has(quantity, layout()); }
bool TableReader::has(const Column& column) const { return state_->parser.header().has(column); }
void TableReader::select(Quantity quantity) { state_->parser.select(quantity, layout()); }

void TableReader::select_statuses() { state_->parser.select_statuses(); }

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

Rounding TableReader::rounding() {
  Records records;
  state_->reader.peek(records, state_->parser.header().separator, 1, sample_rows);
  return state_->parser.rounding_with(records);
}

void TableReader::watch_rounding() { state_->watches_rounding = true; }

InputRows TableReader::read_all() {
  State& state = *state_;
  InputRows rows;
  for (Records records;;) {
    state.reader.peek(records, state.parser.header().separator, 1, block_rows);
    if (records.size() == 0) return rows;
    state.reader.skip(records, records.size());
    state.parse(records, rows, rows.count);
    state.report_progress();
  }
}

InputRows TableReader::read_usable(double most_faulty) {
  InputRows rows = read_all();
  if (rows.count == 0) throw error_at(source(), 0, "the table has no rows");
  const std::size_t faulty = rows.count - std::ranges::count(rows.faults, std::string());
  if (static_cast<double>(faulty) <= most_faulty * static_cast<double>(rows.count)) return rows;
  const auto first = std::ranges::find_if_not(rows.faults, &std::string::empty);
  throw error_at(source(), rows.lines[first - rows.faults.begin()],
                 fmt::format("{}; {} of {} rows cannot be read", *first, faulty, rows.count));
}

std::string TableReader::stream(const TableJob& job, const std::filesystem::path& output) {
  State& state = *state_;
  refuse_to_overwrite(state.path, output);
  OutputFile file(output);
  RowWriter writer(state.parser, state.layout, job, is_motion());
  Tally tally;

  const auto solve = [&](TableBlock& block) {
    if (block.results.count > 0) job.solve(block.input, block.results);
    tally.add(block.input, block.results);
  };
  bool started = false;
  const auto write = [&](const TableBlock& block) {
    if (!std::exchange(started, true)) file.write(writer.header());
    writer.write(file, block.records, block.results, state.execution);
  };

  // While one block is read, the one before is solved and the one before that is written.
  std::array<TableBlock, 3> blocks;
  for (std::size_t done = 0, turn = 0;; ++turn) {
    TableBlock& block = blocks[turn % 3];
    const TableBlock& last = blocks[(turn + 2) % 3];
    if (block.written.valid()) block.written.get();
    const std::size_t count = state.read_block(block, job);
    block.input.first = std::exchange(done, done + count);

    const bool overlaps = state.execution.threads != 1 && count > few_rows;
    const auto launch = overlaps ? std::launch::async : std::launch::deferred;
    block.solved = after(launch, {last.solved}, [&] { solve(block); });
    block.written = after(launch, {block.solved, last.written}, [&] { write(block); });
    if (!overlaps) block.written.get();
    if (count == 0) break;
    state.report_progress();
  }
  file.commit();
  const std::string summary = tally.summary(state.parser.header().source);
  const std::string advice = job.advice && !summary.empty() ? job.advice() : "";
  return advice.empty() ? summary : summary + "\n  " + advice;
}

}  // namespace strutwork
