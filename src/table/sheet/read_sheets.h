#pragma once

#include <string>

#include "cells/workbook.h"
#include "table/part.h"
#include "table/read_settings.h"

namespace sheaf {

// Gives `sink` a part for each sheet that the settings choose. The errors of all of them are thrown together.
void read_sheets(Workbook& workbook, const std::string& path, const SheetSettings& settings, PartSink& sink,
                 const Effort& effort);

}  // namespace sheaf
