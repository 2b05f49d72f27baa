#include "io/text_input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdint>
#include <strutwork/io/files.hpp>
#include <utility>

#include "io/text.hpp"

namespace strutwork {
namespace {

Error read_error(const std::string& name) {
  return error_at(name, 0, "cannot read it: " + std::generic_category().message(errno));
}

}  // namespace

TextInput::TextInput(const std::filesystem::path& path)
    : name_(is_standard_stream(path) ? "standard input" : path.string()),
      descriptor_(is_standard_stream(path) ? dup(STDIN_FILENO)
                                           : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw read_error(name_);
  struct stat status {};
  if (fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
}

TextInput::~TextInput() { close(descriptor_); }

bool TextInput::ready() const {
  pollfd request{descriptor_, POLLIN, 0};
  return size_ > 0 || poll(&request, 1, in_bulk_ ? 50 : 0) > 0;
}

double TextInput::fraction_read() const {
  return size_ > 0 ? std::min(1.0, static_cast<double>(bytes_read_) / size_) : 0;
}

bool TextInput::append_to(std::string& text) {
  std::array<char, 1 << 16> chunk;
  ssize_t count = 0;
  while ((count = read(descriptor_, chunk.data(), chunk.size())) < 0) {
    if (errno != EINTR) throw read_error(name_);
  }
  bytes_read_ += count;
  in_bulk_ = count >= PIPE_BUF;
  undecoded_.append(chunk.data(), count);
  if (!started_) {
    const bool mark_may_be_cut =
        undecoded_.size() < 3 && undecoded_.find('\n') == std::string::npos;
    if (count > 0 && mark_may_be_cut) return true;
    read_byte_order_mark();
  }
  const std::size_t from = text.size();
  convert_to(text);
  unify_line_ends(text, from);
  return count > 0;
}

void TextInput::read_byte_order_mark() {
  started_ = true;
  if (undecoded_.starts_with("\xEF\xBB\xBF")) {
    undecoded_.erase(0, 3);
  } else if (undecoded_.starts_with("\xFF\xFE") || undecoded_.starts_with("\xFE\xFF")) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) == -1) throw read_error(name_);
    from_utf16_.reset(converter);
  } else if (undecoded_.starts_with("PK\x03\x04")) {
    throw error_at(name_, 0, "this is a workbook or an archive, not text; save it as CSV");
  }
}

void TextInput::convert_to(std::string& text) {
  if (!from_utf16_) {
    text += undecoded_;
    undecoded_.clear();
    return;
  }
  std::size_t unread = undecoded_.size(), room = 2 * unread;
  text.resize(text.size() + room);
  char *from = undecoded_.data(), *to = text.data() + text.size() - room;
  const bool stopped = iconv(from_utf16_.get(), &from, &unread, &to, &room) == SIZE_MAX;
  if (stopped && errno != EINVAL) throw error_at(name_, 0, "its UTF-16 text is damaged");
  text.resize(text.size() - room);
  undecoded_.erase(0, undecoded_.size() - unread);
}

void TextInput::unify_line_ends(std::string& text, std::size_t from) {
  if (!after_return_ && text.find('\r', from) == std::string::npos) return;
  std::size_t length = from;
  for (const char c : std::string_view(text).substr(from)) {
    const bool follows_return = std::exchange(after_return_, c == '\r');
    if (c != '\n' || !follows_return) text[length++] = c == '\r' ? '\n' : c;
  }
  text.resize(length);
}

std::string read_text(const std::filesystem::path& path, std::size_t limit) {
  TextInput input(path);
  std::string text;
  while (input.append_to(text)) {
    if (text.size() > limit) {
      throw error_at(input.name(), 0, fmt::format("it is over the limit of {} bytes", limit));
    }
  }
  return text;
}

}  // namespace strutwork
