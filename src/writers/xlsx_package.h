// All of a one-sheet workbook but the sheet's cells.
#pragma once

#include <stop_token>
#include <string>

namespace sheaf {

// A cell's `s` attribute.
enum class XlsxStyle { plain, heading, date, timestamp, utc_timestamp, time };

// Zips the worksheet XML in the file `sheet_path` with the other parts, into the new file `path`.
// `table_xml` is the part that the sheet refers to as rId1, or empty.
void write_xlsx_package(const std::string& path, const std::string& sheet_path, const std::string& table_xml,
                        const std::stop_token& stop);

}  // namespace sheaf
