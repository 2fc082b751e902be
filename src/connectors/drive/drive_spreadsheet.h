#pragma once

#include "connectors/connection.h"

namespace sheaf {

// A Google spreadsheet as a workbook. It is read through the Sheets API, since Drive exports no more than 10 MB.
Document open_drive_spreadsheet(const ConnectionAccess& access, const std::string& id, const std::string& spool_folder,
                                const std::stop_token& stop);

}  // namespace sheaf
