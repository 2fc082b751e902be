#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/calendar.h"
#include "writers/byte_sink.h"

struct archive;

namespace sheaf::server {

// Writes a tar archive as a stream.
class TarWriter {
 public:
  explicit TarWriter(ByteSink sink);

  // The bytes pass through a temporary file, since their size comes first.
  void add(const std::string& path, Micros modified_at, const std::function<void(const ByteSink&)>& produce);
  void finish();

 private:
  // Takes the result of a call to the library, and sends on what that call wrote.
  void flush(long result);

  ByteSink sink_;
  std::string pending_;  // The sink may throw, so it cannot be called from within the library.
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace sheaf::server
