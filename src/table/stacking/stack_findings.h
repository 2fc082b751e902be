// What there is to say about the parts of a table, side by side.
#pragma once

#include <span>

#include "table/stack.h"

namespace sheaf {

using PartList = std::span<const StackedPart* const>;

// The file and, where it has one, the sheet.
Place place_of(const StackedPart& part);

// Columns that only some of the parts have.
Findings uneven_columns(PartList parts, const std::vector<Column>& columns);

// A doubt for each part that shares no column with the first, or with one that does.
Findings unrelated_parts(PartList parts);

// Names in the settings that no part has: most likely misspelt.
Findings unknown_columns(PartList parts, const ReadSettings& settings);

}  // namespace sheaf
