#include "connectors/google/grid/spooled_tab.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "cells/block_builder.h"

namespace sheaf {
namespace {

// How many groups lie around each row.
class OutlineLevels {
 public:
  explicit OutlineLevels(const std::vector<CellRange>& groups) {
    for (const CellRange& group : groups) {
      firsts_.push_back(group.first_row);
      lasts_.push_back(group.last_row);
    }
    std::ranges::sort(firsts_);
    std::ranges::sort(lasts_);
  }

  std::uint32_t of(std::uint32_t row) const {
    return static_cast<std::uint32_t>((std::ranges::upper_bound(firsts_, row) - firsts_.begin()) -
                                      (std::ranges::lower_bound(lasts_, row) - lasts_.begin()));
  }

 private:
  std::vector<std::uint32_t> firsts_;
  std::vector<std::uint32_t> lasts_;
};

void unpack_rows(const PackedRows& page, std::uint32_t last_row, const OutlineLevels& levels, BlockBuilder& builder) {
  std::string_view rest = page.cells;
  for (const PackedRow& row : page.rows) {
    if (row.number > last_row || !builder.wanted()) return;
    builder.describe_row(row.number, row.hidden != 0, levels.of(row.number));
    for (std::string_view cells = rest.substr(0, row.size); !cells.empty();) {
      Cell cell = PackedRows::take_cell(cells);
      const bool is_sum = cell.sum;
      cell.sum = false;  // Until the builder has its range.
      if (PackedRows::has_text(cell.kind)) {
        builder.add_text(row.number, cell.column, cell.text(), cell.kind);
        if (cell.bold) builder.last_added(row.number, cell.column)->bold = true;
      } else {
        builder.add(row.number, cell.column, cell);
      }
      if (is_sum) builder.add_sum(PackedRows::take_sum(cells, row.number, cell.column));
    }
    rest.remove_prefix(row.size);
  }
}

}  // namespace

SpooledTab::SpooledTab(const std::string& spool_folder, SheetInfo sheet, std::vector<NamedRange> named_ranges,
                       TabShape shape)
    : file_(File::anonymous(spool_folder)),
      sheets_{std::move(sheet)},
      named_ranges_(std::move(named_ranges)),
      shape_(std::move(shape)) {}

std::string SpooledTab::digest() const {
  Digest digest;
  digest.add(row_digest_.hex()).add(cell_digest_.hex());
  const SheetNotes& notes = shape_.notes;
  for (const auto* ranges : {&notes.merges, &notes.hidden_columns, &notes.totals_rows, &shape_.row_groups}) {
    digest.add(std::to_string(ranges->size()));
    digest.add_bytes(ranges->data(), ranges->size() * sizeof(CellRange));
  }
  return digest.hex();
}

bool SpooledTab::add_page(const PackedRows& page, const CellRange& cells) {
  std::span<const PackedRow> rows = page.rows;
  std::string_view bytes = page.cells;
  if (!pages_.empty()) {
    const bool overlap_filled = !rows.empty() && rows.front().number == cells.first_row;
    if (bytes.substr(0, overlap_filled ? rows.front().size : 0) != last_row_) return false;
    bytes.remove_prefix(last_row_.size());
    rows = rows.subspan(overlap_filled ? 1 : 0);
  }
  const bool last_filled = !rows.empty() && rows.back().number == cells.last_row;
  last_row_ = bytes.substr(bytes.size() - (last_filled ? rows.back().size : 0));
  for (const PackedRow& row : rows) {
    unticked_rows_ = row.only_unticked_boxes != 0 ? unticked_rows_ + 1 : 0;
    if (unticked_rows_ == 0) last_data_row_ = row.number;
  }
  file_.write({reinterpret_cast<const char*>(rows.data()), rows.size_bytes()});
  file_.write(bytes);
  row_digest_.add_bytes(rows.data(), rows.size_bytes());
  cell_digest_.add_bytes(bytes.data(), bytes.size());
  pages_.push_back({rows.size(), bytes.size()});
  return true;
}

SheetNotes SpooledTab::read(std::size_t /*sheet*/, const BlockSink& sink, const Effort& effort) {
  BlockBuilder builder(sink);
  const OutlineLevels levels(shape_.row_groups);
  PackedRows page;
  std::size_t offset = 0;
  for (auto size = pages_.begin(); size != pages_.end() && builder.wanted(); ++size) {
    throw_if_cancelled(effort.stop);
    page.rows.resize(size->rows);
    page.cells.resize(size->cell_bytes);
    const std::span<char> row_bytes(reinterpret_cast<char*>(page.rows.data()), size->rows * sizeof(PackedRow));
    for (const std::span<char> into : {row_bytes, std::span(page.cells)}) {
      offset += file_.read_at(static_cast<std::int64_t>(offset), into);
    }
    unpack_rows(page, last_data_row_, levels, builder);
  }
  builder.finish();

  SheetNotes notes = shape_.notes;
  if (unticked_rows_ != 0) {
    notes.findings.push_back(make_notice("unticked_rows",
                                         fmt::format("left out {} below the data with nothing but unticked checkboxes.",
                                                     count_of(unticked_rows_, "row")),
                                         "Such a row is read as soon as anything is entered in it, or below it.", {},
                                         unticked_rows_));
  }
  return notes;
}

}  // namespace sheaf
