#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/biff/utf16.h"
#include "formats/containers/decoded_text.h"
#include "formats/xls/records.h"

namespace sheaf {

// Takes strings off records, as UTF-8 that is valid until the next call. In BIFF8 they are Unicode, whatever code page
// the file names. In BIFF5 they are bytes in that code page.
class XlsText {
 public:
  XlsText(bool unicode, std::optional<std::uint16_t> code_page) : unicode_(unicode), code_page_(code_page) {}

  // A string that starts with its length, in one or two bytes.
  std::string_view take(XlsRecords& records, std::size_t length_bytes) {
    return take_characters(records, records.continued_integer(length_bytes));
  }
  // Leaves the records after the string's formatting and phonetic guide, if it has them.
  std::string_view take_characters(XlsRecords& records, std::size_t count);

  // Whether any text beyond ASCII was decoded without the file saying how.
  bool assumed_code_page() const { return converter_ && !code_page_; }

 private:
  std::string_view take_unicode(XlsRecords& records, std::size_t count);
  std::string_view decode(std::string_view bytes);

  bool unicode_;
  std::optional<std::uint16_t> code_page_;
  Converter converter_;
  Utf16Text utf16_;
  std::string decoded_;
};

}  // namespace sheaf
