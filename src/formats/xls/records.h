// An xls workbook is a run of records: a type and a length of two bytes each, then the body ([MS-XLS] 2.1.4).
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "formats/biff/fields.h"
#include "formats/compound/compound_file.h"

namespace sheaf {

// [MS-XLS] 2.3.
enum class XlsRecord : std::uint16_t {
  biff2_integer = 0x0002,  // 2 to 5 are the cells of Excel 2.
  biff2_bool_or_error = 0x0005,
  formula = 0x0006,
  eof = 0x000A,
  extern_sheet = 0x0017,
  name = 0x0018,
  date_1904 = 0x0022,
  file_pass = 0x002F,
  font = 0x0031,
  continued = 0x003C,
  code_page = 0x0042,
  uncalculated = 0x005E,
  columns = 0x007D,
  sheet_options = 0x0081,
  sheet_entry = 0x0085,
  multiple_rk = 0x00BD,
  rich_label = 0x00D6,
  style = 0x00E0,
  merges = 0x00E5,
  shared_strings = 0x00FC,
  shared_label = 0x00FD,
  linked_book = 0x01AE,
  dimensions = 0x0200,
  number = 0x0203,
  label = 0x0204,
  bool_or_error = 0x0205,
  biff3_formula = 0x0206,
  formula_text = 0x0207,
  row = 0x0208,
  array_formula = 0x0221,
  data_table = 0x0236,
  rk = 0x027E,
  biff4_formula = 0x0406,
  format = 0x041E,
  shared_formula = 0x04BC,
  bof = 0x0809,
  table = 0x0872,
  table_extras = 0x0877,
  external_table = 0x0878,
};

// Where the workbook's globals, or one of its sheets, lie in the stream.
struct XlsExtent {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

// Reads records through a window. Running out of them is a damaged file: each extent ends with an EOF record.
class XlsRecords {
 public:
  XlsRecords(const CompoundStream& stream, XlsExtent extent, std::size_t window_bytes = 128 << 10);

  // Moves to the next record.
  XlsRecord next() {
    const XlsRecord type = peek();
    std::uint16_t size = 0;
    std::memcpy(&size, window_.data() + at_ + 2, sizeof size);
    need(kHeadBytes + size);
    body_ = Fields({window_.data() + at_ + kHeadBytes, size});
    at_ += kHeadBytes + size;
    return type;
  }

  // What is left of the current record.
  Fields& body() { return body_; }

  // The type of the next record. The current body is not valid afterwards.
  XlsRecord peek() {
    need(kHeadBytes);
    XlsRecord type{};
    std::memcpy(&type, window_.data() + at_, sizeof type);
    return type;
  }

  // Of the next record.
  std::int64_t offset() const { return window_offset_ + static_cast<std::int64_t>(at_); }
  // Costs nothing within the window.
  void seek(std::int64_t offset);

  // Long contents go on in CONTINUE records. These three follow them; more() is false where the contents end.
  bool more();
  std::uint32_t continued_integer(std::size_t bytes);
  void skip_continued(std::uint64_t bytes);

 private:
  static constexpr std::size_t kHeadBytes = 4;

  void need(std::size_t bytes) {
    if (window_.size() - at_ < bytes) [[unlikely]] {
      refill(bytes);
    }
  }
  void refill(std::size_t bytes);

  const CompoundStream& stream_;
  std::int64_t end_;
  std::size_t window_bytes_;
  std::string window_;
  std::int64_t window_offset_;
  std::size_t at_ = 0;
  Fields body_;
};

}  // namespace sheaf
