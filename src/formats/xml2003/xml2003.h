// XML Spreadsheet 2003, also called SpreadsheetML, which business systems export as .xls.
#pragma once

#include <memory>
#include <string>

#include "base/file.h"
#include "cells/workbook.h"

namespace sheaf {

std::unique_ptr<Workbook> open_xml2003(const File& file, const std::string& encoding);

}  // namespace sheaf
