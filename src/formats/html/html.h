// The web pages that business systems export as .xls, since Excel opens them. Nothing that a page points to is fetched,
// and no script runs.
#pragma once

#include <memory>
#include <string>

#include "base/file.h"
#include "cells/workbook.h"

namespace sheaf {

// As in Excel, all the tables of a page make one sheet. Null if it has no table of data, as a sign-in page has none.
std::unique_ptr<Workbook> open_html(const File& file, const std::string& encoding);

// The same for MHTML, which packs pages into a MIME message. Each page with a table is a sheet.
std::unique_ptr<Workbook> open_mhtml(const File& file, const std::string& encoding);

}  // namespace sheaf
