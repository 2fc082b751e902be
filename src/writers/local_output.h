// Output to this machine's files.
#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "base/file.h"
#include "writers/byte_sink.h"

namespace sheaf {

// A file that is replaced whole or not at all. A link is followed, and the old file's permissions are kept. A device
// or a pipe cannot be replaced, and is written in place.
class OutputFile {
 public:
  // Refuses a folder, and a path in a folder that does not exist, before any work is done.
  explicit OutputFile(const std::string& path);

  bool is_replaced() const { return replaced_; }
  // For naming temporary files beside it, hidden from a glob or a sync client.
  std::string scratch_prefix() const;

  void write(const std::function<void(const ByteSink&)>& produce) const;
  // `file` must have been named after scratch_prefix().
  void replace_with(TemporaryFile& file) const;

 private:
  std::string path_;
  bool replaced_ = true;
};

void copy_bytes(const File& file, const ByteSink& sink);

// The Digest of all its bytes.
std::string content_digest(const File& file, const std::stop_token& stop = {});

}  // namespace sheaf
