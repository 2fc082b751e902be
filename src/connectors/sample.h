// Reading only the first rows of a table, by the same rules as a refresh.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/error.h"
#include "cells/workbook.h"
#include "connectors/file_store.h"
#include "table/part.h"
#include "table/read_settings.h"

namespace sheaf {

struct Sample {
  std::vector<PartColumn> columns;  // None for an empty sheet.
  bool has_rows = false;
  bool has_more = false;  // The sheet goes on after the sample.
  Spelling spelling;
};

// The reader stops after `rows` rows below the header. A sheet that is no table is a bad_file Error.
Sample sample_sheet(Workbook& workbook, const std::string& path, const SheetSettings& settings, std::int64_t rows,
                    const std::stop_token& stop);

// The same for a text file, of which only as much is fetched as those rows need.
Sample sample_text_file(FileStore& store, const Item& file, const SheetSettings& settings, std::int64_t rows,
                        const std::stop_token& stop);

// Fetches and opens the whole file. One that is too large, or gone, is a bad_file Error.
std::unique_ptr<Workbook> fetch_workbook(FileStore& store, const Item& file, const SheetSettings& settings,
                                         const std::stop_token& stop);

// The warning for a file or sheet that is left out. An Error that is not that file's own is thrown on.
Finding unreadable_warning(const Error& error, const std::string& path);

}  // namespace sheaf
