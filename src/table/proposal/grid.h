// The sample of one sheet as a dense grid, without its empty rows and columns, for the rules that propose layouts.
#pragma once

#include <string>
#include <vector>

#include "table/layout/report_cells.h"
#include "table/rules/value.h"

namespace sheaf::proposal {

enum class Sort : std::uint8_t {
  blank,
  mark,  // "..", "x", "n/a", an error: what stands where there is no value.
  number,
  date,
  boolean,
  word,
};

struct GridCell {
  const Cell* cell = nullptr;
  std::string text;  // As tidy_label() gives it.
  Value value;       // Under the given settings alone, so that it may read two ways.
  double number = 0;
  Sort sort = Sort::blank;

  explicit operator bool() const { return sort != Sort::blank; }
  bool is_year() const {
    return sort == Sort::number && value.shape == Shape::integer && number >= 1800 && number <= 2100;
  }
};

class Grid {
 public:
  Grid(ReportCells sheet, const SheetRules& rules);

  std::size_t height() const { return rows_.size(); }
  std::size_t width() const { return positions_.size(); }
  const GridCell& at(std::size_t row, std::size_t column) const { return cells_[row * width() + column]; }
  const RowView& row(std::size_t index) const { return rows_[index]; }
  std::uint32_t position(std::size_t column) const { return positions_[column]; }
  const ReportCells& sheet() const { return sheet_; }

  std::size_t filled(std::size_t row) const { return filled_[row]; }
  std::size_t first_column(std::size_t row) const;
  const GridCell& first_cell(std::size_t row) const { return at(row, first_column(row)); }
  bool follows_gap(std::size_t row) const { return row > 0 && rows_[row].gap_after(rows_[row - 1].number) > 0; }
  CellRange area_of(std::size_t row, std::size_t column) const {
    return sheet_.area_of(rows_[row].number, position(column));
  }

 private:
  ReportCells sheet_;
  std::vector<std::shared_ptr<const void>> owners_;
  std::vector<RowView> rows_;
  std::vector<std::uint32_t> positions_;
  std::vector<GridCell> cells_;
  std::vector<std::size_t> filled_;
};

}  // namespace sheaf::proposal
