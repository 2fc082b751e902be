#include "cells/block_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "cells/a1.h"

namespace sheaf {
namespace {

constexpr std::size_t kBlockCells = 32 << 10;
constexpr std::int64_t kBlockTextBytes = 1 << 20;
constexpr std::size_t kTextPageBytes = 64 << 10;

}  // namespace

BlockBuilder::BlockBuilder(BlockSink sink)
    : sink_(std::move(sink)), most_columns_(static_cast<std::uint32_t>(limits().columns.value)) {}

void BlockBuilder::add_text(std::uint32_t row, std::uint32_t column, std::string_view text, CellKind kind) {
  if (text.empty()) return;
  if (row != row_) start_row(row, column);  // First, since it may hand the block over.
  const Limits& most = limits();
  row_text_bytes_ += std::ssize(text);
  block_text_bytes_ += std::ssize(text);
  if (std::ssize(text) > most.cell_bytes.value) {
    most.cell_bytes.refuse("the size of a cell", {.cell = cell_name(row, column)});
  }
  if (row_text_bytes_ > most.row_bytes.value) {
    most.row_bytes.refuse("the size of a row", {.cell = cell_name(row, column)});
  }
  if (text.size() > free_text_.size()) {
    const std::size_t size = std::max(text.size(), kTextPageBytes);
    auto page = std::make_shared_for_overwrite<char[]>(size);
    free_text_ = {page.get(), size};
    block_.owners.emplace_back(std::move(page));
  }
  std::ranges::copy(text, free_text_.begin());
  add(row, column, Cell::of_text({free_text_.data(), text.size()}, kind));
  free_text_ = free_text_.subspan(text.size());
}

void BlockBuilder::add_sum(const SumFormula& sum) {
  Cell* cell = last_added(sum.row, sum.column);
  // A position that is given again and again must not fill the memory.
  if (cell == nullptr || cell->sum || block_.sums.size() >= block_.cells.size()) return;
  cell->sum = true;
  block_.sums.push_back(sum);
}

void BlockBuilder::keep_alive(std::shared_ptr<const void> owner) { lasting_owners_.push_back(std::move(owner)); }

void BlockBuilder::finish() {
  end_row();
  hand_over();
}

void BlockBuilder::start_row(std::uint32_t row, std::uint32_t column) {
  if (row < row_) {
    fail_file("damaged_file", fmt::format("row {} is stored after row {}.", row, row_),
              "Open the file in a spreadsheet program and save it again.", {.cell = cell_name(row, column)});
  }
  end_row();
  if (block_.cells.size() >= kBlockCells || block_text_bytes_ >= kBlockTextBytes) hand_over();
  if (block_.cells.capacity() == 0) block_.cells.reserve(kBlockCells + 256);
  block_.rows.push_back({.number = row, .first = static_cast<std::uint32_t>(block_.cells.size()), .count = 0});
  if (described_.number == row) {
    block_.rows.back().hidden = described_.hidden;
    block_.rows.back().outline = described_.outline;
  }
  row_ = row;
  next_column_ = 0;
  row_text_bytes_ = 0;
}

void BlockBuilder::add_out_of_order(std::uint32_t column, Cell cell) {
  if (column >= most_columns_) limits().columns.refuse("the number of columns", {.cell = cell_name(row_, column)});
  block_.cells.push_back(cell);
  row_in_order_ = false;
  // One position given endlessly must not fill the memory.
  if (block_.cells.size() - block_.rows.back().first > std::size_t{2} * most_columns_) end_row();
}

void BlockBuilder::end_row() {
  if (block_.rows.empty()) return;
  Row& row = block_.rows.back();
  if (!row_in_order_) {
    const auto first = block_.cells.begin() + row.first;
    std::reverse(first, block_.cells.end());  // The last of each position then comes first, and stays.
    std::ranges::stable_sort(first, block_.cells.end(), {}, &Cell::column);
    block_.cells.erase(std::ranges::unique(first, block_.cells.end(), {}, &Cell::column).begin(), block_.cells.end());
    row_in_order_ = true;
  }
  row.count = static_cast<std::uint32_t>(block_.cells.size()) - row.first;
}

void BlockBuilder::hand_over() {
  limits().inflated_bytes.check(shared_text_bytes_, "the size of the sheet's text");
  CellBlock block = std::exchange(block_, {});
  free_text_ = {};
  block_text_bytes_ = 0;
  block.owners.insert(block.owners.end(), lasting_owners_.begin(), lasting_owners_.end());
  if (wanted_ && !block.rows.empty()) wanted_ = sink_(std::move(block));
}

}  // namespace sheaf
