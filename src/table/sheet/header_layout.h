// From column names to the columns of the table, under `columns`, `rename`, `column_types` and `fill_down`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/finding.h"
#include "table/rules/layout.h"

namespace sheaf {

struct HeaderName {
  std::string text;
  std::uint32_t position = 0;
  std::shared_ptr<const ColumnCells> cells;  // As in LayoutColumn.
};

std::vector<HeaderName> names_in(const RowView& header);

// Whether `columns` is set, and the row has most of its names.
bool has_wanted_columns(const RowView& row, const SheetSettings& settings);

// `row` is where the names are, for findings, and `first_column` is the position that column_1 means. Repeated and
// reserved names are a bad_file Error.
Layout make_layout(const std::vector<HeaderName>& names, std::uint32_t row, const SheetSettings& settings,
                   Findings& findings, std::uint32_t first_column);

}  // namespace sheaf
