// The settings that single cells suggest: title cells, marks for "no value", and how numbers and dates are written.
#pragma once

#include "table/proposal/framed_table.h"

namespace sheaf::proposal {

// Pairs of a label and what stands beside it, above the header.
std::vector<std::pair<std::string, std::string>> find_title_cells(const FramedTable& table);

// null_values, decimal_separator and date_order, where the cells call for them.
Json value_settings(const FramedTable& table, const SheetRules& rules, bool has_other_files);

}  // namespace sheaf::proposal
