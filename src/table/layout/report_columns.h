// What each column of a report is for.
#pragma once

#include <vector>

#include "table/layout/figures.h"
#include "table/layout/report_top.h"

namespace sheaf {

enum class ColumnUse : std::uint8_t {
  unnamed,  // A value there is an error, unless `columns` leaves it out.
  label,    // It stays, and says what its row is.
  remark,   // It stays under `unpivot`, and stands after values.
  value,    // It holds the row's figures. Under `unpivot` it becomes rows.
  total,
  skipped,
};

struct ReportColumn {
  std::uint32_t position = 0;
  std::string name;
  ColumnUse use = ColumnUse::value;
  // One for each header row or, where `split` applies, for each of its groups.
  std::vector<std::optional<HeldCell>> parts;
};

class ReportColumns {
 public:
  ReportColumns() = default;
  // Settings that do not fit the header are a bad_file Error.
  ReportColumns(const ReportTop& top, const ReportCells& sheet, const SheetSettings& settings,
                const FigureReader& figures);

  // By position.
  const std::vector<ReportColumn>& all() const { return columns_; }
  std::vector<const ReportColumn*> used_as(ColumnUse use) const;
  ColumnUse use(std::uint32_t position) const { return position < uses_.size() ? uses_[position] : ColumnUse::unnamed; }
  // One more than the last position.
  std::uint32_t width() const { return static_cast<std::uint32_t>(uses_.size()); }
  // Whether most of the first values are numbers.
  bool has_figures() const { return has_figures_; }

  void mark_total(std::uint32_t position);

 private:
  std::vector<ReportColumn> columns_;
  std::vector<ColumnUse> uses_;
  bool has_figures_ = false;
};

// Whether a label matches the column's whole name, or one of its parts.
bool is_named(const ReportColumn& column, const Labels& labels);

}  // namespace sheaf
