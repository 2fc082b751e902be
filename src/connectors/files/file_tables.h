#pragma once

#include "connectors/connection.h"
#include "connectors/survey.h"

namespace sheaf {

// Folders of text files, or worksheets, by the `format` given.
Found find_file_tables(const Survey& survey, const ConnectionAccess& access, const std::stop_token& stop);

}  // namespace sheaf
