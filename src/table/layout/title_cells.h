// Finds the cells that the setting `cells` names.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "table/layout/held_cell.h"
#include "table/layout/labels.h"
#include "table/layout/report_cells.h"

namespace sheaf {

class TitleCells {
 public:
  struct Found {
    ColumnCells::Source where;
    std::optional<HeldCell> value;  // Nothing if that cell is empty.
    std::optional<ColumnCells::Source> label;
  };

  TitleCells(const std::vector<TitleCell>& wanted, const ReportCells& sheet);

  // Takes every row of the sheet, from the top.
  void add(const RowView& row);

  bool has_all() const { return std::ranges::all_of(searches_, &Search::settled); }

  // One for each that is wanted. A label that no cell holds is a bad_file Error.
  std::vector<Found> finish() const;

 private:
  struct Search {
    const TitleCell& wanted;
    Labels label;
    std::optional<Found> found;
    bool settled = false;
  };

  void find_label(Search& search, const RowView& row) const;

  const ReportCells& sheet_;
  std::vector<Search> searches_;
};

}  // namespace sheaf
