#pragma once

#include <string>

#include "cells/workbook.h"
#include "table/read_settings.h"

namespace sheaf {

// If these errors refuse a sheet for its shape, and a layout would read it, they become one finding whose first fix is
// that layout.
void offer_layout(Workbook& workbook, const std::string& path, const SheetSettings& settings, const Effort& effort,
                  Findings& findings);

// The layout that cures a refusal for shape, or null.
const Fix* offered_layout(const Findings& findings);

}  // namespace sheaf
