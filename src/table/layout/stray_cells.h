// Watches the rows of a report for cells that its layout gives no role.
#pragma once

#include <map>
#include <optional>

#include "table/layout/report_rows.h"

namespace sheaf {

class StrayCells {
 public:
  StrayCells(const ReportColumns& columns, const FigureReader& figures, const Orientation& orientation,
             const SheetSettings& settings);

  void add(const ReportRow& row);

  // The first of the rows at the table's foot that follow a gap and hold one text each; or 0.
  std::uint32_t notes_row() const { return notes_row_; }
  Findings finish();

 private:
  struct Count {
    std::int64_t cells = 0;
    std::vector<std::string> names;

    void note(const std::function<std::string()>& name);
  };

  void check_unnamed(const RowView& row);
  bool starts_table(const ReportRow& row) const;
  Finding ends_here(const char* code, const std::string& message, const HeldCell& start) const;

  const ReportColumns& columns_;
  const FigureReader& figures_;
  Orientation orientation_;
  const SheetSettings& settings_;
  std::optional<Finding> unnamed_;
  std::optional<Finding> past_end_;
  std::optional<HeldCell> gap_start_;  // The first cell after the last gap, until a row has values.
  std::optional<HeldCell> notes_heading_;
  std::uint32_t notes_row_ = 0;
  bool has_data_ = false;
  Count skipped_;
  Count without_values_;
};

}  // namespace sheaf
