#pragma once

#include <string>

#include "base/error.h"
#include "cells/workbook.h"
#include "table/part.h"
#include "table/read_settings.h"

namespace sheaf {

// Calls `work`, and names the file in a bad_file Error that it throws.
template <class Work>
auto of_file(const std::string& path, Work work) {
  try {
    return work();
  } catch (Error& error) {
    if (error.failure() == Failure::bad_file) locate(error.findings(), path);
    throw;
  }
}

// Gives `sink` a part for each sheet that the settings choose. The errors of all of them are thrown together.
void read_sheets(Workbook& workbook, const std::string& path, const SheetSettings& settings, PartSink& sink,
                 const Effort& effort);

}  // namespace sheaf
