#include "table/layout/frame.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace sheaf {

HeaderPlace::HeaderPlace(const SheetSettings& settings, const CellRange& window)
    : settings_(settings), window_(window), label_(settings.layout.header_at) {
  if (label_.empty() && settings.header == HeaderRule::row) first_row_ = window.first_row + settings.header_row - 1;
}

// Without a label, the header starts in the first row that is neither a title nor a line such as "Period: | March".
bool HeaderPlace::starts_header(const RowView& row) const {
  if (!label_.empty()) return label_.match_any(row);
  const Cell& first = first_filled(row);
  if (first.kind == CellKind::text && trim(first.text()).ends_with(':')) return false;
  // A lone text beside the first column may be a name over several columns.
  return count_filled(row) > 1 || (settings_.layout.header_rows > 1 && first.column > window_.first_column);
}

HeaderPlace::Zone HeaderPlace::zone_of(const RowView& row) {
  if (settings_.header == HeaderRule::none) return Zone::below;
  has_rows_ = true;
  if (first_row_ == 0 && starts_header(row)) first_row_ = row.number;
  if (first_row_ == 0 || row.number < first_row_) return Zone::above;
  if (row.number - first_row_ >= settings_.layout.header_rows) return Zone::below;
  has_names_ = true;
  return Zone::header;
}

void HeaderPlace::require_found() const {
  if (!has_rows_ || has_names_) return;
  if (!label_.empty()) {
    fail_file("header_not_found",
              fmt::format("no cell holds {}, the label that header_at gives for the header.",
                          in_quotes(settings_.layout.header_at)),
              "Check that this is the right file and sheet, or set header_at to a text in the header's first row.");
  }
  fail_file("header_not_found",
            first_row_ == 0 ? "no row looks like a header." : fmt::format("row {} is empty.", first_row_),
            "Set header_at to a text in the header's first row.");
}

bool TableEnd::is_past(const RowView& row) {
  past_ =
      past_ || (at_gap_ && previous_row_ != 0 && row.gap_after(previous_row_) > 0) || label_.match(first_filled(row));
  previous_row_ = row.number;
  return past_;
}

}  // namespace sheaf
