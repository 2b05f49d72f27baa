#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace strutwork {

/// CSV, built cell by cell.
class CsvText {
 public:
  /// The shortest text that reads back exactly; nothing for NaN.
  void add_number(double value);
  /// Text that needs no care, such as a status.
  void add_word(std::string_view word);
  /// A user's text, which a spreadsheet will not take for a formula, nor a reader for a comment.
  void add_text(std::string_view text);
  void end_line() { buffer_[size_ - 1] = '\n'; }

  std::string_view text() const { return {buffer_.data(), size_}; }
  void clear() { size_ = 0; }

 private:
  char* room(std::size_t length);
  void end_cell(char* end);

  std::string buffer_;
  std::size_t size_ = 0;
};

}  // namespace strutwork
