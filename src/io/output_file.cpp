#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <random>
#include <strutwork/io/files.hpp>
#include <utility>

#include "io/text.hpp"
#include "io/text_input.hpp"

namespace strutwork {
namespace {

namespace fs = std::filesystem;

std::array<std::atomic<const char*>, 8> open_drafts;

void replace_open_draft(const char* old_name, const char* new_name) {
  for (std::atomic<const char*>& slot : open_drafts) {
    const char* expected = old_name;
    if (slot.compare_exchange_strong(expected, new_name)) return;
  }
}

/// The file that links lead to, which need not exist. It is empty if they lead to an open
/// descriptor, as /dev/stdout does, or go round in a circle.
fs::path link_target(fs::path path) {
  for (int hops = 0; hops < 40; ++hops) {
    std::error_code error;
    const std::string folder = fs::canonical(fs::absolute(path).parent_path(), error).string();
    if (folder.starts_with("/proc/") || folder == "/dev/fd") break;
    const fs::path next = fs::read_symlink(path, error);
    if (error) return path;
    path = path.parent_path() / next;
  }
  return {};
}

bool stat_of(const fs::path& path, int standard_stream, struct stat& status) {
  return (is_standard_stream(path) ? fstat(standard_stream, &status)
                                   : stat(path.c_str(), &status)) == 0;
}

bool same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

}  // namespace

OutputFile::OutputFile(const fs::path& path)
    : name_(is_standard_stream(path) ? "standard output" : path.string()) {
  struct stat old {
  }, standard{};
  const bool exists = stat_of(path, STDOUT_FILENO, old);
  if (!is_standard_stream(path)) target_ = link_target(path);

  if (target_.empty() && fstat(STDOUT_FILENO, &standard) == 0 && same_file(old, standard)) {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (target_.empty() || (exists && !S_ISREG(old.st_mode))) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else if (!exists || access(path.c_str(), W_OK) == 0) {
    draft_ = target_.parent_path() / fmt::format(".strutwork-{:08x}.tmp", std::random_device()());
    descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  }
  if (descriptor_ < 0) fail();
  if (draft_.empty()) return;
  replace_open_draft(nullptr, draft_.c_str());
  if (exists) fchmod(descriptor_, old.st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (draft_.empty()) return;
  unlink(draft_.c_str());
  replace_open_draft(draft_.c_str(), nullptr);
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) bytes.remove_prefix(count);
  }
}

void OutputFile::commit() {
  // An old file is given up only for one that has reached the disk.
  const bool replaces = !draft_.empty() && access(target_.c_str(), F_OK) == 0;
  if (replaces && fsync(descriptor_) != 0) fail();
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!draft_.empty() && rename(draft_.c_str(), target_.c_str()) != 0) fail();
}

void OutputFile::fail() const {
  throw error_at(name_, 0, "cannot write it: " + std::generic_category().message(errno));
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void refuse_to_overwrite(const fs::path& input, const fs::path& output) {
  struct stat from {
  }, to{};
  if (stat_of(input, STDIN_FILENO, from) && stat_of(output, STDOUT_FILENO, to) &&
      S_ISREG(from.st_mode) && same_file(from, to)) {
    throw error_at((is_standard_stream(output) ? input : output).string(), 0,
                   "it is both an input and the output; write to another file");
  }
}

void remove_drafts() noexcept {
  for (const std::atomic<const char*>& slot : open_drafts) {
    if (const char* name = slot.load()) unlink(name);
  }
}

}  // namespace strutwork
