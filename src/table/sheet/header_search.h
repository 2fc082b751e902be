#pragma once

#include <cstddef>
#include <span>

#include "base/finding.h"
#include "cells/a1.h"
#include "table/rules/layout.h"

namespace sheaf {

// How many rows find_header() wants to see, where the sheet has as many.
inline constexpr std::size_t kHeaderLookahead = 120;

// The index of the header among `rows`, which start at the row that `header` names, or for `auto` at the top of the
// window. A header that is in doubt is a bad_file Error, unless the doubt is accepted.
std::size_t find_header(std::span<const RowView> rows, const CellRange& window, const SheetRules& rules,
                        Findings& findings);

// For `header: none`: a bad_file Error if a file that is read unattended has come to have a header.
void check_no_header(std::span<const RowView> rows, const SheetRules& rules);

}  // namespace sheaf
