// A part of an xlsb workbook is a run of records: a type and a length of seven bits a byte, then the body
// ([MS-XLSB] 2.1.4).
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "formats/biff/fields.h"
#include "formats/biff/utf16.h"
#include "formats/containers/byte_stream.h"

namespace sheaf {

// [MS-XLSB] 2.3.2.
enum class XlsbRecord : std::uint16_t {
  row = 0,
  blank = 1,
  rk = 2,
  error = 3,
  boolean = 4,
  real = 5,
  text = 6,
  shared_text = 7,
  formula_text = 8,
  formula_number = 9,
  formula_boolean = 10,
  formula_error = 11,
  short_blank = 12,  // 12 to 18 are 1 to 7 without a column.
  short_shared_text = 18,
  string_item = 19,
  name = 39,
  font = 43,
  format = 44,
  style = 47,
  columns = 60,
  rich_text = 62,
  begin_cells = 145,
  end_cells = 146,
  book_properties = 153,
  sheet_entry = 156,
  calculation = 157,
  merge = 176,
  table = 343,
  other_book = 355,
  own_book = 357,
  same_sheet_book = 358,
  extern_sheet = 362,
  shared_formula = 427,
  begin_cell_styles = 617,
  end_cell_styles = 618,
  add_in_book = 667,
};

class XlsbRecords {
 public:
  explicit XlsbRecords(std::unique_ptr<ByteStream> stream) : stream_(std::move(stream)) {}

  // Moves to the next record. False at the end of the part, which has then passed its checksum.
  bool next() {
    constexpr std::size_t kMostHeadBytes = 6;
    if (rest_.size() < kMostHeadBytes) [[unlikely]] {
      refill(kMostHeadBytes);
      if (rest_.empty()) return false;
    }
    type_ = static_cast<XlsbRecord>(take_varint(2));
    const std::uint32_t size = take_varint(4);
    if (rest_.size() < size) [[unlikely]] {
      refill(size);
    }
    body_ = rest_.bytes(size);
    return true;
  }

  XlsbRecord type() const { return type_; }
  Fields body() const { return Fields(body_); }

  // Takes a string off a body, as UTF-8 that is valid until the next call. A missing one is empty.
  std::string_view take_text(Fields& body);

 private:
  std::uint32_t take_varint(unsigned most_bytes) {
    std::uint32_t byte = rest_.u8();
    std::uint32_t value = byte & 0x7F;
    for (unsigned index = 1; byte >= 0x80 && index < most_bytes; ++index) {
      byte = rest_.u8();
      value |= (byte & 0x7F) << (7 * index);
    }
    return value;
  }
  // Makes `bytes` available, unless the part ends first.
  void refill(std::size_t bytes);

  std::unique_ptr<ByteStream> stream_;
  std::vector<char> window_;
  Fields rest_;
  XlsbRecord type_{};
  std::string_view body_;
  Utf16Text text_;
  bool ended_ = false;
};

}  // namespace sheaf
