#pragma once

// A folder of Google Drive as a store of files. Drive has no paths, so they are made from the names: a slash in a name
// becomes ／, and a Google spreadsheet gets the ending .xlsx, so that one pattern takes it along with workbooks.

#include "connectors/connection.h"
#include "connectors/drive/drive_files.h"

namespace sheaf {

std::unique_ptr<FileStore> open_drive(const ConnectionAccess& access, const std::stop_token& stop);

}  // namespace sheaf
