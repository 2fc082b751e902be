// The rows under a report's header, each with what its own cells show it to be.
#pragma once

#include <functional>

#include "table/layout/report_columns.h"

namespace sheaf {

struct ReportRow {
  enum class Kind : std::uint8_t {
    data,        // It has values. It may yet prove to be a total.
    label_only,  // A heading, an item without values, or a note.
    banner,      // One text over the values, such as "percent".
    skipped,     // By skip_labels.
    header,      // The header again.
  };

  const RowView& view;
  Kind kind = Kind::data;
  const Cell* label = nullptr;  // The last of its labels, or the banner. Null if it has none.
  std::uint32_t labels = 0;
  TotalLabel claim = TotalLabel::none;
  const Cell* claimant = nullptr;  // The label that makes the claim, or else `label`.
  bool after_gap = false;

  std::string name() const;
};

class ReportRows {
 public:
  using Consumer = std::function<void(const ReportRow& row, const Rows& block)>;

  ReportRows(ReportCells& sheet, const ReportTop& top, const ReportColumns& columns, const FigureReader& figures,
             const LayoutSettings& layout);

  // Reads the sheet once more, up to the table's end.
  void read(const Consumer& consume) const;

  ReportRow classify(const RowView& row) const;
  // A figure's place is its column's position.
  FigureLine line_of(const ReportRow& row) const;

 private:
  void note_label(ReportRow& row, const Cell& cell) const;
  bool is_banner(const RowView& row, const Cell& cell) const;

  ReportCells& sheet_;
  const ReportTop& top_;
  const ReportColumns& columns_;
  const FigureReader& figures_;
  const LayoutSettings& layout_;
  Labels totals_;
  Labels skipped_;
};

}  // namespace sheaf
