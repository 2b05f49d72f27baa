#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace strutwork {

/// A text file as UTF-8, with no byte-order mark and with \n for every line end. Throws Error if
/// it cannot be read or has over `limit` bytes.
std::string read_text(const std::filesystem::path& path, std::size_t limit);

/// Output that replaces a file only once it is whole. An empty path or "-" is standard output;
/// devices and pipes are written directly. Every failure throws Error.
class OutputFile {
 public:
  /// Fails now, before any long work, if the file cannot be written.
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Without commit(), leaves the old file as it was.
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path target_;
  std::string draft_;  ///< Empty when writing directly.
  int descriptor_ = -1;
};

/// Writes a whole OutputFile.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws Error if `output` is the file `input`. An empty path or "-" is the standard stream.
void refuse_to_overwrite(const std::filesystem::path& input, const std::filesystem::path& output);

/// Deletes the drafts of uncommitted OutputFiles. It is for the handler of a fatal signal.
void remove_drafts() noexcept;

}  // namespace strutwork
