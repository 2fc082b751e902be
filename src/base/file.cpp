#include "base/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "base/environment.h"
#include "base/error.h"
#include "base/text.h"

namespace sheaf {

File File::open(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_system("open " + path);
  return {descriptor, path};
}

File File::create(const std::string& path, int mode) {
  const int descriptor = ::open(path.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
  if (descriptor < 0) fail_system("create " + path);
  return {descriptor, path};
}

File File::anonymous(const std::string& folder) {
  File file = create(fmt::format("{}/.sheaf-{}", folder, random_hex(8)));
  ::unlink(file.path().c_str());
  return file;
}

File::File(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}

File::File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::int64_t File::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) fail_system("examine " + path_);
  return status.st_size;
}

std::size_t File::read_at(std::int64_t offset, std::span<char> into) const {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t count =
        ::pread(descriptor_, into.data() + done, into.size() - done, offset + static_cast<std::int64_t>(done));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail_system("read " + path_);
    if (count > 0) done += count;
  }
  return done;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_system("write " + path_);
    if (count > 0) bytes.remove_prefix(count);
  }
}

void File::clear() const {
  if (::ftruncate(descriptor_, 0) != 0 || ::lseek(descriptor_, 0, SEEK_SET) != 0) fail_system("empty " + path_);
}

void File::sync() const {
  if (::fsync(descriptor_) != 0) fail_system("sync " + path_);
}

TemporaryFile::TemporaryFile(const std::string& prefix) : path_(fmt::format("{}.{}.tmp", prefix, random_hex(6))) {
  File::create(path_, 0666);
}

TemporaryFile::TemporaryFile(TemporaryFile&& other) noexcept : path_(std::exchange(other.path_, {})) {}

TemporaryFile& TemporaryFile::operator=(TemporaryFile&& other) noexcept {
  std::swap(path_, other.path_);
  return *this;
}

TemporaryFile::~TemporaryFile() {
  if (!path_.empty()) ::unlink(path_.c_str());
}

void TemporaryFile::move_to(const std::string& target) {
  if (std::rename(path_.c_str(), target.c_str()) != 0) fail_system("write " + target);
  path_.clear();
}

std::string read_small_file(const std::string& path, std::int64_t most_bytes) {
  const File file = File::open(path);
  std::string text;
  char buffer[16 << 10];
  // Reads to the end instead of by size, so that a pipe will do.
  while (const ssize_t count = ::read(file.descriptor(), buffer, sizeof buffer)) {
    if (count < 0 && errno != EINTR) fail_system("read " + path);
    if (count > 0) text.append(buffer, count);
    if (std::ssize(text) > most_bytes) {
      fail("limit_exceeded", fmt::format("{} is larger than {}.", path, count_of(most_bytes, "byte")),
           "Check that this is the file you meant.");
    }
  }
  return text;
}

std::string change_tag(const struct stat& status) {
  return fmt::format("{}:{}.{:09}:{}:{}.{:09}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                     status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

void sync_path(const std::string& path) { File::open(path).sync(); }

std::string temporary_folder() { return environment_text("TMPDIR").value_or("/tmp"); }

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string file_extension(std::string_view path) {
  const std::string_view name = file_name(path);
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? "" : ascii_lower(name.substr(dot + 1));
}

bool is_within(std::string_view path, std::string_view folder) {
  if (folder.empty() || path == folder) return true;
  return path.starts_with(folder) && (folder.ends_with('/') || path[folder.size()] == '/');
}

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  if (::getentropy(bytes.data(), count) != 0) fail_system("get random bytes");
  return bytes;
}

std::string random_hex(std::size_t bytes) { return to_hex(random_bytes(bytes)); }

}  // namespace sheaf
