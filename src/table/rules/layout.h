// The rows of a sheet on their way to being typed, and where its columns are.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cells/a1.h"
#include "cells/cell.h"
#include "table/column_cells.h"
#include "table/column_type.h"
#include "table/read_settings.h"
#include "table/rules/name_hint.h"
#include "table/rules/value.h"

namespace sheaf {

// What a row's formulas make of it.
enum class RowFormula : std::uint8_t {
  none,
  sum,    // A cell adds up other rows of its own column.
  other,  // The same, but it is no plain sum, or its result was not saved.
};

struct RowView {
  std::span<const Cell> cells;  // At least one is not blank.
  std::uint32_t number = 0;
  std::uint32_t fields = 0;  // As in Row.
  std::uint32_t line = 0;
  bool hidden = false;
  bool adjoins = false;  // No empty row lies just above it, though hidden ones may have been left out.
  std::uint8_t outline = 0;
  RowFormula formula = RowFormula::none;

  // How many empty rows lie between it and the row before it, which has this number.
  std::uint32_t gap_after(std::uint32_t previous) const { return adjoins ? 0 : number - previous - 1; }
  std::int64_t text_bytes() const {
    std::int64_t bytes = 0;
    for (const Cell& cell : cells) bytes += cell.text_bytes();
    return bytes;
  }
};

struct Rows {
  std::vector<RowView> rows;
  std::vector<std::shared_ptr<const void>> owners;  // Of the cells and their text.
};

struct LayoutColumn {
  std::string name;
  std::string source_name;
  std::uint32_t position = 0;
  std::optional<ColumnType> declared;
  bool fill_down = false;
  std::shared_ptr<const ColumnCells> cells;  // Set where a layout has moved its values.
  NameHint hint;
  std::string date_pattern;  // From date_formats.

  bool wants_date() const {
    return declared && (declared->id == TypeId::date || declared->id == TypeId::timestamp ||
                        (!date_pattern.empty() && declared->id != TypeId::text));
  }
  std::string cell(std::uint32_t number) const { return cells ? cells->cell(number) : cell_name(number, position); }
};

struct Layout {
  static constexpr std::int32_t kLeftOut = -1;
  static constexpr std::int32_t kUnnamed = -2;  // A value there is an error.

  std::vector<LayoutColumn> columns;
  std::vector<std::int32_t> slots;  // For each position in the sheet: an index into `columns`, or one of the above.
  std::int32_t slot_beyond = kUnnamed;
  std::vector<std::string> left_out;

  std::int32_t slot(std::uint32_t position) const { return position < slots.size() ? slots[position] : slot_beyond; }
};

// What the rules need to know of a sheet beside its cells.
struct SheetRules {
  const SheetSettings& settings;
  std::optional<std::string> delimiter;  // Of a CSV file.
  bool untyped = delimiter.has_value();  // As Workbook::untyped(): text may spell numbers and dates.
  std::string path;

  bool csv() const { return delimiter.has_value(); }
  ValueRules value_rules(Conventions conventions = {}) const {
    return {conventions, settings.null_values, untyped, settings.negative_marks};
  }
  // Whether accept_findings accepts this doubt for the file.
  bool accepts(std::string_view code, const std::string& column = {}) const {
    return std::ranges::any_of(settings.accepted_doubts, [&](const AcceptedFinding& doubt) {
      return doubt.matches(code, {.file = path, .column = column});
    });
  }
};

}  // namespace sheaf
