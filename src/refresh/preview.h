#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/effort.h"
#include "cells/workbook.h"
#include "connectors/file_store.h"
#include "local_sources/local_access.h"
#include "store/home.h"
#include "store/input_rights.h"
#include "table/table_file.h"

namespace sheaf {

struct Preview {
  std::vector<std::string> expansions;  // The path with its placeholders filled in, once for each combination.
  std::vector<Item> files;              // All that match, in order. None for a Google Sheet.
  std::vector<SheetInfo> sheets;        // Of the first file, or the spreadsheet's tabs. None for CSV.
  std::size_t files_read = 0;           // Only the first few are read.
  std::unique_ptr<TableFile> table;     // Their rows. Null if they cannot be read: `findings` then holds the errors.
  Findings findings;
  Json proved = Json::object();  // The settings that those files prove, as proved_settings() gives them.
};

// What a datasource, saved or not, would read. It changes nothing. When not even the files can be listed, that is
// thrown.
Preview preview(const LocalAccess& local, const Effort& effort);

}  // namespace sheaf
