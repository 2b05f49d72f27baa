#include "io/table/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/text.hpp"

namespace strutwork {
namespace {

constexpr std::size_t max_title_lines = 1000;
constexpr std::size_t max_columns = 4096;

/// A line at the top of a table, split at one separator.
struct Split : OneRecord {
  std::size_t line = 0;
  char separator = ',';
  bool commented = false;
  std::size_t numbers = 0, words = 0;
  std::size_t names = 0;  ///< The words that name a known column.
  std::size_t width = 0;  ///< Up to the last cell with text.

  bool all_numbers() const { return numbers > 0 && words == 0; }
  bool fits(std::size_t count) const { return width <= count && count <= cells.size(); }
};

/// Looks at each line in turn for the header or, if there is none, the first row.
class HeaderSearch {
 public:
  HeaderSearch(RecordReader& reader, const Columns& known, const Columns& main)
      : reader_(reader), main_(main) {
    for (const Column& column : known) {
      keys_.insert(Heading(column.name).key);
      keys_.insert(Heading(column.alias).key);
    }
    keys_.erase("");
  }

  Split find() {
    std::size_t titles = 0;
    for (std::string_view text; !(text = reader_.peek_text()).empty();) {
      const std::vector<Split> splits = split_each_way(text);
      const Split& named = *std::ranges::max_element(splits, {}, &Split::names);
      if (is_header(named)) {
        header_ = named;
        reader_.skip_text(named.length);
        continue;
      }
      if (std::ranges::none_of(splits, [](auto& s) { return s.width == 0; })) {
        if (!take_units(splits) && !named.commented) {
          if (starts_rows(splits)) return *header_;
          if (++titles > max_title_lines) break;
        }
      }
      reader_.skip_text(std::min(text.find('\n'), text.size() - 1) + 1);
    }
    if (header_ && (!header_->commented || titles == 0)) return *header_;
    if (fault_) throw Error(*fault_);
    if (!widest_title_) throw error_at(reader_.input().name(), 0, "the table is empty");
    throw unknown_header(*widest_title_);
  }

 private:
  std::vector<Split> split_each_way(std::string_view text) const {
    const std::string_view line = text.substr(0, text.find('\n'));
    const bool commented = is_comment(line) || line.starts_with('%');
    const std::size_t mark = commented ? line.find_first_of("#%") + 1 : 0;
    std::vector<Split> splits;
    for (const char separator : {',', ';', '\t', ' '}) {
      Split& split = splits.emplace_back(
          Split{first_record(text.substr(mark, commented ? line.size() + 1 - mark : text.size()),
                             separator),
                reader_.line(), separator, commented});
      split.length += mark;
      if (split.cells.size() > max_columns && separator != ' ') {
        throw fault(split, fmt::format("this line has over {} columns", max_columns));
      }
      count_cells(split);
    }
    return splits;
  }

  bool is_known(const std::string& cell) const {
    const Heading heading(cell);
    return keys_.contains(heading.key) || (!heading.suffix.empty() && keys_.contains(heading.stem));
  }

  void count_cells(Split& split) const {
    for (std::size_t i = 0; i < std::min(split.cells.size(), max_columns); ++i) {
      const std::string& cell = split.cells[i];
      if (!cell.empty()) split.width = i + 1;
      const CellNumber::Kind kind = read_cell(cell, {'.', true}).kind;
      if (kind == CellNumber::Kind::number) ++split.numbers;
      if (kind != CellNumber::Kind::unreadable) continue;
      ++split.words;
      if (is_known(cell)) ++split.names;
    }
  }

  bool is_header(const Split& split) const {
    if (split.commented && header_ && !header_->commented) return false;
    const bool is_prose = split.separator == ' ' && 2 * split.names < split.width;
    const bool is_lone_name = split.names == 1 && split.width == 1 && !split.commented && !header_;
    return (split.names >= std::min<std::size_t>(2, main_.size()) || is_lone_name) && !is_prose &&
           (!header_ || header_->commented || split.numbers == 0);
  }

  /// Judged by the cells under known names. A comment may hold a word such as "in" by chance.
  bool is_units_row(const Split& row) const {
    std::size_t units = 0;
    for (std::size_t i = 0; i < header_->width; ++i) {
      if (!is_known(header_->cells[i])) continue;
      if (row.cells[i] != "1" && is_number(row.cells[i], {'.', true})) return false;
      if (is_unit(row.cells[i])) ++units;
    }
    return units > (row.commented ? header_->names / 2 : 0);
  }

  /// Moves a row of units into the headings above it.
  bool take_units(const std::vector<Split>& splits) {
    if (!header_) return false;
    const Split& row = *std::ranges::find(splits, header_->separator, &Split::separator);
    if (row.cells.size() < header_->width || !is_units_row(row)) return false;
    for (std::size_t i = 0; i < header_->width; ++i) {
      const Heading cell(row.cells[i]);
      const std::string& unit = cell.key.empty() ? cell.unit : cell.text;
      if (!unit.empty() && Heading(header_->cells[i]).unit.empty()) {
        header_->cells[i] += " [" + unit + ']';
      }
    }
    return true;
  }

