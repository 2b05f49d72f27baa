// Splits a table's text into rows of cells.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "io/text_input.hpp"

namespace strutwork {

inline constexpr std::size_t max_line_bytes = 1 << 20;

using Cells = std::span<const std::string_view>;

/// Some rows of a table, which own their text. Cells are trimmed and unquoted.
struct Records {
  struct Place {
    std::size_t line, offset, first_cell;
  };

  std::size_t size() const { return places.size() - 1; }
  void truncate(std::size_t rows) { places.resize(rows + 1); }
  Cells operator[](std::size_t row) const {
    return {cells.data() + places[row].first_cell, cells.data() + places[row + 1].first_cell};
  }

  std::vector<Place> places;  ///< Of each row, and of what follows the last.
  std::vector<std::string_view> cells;
  std::shared_ptr<const std::string> text;
  std::deque<std::string> unquoted;
};

struct OneRecord {
  std::vector<std::string> cells;
  std::size_t length = 0;  ///< Of its text, with its line end.
};

/// A separator of ' ' stands for any run of spaces.
OneRecord first_record(std::string_view text, char separator);

bool is_comment(std::string_view line);

class RecordReader {
 public:
  explicit RecordReader(const std::filesystem::path& path) : input_(path) {}

  const TextInput& input() const { return input_; }
  std::size_t line() const { return line_; }

  /// The text ahead. It has a whole line at least, and is empty only at the end.
  std::string_view peek_text();
  void skip_text(std::size_t length);

  /// The rows ahead, without blank ones and comments. It waits for `least` rows, or for the end,
  /// and takes no more than `most`.
  void peek(Records& records, char separator, std::size_t least, std::size_t most);
  /// Passes over the first `count` rows that peek() has just given.
  void skip(const Records& records, std::size_t count);

 private:
  std::string_view ahead() const { return std::string_view(*text_).substr(offset_); }
  void read_more();
  void split(Records& records, char separator, std::size_t most) const;
  void check_length(std::size_t line, std::size_t length) const;

  TextInput input_;
  std::shared_ptr<const std::string> text_ = std::make_shared<std::string>();
  std::size_t offset_ = 0, line_ = 1;
  bool ended_ = false;
};

}  // namespace strutwork
