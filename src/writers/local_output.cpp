#include "writers/local_output.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "base/digest.h"
#include "base/error.h"

namespace sheaf {
namespace {

void copy_permissions(const std::string& from, const std::string& to) {
  struct stat status{};
  // Some network file systems have no permissions to set; that must not cost the output.
  if (::stat(from.c_str(), &status) == 0) ::chmod(to.c_str(), status.st_mode & 0777);
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : path_(path) {
  namespace fs = std::filesystem;
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  if (fs::is_directory(status) || path.ends_with('/')) {
    fail("file_access", fmt::format("could not write {}: it is a folder.", path), "Give the name of a file in it.");
  }
  replaced_ = !fs::exists(status) || fs::is_regular_file(status);
  if (!replaced_) return;
  if (fs::exists(status)) {
    if (::access(path.c_str(), W_OK) != 0) fail_system("write " + path);
    if (fs::is_symlink(path)) path_ = fs::canonical(path);
  }
  const fs::path folder = fs::path(path_).parent_path() / ".";
  if (::access(folder.c_str(), W_OK) != 0) fail_system("write " + path);
}

std::string OutputFile::scratch_prefix() const {
  return path_.substr(0, path_.size() - file_name(path_).size()) + ".sheaf";
}

void OutputFile::write(const std::function<void(const ByteSink&)>& produce) const {
  const auto write_to = [&](const std::string& path) {
    const File file = File::create(path);
    produce([&](std::string_view bytes) { file.write(bytes); });
  };
  if (!replaced_) return write_to(path_);
  TemporaryFile temporary(scratch_prefix());
  copy_permissions(path_, temporary.path());
  write_to(temporary.path());
  temporary.move_to(path_);
}

void OutputFile::replace_with(TemporaryFile& file) const {
  copy_permissions(path_, file.path());
  file.move_to(path_);
}

void copy_bytes(const File& file, const ByteSink& sink) {
  std::string buffer(1 << 20, '\0');
  const std::int64_t size = file.size();
  for (std::int64_t offset = 0; offset < size; offset += std::ssize(buffer)) {
    sink({buffer.data(), file.read_at(offset, buffer)});
  }
}

std::string content_digest(const File& file, const std::stop_token& stop) {
  Digest digest;
  copy_bytes(file, [&](std::string_view bytes) {
    throw_if_cancelled(stop);
    digest.add_bytes(bytes.data(), bytes.size());
  });
  return digest.hex();
}

}  // namespace sheaf
