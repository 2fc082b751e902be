#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "base/file.h"

namespace sheaf {

using Converter = std::shared_ptr<void>;  // An iconv_t.

// From `encoding` to UTF-8. Null if that encoding is not known.
Converter open_converter(const std::string& encoding);
bool encoding_exists(const std::string& name);

// A file's text as UTF-8 that is yet to be validated: what its encoding does not allow comes out as the byte 0xFF, so
// that whoever counts the lines can say where it is.
class DecodedText {
 public:
  DecodedText(const File& file, const std::string& encoding);

  // Returns the bytes written, which may be a few short of `into` anywhere in the file.
  std::size_t read(std::span<char> into);
  bool ended() const { return file_ended_ && pending_.empty(); }

 private:
  std::size_t read_file(std::span<char> into);
  void read_pending();

  const File& file_;
  std::int64_t offset_ = 0;
  bool file_ended_ = false;
  Converter converter_;  // Null for UTF-8.
  std::string raw_;
  std::span<char> pending_;  // The end of raw_, which is not yet converted.
};

}  // namespace sheaf
