#pragma once

#include <string>
#include <string_view>

#include "base/file.h"
#include "formats/containers/byte_stream.h"
#include "formats/containers/decoded_text.h"

namespace sheaf {

// An HTML or XML file as valid UTF-8, from its first tag on and without an XML declaration. Its encoding is that of its
// byte order mark; else `setting`, unless that is the default; else `declared`; else the one that the file names.
class MarkupText : public ByteStream {
 public:
  MarkupText(const File& file, const std::string& setting, std::string_view declared = {});

  std::size_t read(std::span<char> into) override;

 private:
  void decode_more();

  std::string encoding_;
  DecodedText source_;
  std::string text_;
  std::size_t checked_ = 0;  // The bytes at the start of text_ that are known to be whole characters.
};

// The value of `name=value`, with or without quotes, in a tag or a MIME header. `name` is in lower case, with its "=".
std::string_view parameter_value(std::string_view text, std::string_view name);

}  // namespace sheaf
