// A sheet's first cells with the role of each, beside the table that they give. The layout editor draws this.
#pragma once

#include <string>
#include <vector>

#include "table/proposal/cell_roles.h"
#include "table/proposal/sampled_workbook.h"
#include "table/proposal/table_preview.h"

namespace sheaf {

struct ViewedCell {
  std::uint32_t row = 0;     // From 1.
  std::uint32_t column = 0;  // From 0.
  std::string text;
  bool is_number = false;
  bool bold = false;
  std::uint32_t indent = 0;  // By its format and its row's outline level. Leading spaces stay in the text.
  CellRole role = CellRole::none;
};

enum class TotalsState { none, agree, disagree };

struct SheetView {
  std::string sheet;
  std::vector<std::string> sheets_read;  // All that the settings choose.
  std::vector<ViewedCell> cells;         // Those that are not blank, row by row.
  std::vector<CellRange> merges;
  bool has_more = false;  // There are cells beyond these.
  TablePreview preview;   // Empty if the sheet cannot be read. A doubt alone does not keep it from being shown.
  std::int64_t rows = 0;  // Of the table, as far as the sample goes.
  TotalsState totals = TotalsState::none;
  Findings findings;  // Of this sheet, the errors too.
};

struct ViewRequest {
  std::string sheet;  // Which of those that the settings choose. Empty for the first.
  std::uint32_t rows = 100;
  std::uint32_t columns = 60;
  std::size_t preview_rows = 200;
};

// What is amiss with the settings on this sheet is among the findings. A file that cannot be opened is thrown.
SheetView view_sheet(SampledWorkbook& workbook, const SheetSettings& settings, const ViewRequest& request,
                     const Effort& effort);

}  // namespace sheaf
