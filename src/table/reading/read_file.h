// Opens a file, or each of the files that an archive holds, and reads its sheets.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/effort.h"
#include "base/file.h"
#include "cells/workbook.h"
#include "table/part.h"
#include "table/read_settings.h"

namespace sheaf {

struct ReadFileOptions {
  std::string last_sheet;                    // The one that was read last time for want of a `sheet`.
  std::vector<SheetInfo>* sheets = nullptr;  // Gets a workbook's sheets, even if reading then fails.
};

// As read_workbook(), under the limits on a file's size.
void read_file(File file, const std::string& path, const ReadSettings& settings, PartSink& sink, const Effort& effort,
               const ReadFileOptions& options = {});

// The same for a file that is already open.
void read_opened_file(Workbook& workbook, const std::string& path, const ReadSettings& settings, PartSink& sink,
                      const Effort& effort, const ReadFileOptions& options);

// What read_file() would read. Of an archive it is `member`, or the first file if that is empty.
std::unique_ptr<Workbook> open_file(File file, const std::string& path, const std::string& member,
                                    const ReadSettings& settings, const std::stop_token& stop);

}  // namespace sheaf
