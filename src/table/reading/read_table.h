// Cells to typed parts, by the rules of docs/reference/tables.md.
#pragma once

#include <string>

#include "base/effort.h"
#include "base/error.h"
#include "base/file.h"
#include "cells/workbook.h"
#include "table/part.h"
#include "table/read_settings.h"

namespace sheaf {

// Gives `sink` a part for each sheet that the settings choose. What keeps the workbook from being a table is thrown
// as a bad_file Error that names `path`; parts that the sink got before then are void. A sheet that is refused for
// its shape gets a proposed layout as its fix.
void read_workbook(Workbook& workbook, const std::string& path, const SheetSettings& settings, PartSink& sink,
                   const Effort& effort);

// The warning that stands for a bad_file Error under `on_error: skip`.
Finding skipped_file_warning(const Error& error);

}  // namespace sheaf
