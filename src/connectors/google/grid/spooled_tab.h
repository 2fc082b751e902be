#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/digest.h"
#include "base/file.h"
#include "cells/workbook.h"
#include "connectors/google/grid/packed_rows.h"

namespace sheaf {

// What the spreadsheet says of a tab beside its cells.
struct TabShape {
  SheetNotes notes;
  std::vector<CellRange> row_groups;
};

// The pages of one tab in a nameless file, as a workbook of one sheet. Memory holds one page at a time.
class SpooledTab final : public Workbook {
 public:
  SpooledTab(const std::string& spool_folder, SheetInfo sheet, std::vector<NamedRange> named_ranges, TabShape shape);

  // Each page after the first starts with the last row of the one before. False if that row is no longer the same.
  bool add_page(const PackedRows& page, const CellRange& cells);

  void set_hidden_columns(std::vector<CellRange> columns) { shape_.notes.hidden_columns = std::move(columns); }

  bool has_data() const { return last_data_row_ != 0; }
  // Of the cells, their places and the tab's shape, wherever the pages were cut.
  std::string digest() const;

  const std::vector<SheetInfo>& sheets() const override { return sheets_; }
  std::vector<NamedRange> named_ranges() override { return named_ranges_; }
  SheetNotes read(std::size_t sheet, const BlockSink& sink, const Effort& effort) override;
  SheetNotes survey(std::size_t /*sheet*/, const Effort& /*effort*/) override { return shape_.notes; }

 private:
  struct PageSize {
    std::size_t rows;
    std::size_t cell_bytes;
  };

  File file_;
  std::vector<SheetInfo> sheets_;
  std::vector<NamedRange> named_ranges_;
  TabShape shape_;
  std::vector<PageSize> pages_;
  Digest row_digest_;
  Digest cell_digest_;
  std::string last_row_;             // The cells of the last row of the last page.
  std::uint32_t last_data_row_ = 0;  // Below it there are only unticked checkboxes,
  std::int64_t unticked_rows_ = 0;   // in so many rows.
};

}  // namespace sheaf
