// Finds the columns that are totals of others from the first rows, and checks them in every row.
#pragma once

#include <optional>
#include <vector>

#include "table/layout/report_rows.h"
#include "table/totals/entry.h"

namespace sheaf {

class ColumnTotals {
 public:
  // `lines` are the first rows that have figures.
  ColumnTotals(const ReportColumns& columns, std::span<const FigureLine> lines, std::span<const RowView> first_rows,
               const SheetSettings& settings);

  void check(const FigureLine& row);

  // By rising position, which is their `number`. The `place` of one that is not proved is a row.
  std::vector<Total> finish();

 private:
  void check_total(Total& total, std::uint32_t row) const;

  std::vector<Total> totals_;
  std::vector<std::optional<Figure>> figures_;  // Of one row, by position.
};

}  // namespace sheaf
