// The files of any FileStore, as a TableSource.
#pragma once

#include "connectors/table_source.h"

namespace sheaf {

const SourceType& files_source_type();

// Reads the files that the setting `path` takes or, if it is given, only the one at `only_path`.
std::unique_ptr<TableSource> open_file_source(std::unique_ptr<FileStore> store, const SourceSetup& setup,
                                              const std::string& only_path = {});

}  // namespace sheaf
