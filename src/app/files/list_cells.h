#pragma once

#include <string>

#include "base/effort.h"
#include "base/finding.h"
#include "formats/csv/options.h"
#include "writers/byte_sink.h"

namespace sheaf {

struct CellsRequest {
  std::string path;
  std::string sheet;  // A name or a pattern; empty for all.
  CsvOptions csv;
  bool as_json = false;
};

// Writes the cells of a local file as its reader yields them, before any header or typing rule.
Findings list_cells(const CellsRequest& request, const ByteSink& sink, const Effort& effort);

}  // namespace sheaf
