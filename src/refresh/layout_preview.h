// Proposes layouts for a datasource's source, and shows what its settings make of one sheet. Nothing is changed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "local_sources/local_access.h"
#include "table/proposal/propose.h"
#include "table/proposal/sheet_view.h"

namespace sheaf {

// Up to three, the likeliest first. The datasource's own settings bind them.
std::vector<ProposedLayout> propose_source_layouts(const LocalAccess& local, const Effort& effort);

struct FileVerdict {
  std::string file;
  std::int64_t rows = 0;
  Findings errors;
};

struct SheetPreview {
  std::vector<std::string> files;  // All that match.
  std::string file;
  std::vector<SheetInfo> sheets;  // That file's.
  SheetView view;
  std::vector<FileVerdict> others;  // Of the last files, as many as can be read quickly.
};

// `place` may name a file and a sheet. By default they are the last file, and the first sheet that the settings choose.
SheetPreview preview_sheet(const LocalAccess& local, const Place& place, const Effort& effort);

void to_json(Json& json, const SheetPreview& preview);

}  // namespace sheaf