  bool starts_rows(const std::vector<Split>& splits) {
    if (header_ && !header_->commented) return true;
    for (const Split& split : splits) {
      if (header_ && split.numbers > split.words / 2 && split.fits(header_->width)) {
        header_->separator = split.separator;
        return true;
      }
    }
    const Split& row = *std::ranges::max_element(
        splits, {}, [](auto& s) { return s.all_numbers() ? s.width : 0; });
    if (!row.all_numbers() || (row.width == 1 && main_.size() > 1 && row.cells.size() == 1)) {
      title_ = *std::ranges::max_element(splits, {}, [](auto& s) {
        return s.separator == ' ' ? std::min<std::size_t>(s.width, 1) : s.words + s.numbers;
      });
      title_words_ = splits.back().width;
      if (!widest_title_ || title_->words > widest_title_->words) widest_title_ = title_;
      return false;
    }
    return !fault_ && starts_unnamed_rows(row);
  }

  /// Otherwise it notes the fault, which a header further down would still mend.
  bool starts_unnamed_rows(const Split& row) {
    const bool title_is_header =
        title_ && (row.separator == ' ' ? title_words_ == row.width
                                        : 2 * (title_->words + title_->numbers) > row.width &&
                                              title_->fits(row.width));
    if (title_is_header) {
      fault_ = unknown_header(*title_);
    } else if (header_) {
      fault_ =
          fault(row, fmt::format("this row has {} numbers, but the header in line {} has {} names",
                                 row.width, header_->line, header_->width));
    } else if (!row.fits(main_.size())) {
      fault_ = fault(row, fmt::format("there is no header, and this row has {} numbers, not {}",
                                      row.width, main_.size()));
    } else {
      header_ = Split{{}, row.line, row.separator};
      for (const Column& column : main_) header_->cells.push_back(column.name);
      header_->width = main_.size();
    }
    return !fault_;
  }

  Error unknown_header(const Split& split) const {
    const std::string cells = fmt::format("{}", fmt::join(split.cells, ", "));
    return fault(split, in_quotes(cells) + " is neither a known header nor a row of numbers");
  }

  Error fault(const Split& split, const std::string& cause) const {
    return error_at(reader_.input().name(), split.line,
                    fmt::format("{}; the columns needed are {}", cause, column_names(main_)));
  }

  RecordReader& reader_;
  const Columns& main_;
  std::set<std::string> keys_;
  std::optional<Split> header_, title_, widest_title_;
  std::size_t title_words_ = 0;
  std::optional<Error> fault_;
};

/// What the numbers in the known columns show. Without a sign, semicolons mean decimal commas.
NumberStyle sampled_style(const Header& header, const Columns& known, const Records& rows) {
  std::set<char> decimals;
  bool grouped = false;
  for (std::size_t i = 0; i < header.headings.size(); ++i) {
    if (std::ranges::none_of(known, [&](auto& c) { return header.headings[i].names(c); })) continue;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const NumberStyle shows =
          read_cell(i < rows[row].size() ? rows[row][i] : "", {0, false}).shows;
      if (shows.decimal != 0) decimals.insert(shows.decimal);
      grouped |= shows.grouped;
    }
  }
  if (decimals.empty()) return {header.separator == ';' ? ',' : '.', false};
  return decimals.size() == 1 ? NumberStyle{*decimals.begin(), grouped} : NumberStyle{0, false};
}

}  // namespace

bool Header::has(const Column& column) const {
  return std::ranges::any_of(headings, [&](const Heading& h) { return h.names(column); });
}

std::size_t Header::position(const Column& column, const Columns& needed) const {
  const bool exact =
      std::ranges::any_of(headings, [&](auto& h) { return h.names_exactly(column); });
  const auto names_it = [&](const Heading& heading) {
    return exact ? heading.names_exactly(column) : heading.names(column);
  };
  const auto first = std::ranges::find_if(headings, names_it);
  if (first == headings.end()) {
    throw error_at(source, line,
                   fmt::format("there is no column {}; the columns needed are {}",
                               in_quotes(column.name), column_names(needed)));
  }
  if (const auto second = std::find_if(first + 1, headings.end(), names_it);
      second != headings.end()) {
    throw error_at(source, line,
                   fmt::format("the columns {} and {} are both {}; remove or rename one",
                               in_quotes(first->text), in_quotes(second->text), column.name));
  }
  return first - headings.begin();
}

Header read_header(RecordReader& reader, const Columns& known, const Columns& main, char decimal) {
  const Split found = HeaderSearch(reader, known, main).find();
  Header header{reader.input().name(), found.line, found.separator};
  Records sample;
  reader.peek(sample, found.separator, 1, sample_rows);

  // A last column with no name counts only if the first row fills it.
  std::size_t width = found.cells.size();
  const Cells first = sample.size() > 0 ? sample[0] : Cells();
  while (width > found.width && (width > first.size() || first[width - 1].empty())) --width;
  for (std::size_t i = 0; i < width; ++i) {
    Heading& heading = header.headings.emplace_back(found.cells[i]);
    // A column "time" of dates or clock times is only carried over.
    if (i < first.size() && read_cell(first[i], {'.', true}).kind == CellNumber::Kind::unreadable) {
      heading.stem.clear();
    }
  }

  header.style = decimal != 0 ? NumberStyle{decimal, true} : sampled_style(header, known, sample);
  return header;
}

}  // namespace strutwork
