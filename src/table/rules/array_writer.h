#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

#include "table/column_type.h"

namespace arrow {
class Array;
class ResizableBuffer;
}  // namespace arrow

namespace sheaf {

// Fills an Arrow array of known length, in which every row is null until it is put. Arrow's builders check a capacity
// and return a status for each value, and need each null appended.
class ArrayWriter {
 public:
  ArrayWriter(ColumnType type, std::int64_t rows);

  // `Stored` must be the type's own: int32 for a date, int64, double, or 16 bytes for a decimal.
  template <class Stored>
  void put(std::int64_t row, Stored value) {
    std::memcpy(values_ + row * sizeof value, &value, sizeof value);
    mark_valid(row);
  }

  void put_boolean(std::int64_t row, bool value) {
    values_[row >> 3] |= static_cast<std::uint8_t>((value ? 1 : 0) << (row & 7));
    mark_valid(row);
  }

  // Rows must rise.
  void put_text(std::int64_t row, std::string_view text) {
    if (text_size_ + text.size() > text_capacity_) [[unlikely]] {
      grow_text(text.size());
    }
    copy_text(text, text_ + text_size_);
    text_size_ += text.size();
    const auto end = static_cast<std::int32_t>(text_size_);
    std::memcpy(values_ + (row + 1) * sizeof end, &end, sizeof end);
    mark_valid(row);
  }

  std::shared_ptr<arrow::Array> finish();

 private:
  // Most texts are short, and two moves that may overlap cost less than a call.
  static void copy_text(std::string_view text, std::uint8_t* to) {
    const auto copy_ends = [&](std::size_t width) {
      std::memcpy(to, text.data(), width);
      std::memcpy(to + text.size() - width, text.data() + text.size() - width, width);
    };
    if (text.size() < 4 || text.size() > 32) {
      text.copy(reinterpret_cast<char*>(to), text.size());
    } else if (text.size() <= 8) {
      copy_ends(4);
    } else if (text.size() <= 16) {
      copy_ends(8);
    } else {
      copy_ends(16);
    }
  }
  void mark_valid(std::int64_t row) {
    validity_[row >> 3] |= static_cast<std::uint8_t>(1 << (row & 7));
    ++valid_rows_;
  }
  void grow_text(std::size_t more);

  std::uint8_t* validity_;
  std::uint8_t* values_;
  std::uint8_t* text_ = nullptr;
  std::size_t text_size_ = 0;
  std::size_t text_capacity_ = 0;
  std::int64_t valid_rows_ = 0;
  std::int64_t rows_;
  ColumnType type_;
  std::shared_ptr<arrow::ResizableBuffer> validity_buffer_;
  std::shared_ptr<arrow::ResizableBuffer> values_buffer_;
  std::shared_ptr<arrow::ResizableBuffer> text_buffer_;
};

}  // namespace sheaf
