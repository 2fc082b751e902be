#pragma once

#include "connectors/survey.h"
#include "connectors/file_store.h"

namespace sheaf {

// Folders of text files, or worksheets, by the `format` given. `top_name` stands in for a top that has no name.
Found find_file_tables(const Survey& survey, FileStore& store, const std::string& top_name,
                       const std::stop_token& stop);

}  // namespace sheaf
