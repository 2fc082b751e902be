// Local files. Every failure is an Error that names the path.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace sheaf {

// An open file. Reads name their offset, so threads can share one.
class File {
 public:
  static File open(const std::string& path);
  // Creates or empties the file, for reading and writing.
  static File create(const std::string& path, int mode = 0600);
  // A file in `folder` that has no name, and so cannot outlive the process.
  static File anonymous(const std::string& folder);

  File(int descriptor, std::string path);
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }
  std::int64_t size() const;

  // Fills `into` unless the file ends first; returns the bytes read.
  std::size_t read_at(std::int64_t offset, std::span<char> into) const;
  // Writes at the end of what this object has written so far.
  void write(std::string_view bytes) const;
  // Empties the file; the next write starts it again.
  void clear() const;
  void sync() const;

 private:
  int descriptor_;
  std::string path_;
};

// A new, empty file with a name of its own, which is removed unless it is moved into place.
class TemporaryFile {
 public:
  // The name is `prefix` with a random ending. Its mode follows the umask, as any new file's does.
  explicit TemporaryFile(const std::string& prefix);
  TemporaryFile(TemporaryFile&& other) noexcept;
  TemporaryFile& operator=(TemporaryFile&& other) noexcept;
  ~TemporaryFile();

  const std::string& path() const { return path_; }
  void move_to(const std::string& target);

 private:
  std::string path_;
};

// For small files: one larger than `most_bytes` is an error.
std::string read_small_file(const std::string& path, std::int64_t most_bytes = 16 << 20);

// Changes whenever the file is written or replaced.
std::string change_tag(const struct stat& status);

// Flushes a file, or the list of names in a folder, to the disk.
void sync_path(const std::string& path);

// TMPDIR, or /tmp.
std::string temporary_folder();

// Parts of a path with forward slashes. The extension is in lower case, without its dot.
std::string_view file_name(std::string_view path);
std::string file_extension(std::string_view path);

// Whether `path` is `folder` or lies below it, comparing bytes. Everything lies below "".
bool is_within(std::string_view path, std::string_view folder);

// From the system, and fit for keys.
std::string random_bytes(std::size_t count);
// So many random bytes, as hexadecimal digits.
std::string random_hex(std::size_t bytes);

}  // namespace sheaf
