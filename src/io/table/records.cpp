#include "io/table/records.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "io/text.hpp"

namespace strutwork {
namespace {

constexpr std::size_t no_end = std::string_view::npos;
constexpr std::size_t block_bytes = 2 << 20;

void split_plain(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  for (std::size_t end = 0; end != no_end; line.remove_prefix(end + 1)) {
    end = line.find(separator);
    cells.push_back(trimmed(line.substr(0, end)));
  }
}

void split_at_spaces(std::string_view line, std::vector<std::string_view>& cells) {
  const std::size_t first = cells.size();
  while (!(line = trimmed(line)).empty()) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    const bool is_unit_of_last = cells.size() > first && (word[0] == '[' || word[0] == '(') &&
                                 cells.back()[0] != '[' && cells.back()[0] != '(';
    if (is_unit_of_last) {
      cells.back() = {cells.back().data(), word.data() + word.size()};
    } else {
      cells.push_back(word);
    }
    line.remove_prefix(word.size());
  }
}

/// Splits a record with quotes in it, which may span lines.
class QuotedRecord {
 public:
  QuotedRecord(char separator, Records& records) : records_(records) {
    csv_init(&parser_, CSV_STRICT);
    csv_set_delim(&parser_, separator);
  }
  QuotedRecord(const QuotedRecord&) = delete;
  QuotedRecord& operator=(const QuotedRecord&) = delete;
  ~QuotedRecord() { csv_free(&parser_); }

  /// The record's length; 0 if it goes on past `text`; no_end if its quotes break the rules.
  std::size_t split(std::string_view text) {
    std::size_t length = 0;
    while (!complete_ && length < text.size()) {
      const std::size_t size = std::min(text.find('\n', length), text.size()) - length;
      if (!feed(text.substr(length, size)) || !feed("\n")) return no_end;
      length = std::min(length + size + 1, text.size());
    }
    return complete_ ? length : 0;
  }

 private:
  bool feed(std::string_view text) {
    const auto on_cell = [](void* cell, std::size_t size, void* self) {
      Records& records = static_cast<QuotedRecord*>(self)->records_;
      const std::string_view view(static_cast<const char*>(cell), size);
      records.cells.emplace_back(records.unquoted.emplace_back(trimmed(view)));
    };
    const auto on_end = [](int, void* self) { static_cast<QuotedRecord*>(self)->complete_ = true; };
    return csv_parse(&parser_, text.data(), text.size(), on_cell, on_end, this) == text.size();
  }

  csv_parser parser_{};
  Records& records_;
  bool complete_ = false;
};

/// Adds the cells of the record that starts `text` with `line`, and returns its length, or 0 if it
/// needs more text. Quotes that break the rules or never close are taken as ordinary letters.
std::size_t split_record(std::string_view text, std::string_view line, char separator, bool ended,
                         Records& records) {
  if (separator != ' ' && line.find('"') != no_end) {
    const std::size_t first = records.cells.size();
    const std::string_view whole_lines = ended ? text : text.substr(0, text.rfind('\n') + 1);
    const std::size_t length =
        QuotedRecord(separator, records).split(whole_lines.substr(0, max_line_bytes + 1));
    if (length != 0 && length != no_end) return length;
    records.cells.resize(first);
    if (length == 0 && !ended && text.size() <= max_line_bytes) return 0;
  }
  if (separator == ' ') {
    split_at_spaces(line, records.cells);
  } else {
    split_plain(line, separator, records.cells);
  }
  return std::min(line.size() + 1, text.size());
}

std::size_t line_count(std::string_view text) { return std::ranges::count(text, '\n'); }

}  // namespace

OneRecord first_record(std::string_view text, char separator) {
  Records records;
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::size_t length = split_record(text, line, separator, true, records);
  return {{records.cells.begin(), records.cells.end()}, length};
}

bool is_comment(std::string_view line) {
  constexpr std::array<std::string_view, 7> spreadsheet_errors{
      "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  line = trimmed(line);
  if (line.starts_with("```")) return true;  // Copied with the table from a page.
  return line.starts_with('#') && std::ranges::none_of(spreadsheet_errors, [&](auto word) {
           return line.starts_with(word);
         });
}

void RecordReader::check_length(std::size_t line, std::size_t length) const {
  if (length > max_line_bytes) {
    throw error_at(input_.name(), line,
                   fmt::format("this line is over the limit of {} bytes", max_line_bytes));
  }
}

// Rows already given out keep the old text alive, so the new text is a copy.
void RecordReader::read_more() {
  auto text = std::make_shared<std::string>();
  text->reserve(ahead().size() + block_bytes);
  text->append(ahead());
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
  do {
    ended_ = !input_.append_to(*text);
  } while (!ended_ && text->size() < block_bytes && std::chrono::steady_clock::now() < deadline &&
           input_.ready());
  text_ = std::move(text);
  offset_ = 0;
}

std::string_view RecordReader::peek_text() {
  for (;; read_more()) {
    const std::size_t end = ahead().find('\n');
    check_length(line_, std::min(end, ahead().size()));
    if (ended_ || end != no_end) return ahead();
  }
}

void RecordReader::skip_text(std::size_t length) {
  line_ += line_count(ahead().substr(0, length));
  offset_ += length;
}

void RecordReader::split(Records& records, char separator, std::size_t most) const {
  records.places.clear();
  records.cells.clear();
  records.unquoted.clear();
  records.text = text_;
  Records::Place place{line_, offset_, 0};
  while (place.offset < text_->size() && records.places.size() < most) {
    const std::string_view text = std::string_view(*text_).substr(place.offset);
    const std::string_view line = text.substr(0, text.find('\n'));
    check_length(place.line, line.size());
    if (line.size() == text.size() && !ended_) break;
    const std::size_t length = is_comment(line)
                                   ? std::min(line.size() + 1, text.size())
                                   : split_record(text, line, separator, ended_, records);
    if (length == 0) break;
    if (std::ranges::all_of(Cells(records.cells).subspan(place.first_cell),
                            &std::string_view::empty)) {
      records.cells.resize(place.first_cell);
    } else {
      records.places.push_back(place);
    }
    place.line += length <= line.size() + 1 ? 1 : line_count(text.substr(0, length));
    place.offset += length;
    place.first_cell = records.cells.size();
  }
  records.places.push_back(place);
}

void RecordReader::peek(Records& records, char separator, std::size_t least, std::size_t most) {
  if (!ended_ && ahead().size() < block_bytes / 2 && input_.ready()) read_more();
  for (;; read_more()) {
    split(records, separator, most);
    if (records.size() >= least || ended_) return;
    skip(records, 0);
  }
}

void RecordReader::skip(const Records& records, std::size_t count) {
  line_ = records.places[count].line;
  offset_ = records.places[count].offset;
}

}  // namespace strutwork
