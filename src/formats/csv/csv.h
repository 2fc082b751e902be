#pragma once

#include <cstddef>
#include <memory>

#include "base/file.h"
#include "cells/workbook.h"
#include "formats/csv/chunker.h"
#include "formats/csv/options.h"

namespace sheaf {

// Reads delimited text. Where neither the options nor the file name a delimiter, it is a tab if `tab_separated`, and is
// otherwise found from the first lines.
std::unique_ptr<Workbook> open_csv(File file, const CsvOptions& options, bool tab_separated,
                                   std::size_t chunk_bytes = CsvChunker::kChunkBytes);

}  // namespace sheaf
