#include "app/files/list_cells.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/error.h"
#include "base/glob.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/open.h"
#include "writers/cell_lines.h"

namespace sheaf {
namespace {

std::vector<std::size_t> sheets_to_list(const Workbook& workbook, const std::string& wanted) {
  std::vector<std::size_t> chosen;
  std::vector<std::string> names;
  for (const SheetInfo& sheet : workbook.sheets()) {
    if (wanted.empty() || workbook.delimiter() || wildcard_match(wanted, sheet.name)) chosen.push_back(names.size());
    names.push_back(sheet.name);
  }
  if (chosen.empty() && !wanted.empty()) {
    fail_file("unknown_sheet", fmt::format("there is no sheet {}.", in_quotes(wanted)),
              fmt::format("{}The sheets are {}.", suggestion(wanted, names), list_quoted(names)));
  }
  return chosen;
}

}  // namespace

Findings list_cells(const CellsRequest& request, const ByteSink& sink, const Effort& effort) {
  std::error_code missing;
  if (const auto status = std::filesystem::status(request.path, missing); exists(status) && !is_regular_file(status)) {
    fail("file_access", "this is a folder, a pipe or a device.", "Name one saved file.", {.file = request.path});
  }
  File file = File::open(request.path);
  std::string sheet_name;
  try {
    limits().file_bytes.check(file.size(), "the file's size");
    const auto workbook = open_workbook(std::move(file), request.path, Format::automatic, request.csv);
    Findings findings;
    for (const std::size_t sheet : sheets_to_list(*workbook, request.sheet)) {
      sheet_name = workbook->sheets()[sheet].name;
      Findings more = write_cells(*workbook, sheet, request.as_json, sink, effort);
      locate(more, request.path, sheet_name);
      append(findings, std::move(more));
    }
    return findings;
  } catch (Error& error) {
    if (error.failure() == Failure::bad_file) locate(error.findings(), request.path, sheet_name);
    throw;
  }
}

}  // namespace sheaf
