#pragma once

#include <iconv.h>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

namespace strutwork {

inline bool is_standard_stream(const std::filesystem::path& path) {
  return path.empty() || path == "-";
}

/// A file or standard input, as UTF-8 with no byte-order mark and with \n for every line end.
class TextInput {
 public:
  /// Throws Error if it cannot be opened.
  explicit TextInput(const std::filesystem::path& path);
  TextInput(const TextInput&) = delete;
  TextInput& operator=(const TextInput&) = delete;
  ~TextInput();

  const std::string& name() const { return name_; }

  /// Waits for input and appends what there is. Returns false at the end.
  bool append_to(std::string& text);
  /// Whether append_to() would return at once. A pipe that is written in bulk, and not line by
  /// line, is given a moment, so that its rows come in blocks as a file's do.
  bool ready() const;
  /// How much of a file has been read, or 0 if its size is not known.
  double fraction_read() const;

 private:
  void read_byte_order_mark();
  void convert_to(std::string& text);
  void unify_line_ends(std::string& text, std::size_t from);

  std::string name_;
  int descriptor_;
  std::size_t size_ = 0, bytes_read_ = 0;
  std::string undecoded_;
  bool started_ = false, after_return_ = false, in_bulk_ = false;
  std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> from_utf16_{nullptr,
                                                                                iconv_close};
};

}  // namespace strutwork
