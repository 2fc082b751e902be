// The way into every file format.
#pragma once

#include <memory>
#include <string_view>

#include "base/file.h"
#include "cells/workbook.h"
#include "formats/csv/options.h"

namespace sheaf {

// The `format` setting.
enum class Format { automatic, excel, csv, tsv };

// Whether a wildcard takes this file: by its extension, and never a lock file (`~$...`).
bool format_takes(Format format, std::string_view path);

// Opens the file as what its first bytes say it is. `path` is the name that the user knows it by; its extension
// says only whether text was expected, and whether that is tab-separated. What cannot be read is refused as what it is.
std::unique_ptr<Workbook> open_workbook(File file, std::string_view path, Format format, const CsvOptions& csv);

}  // namespace sheaf
