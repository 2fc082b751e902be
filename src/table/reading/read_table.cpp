#include "table/reading/read_table.h"

#include <algorithm>

#include "table/proposal/shape_refusal.h"
#include "table/sheet/read_sheets.h"

namespace sheaf {

void read_workbook(Workbook& workbook, const std::string& path, const SheetSettings& settings, PartSink& sink,
                   const Effort& effort) {
  try {
    read_sheets(workbook, path, settings, sink, effort);
  } catch (Error& error) {
    if (error.failure() == Failure::bad_file) offer_layout(workbook, path, settings, effort, error.findings());
    throw;
  }
}

Finding skipped_file_warning(const Error& error) {
  const Finding& cause = *std::ranges::find(error.findings(), Severity::error, &Finding::severity);
  return warning_from(cause, "file_skipped", "the file was left out, because " + cause.message);
}

}  // namespace sheaf
