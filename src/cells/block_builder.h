#pragma once

#include <cstdint>
#include <string_view>

#include "cells/block.h"

namespace sheaf {

// Gathers a reader's cells into blocks that fit the processor's cache, and enforces the limits on columns and on the
// size of cells and rows. Rows must not go backwards. Within a row, cells may come in any order; a position that is
// given twice keeps its last value, as Excel does.
class BlockBuilder {
 public:
  explicit BlockBuilder(BlockSink sink);

  // `row` counts from 1 and `column` from 0. Text that `cell` points at must be kept by keep_alive() or be static.
  [[gnu::always_inline]] void add(std::uint32_t row, std::uint32_t column, Cell cell) {
    if (row != row_) start_row(row, column);
    cell.column = static_cast<std::uint16_t>(column);
    if (column < next_column_ || column >= most_columns_) [[unlikely]] {
      return add_out_of_order(column, cell);
    }
    next_column_ = column + 1;
    [[clang::always_inline]] block_.cells.push_back(cell);
  }

  // Copies the text, which must be UTF-8. Empty text is no cell.
  void add_text(std::uint32_t row, std::uint32_t column, std::string_view text, CellKind kind = CellKind::text);

  // Text that keep_alive() keeps. A small file can name a long one endlessly, so it counts as inflated each time.
  void add_shared_text(std::uint32_t row, std::uint32_t column, std::string_view text) {
    shared_text_bytes_ += std::ssize(text);
    if (!text.empty()) add(row, column, Cell::of_text(text));
  }

  // Said before the row's first cell, and needed only for a row that is hidden or grouped.
  void describe_row(std::uint32_t row, bool hidden, std::uint32_t outline) {
    described_ = {.number = row, .hidden = hidden, .outline = static_cast<std::uint8_t>(std::min(outline, 7U))};
  }

  // The cell that was added last, if it is at this position. A reader sets its flags through this.
  Cell* last_added(std::uint32_t row, std::uint32_t column) {
    const bool there = row == row_ && !block_.cells.empty() && block_.cells.back().column == column;
    return there ? &block_.cells.back() : nullptr;
  }

  // For the cell that was added last.
  void add_sum(const SumFormula& sum);

  // Every block from now on shares this owner, such as a table of shared strings.
  void keep_alive(std::shared_ptr<const void> owner);

  // False once the sink has had enough; the reader should then stop.
  bool wanted() const { return wanted_; }

  // Hands over what is left.
  void finish();

 private:
  void start_row(std::uint32_t row, std::uint32_t column);
  void add_out_of_order(std::uint32_t column, Cell cell);
  void end_row();
  void hand_over();

  BlockSink sink_;
  CellBlock block_;
  Row described_{};
  std::vector<std::shared_ptr<const void>> lasting_owners_;
  std::span<char> free_text_;
  std::int64_t block_text_bytes_ = 0;
  std::int64_t row_text_bytes_ = 0;
  std::int64_t shared_text_bytes_ = 0;
  std::uint32_t row_ = 0;
  std::uint32_t next_column_ = 0;
  std::uint32_t most_columns_;
  bool row_in_order_ = true;
  bool wanted_ = true;
};

}  // namespace sheaf
