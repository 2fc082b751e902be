// A doubt is an error for an oddity where a guess would change rows or sums. Unlike other errors it can be accepted
// with accept_findings, which gives the cells as they stand.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/finding.h"

namespace sheaf {

inline constexpr std::string_view kDoubts[] = {
    // Of the header.
    "header_in_doubt", "header_like_data", "title_above_header", "two_row_header",
    // Of rows.
    "note_under_table", "repeated_header", "second_table", "short_row", "shifted_row", "swallowed_lines",
    "totals_disagree", "totals_in_doubt",
    // Of values.
    "assumed_code_page", "missing_style", "placeholder_formulas", "uncached_formula",
    // Of files.
    "ambiguous_date", "ambiguous_number", "copy_name", "cover_sheet", "duplicate_rows", "hidden_sheet",
    "no_common_column", "sheet_moved"};

inline bool is_doubt(std::string_view code) { return std::ranges::contains(kDoubts, code); }

// The fix that accepts a doubt.
inline Fix accepting(std::string label, std::string_view code) {
  return {std::move(label), {{"accept_findings", Json::array({code})}}};
}

}  // namespace sheaf
