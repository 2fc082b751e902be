#include "refresh/source_cells.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/open.h"
#include "definition/flow.h"
#include "definition/refresh_settings.h"
#include "local_sources/upload_source.h"
#include "connectors/google/google_sheets.h"
#include "store/open_connection.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

constexpr std::uint32_t kRowsAround = 10;
constexpr std::uint32_t kColumnsAround = 8;
constexpr std::size_t kShownBytes = 1000;

struct OpenSource {
  std::unique_ptr<Workbook> workbook;
  std::string url;
};

// The cell stands a little above the middle, since what is under a header says more than what is over it.
CellRange window_around(const std::string& cell) {
  const CellRange at = parse_range(cell).value_or(CellRange());
  const std::uint32_t top = at.first_row - std::min(at.first_row - 1, kRowsAround / 2 - 1);
  const std::uint32_t left = at.first_column < kColumnsAround ? 0 : at.first_column - kColumnsAround / 2;
  return {top, top + kRowsAround - 1, left, left + kColumnsAround - 1};
}

OpenSource open_tab(const ConnectionAccess& access, const Json& settings, const Place& place, const CellRange& window,
                    const std::stop_token& stop) {
  GoogleTab tab = read_google_tab(access,
                                  {.spreadsheet = settings.value("spreadsheet", ""),
                                   .tab = place.sheet.empty() ? settings.value("tab", "") : place.sheet,
                                   .range = range_name(window),
                                   .spool_folder = temporary_folder()},
                                  stop);
  return {std::move(tab.workbook),
          fmt::format("https://docs.google.com/spreadsheets/d/{}/edit#gid={}{}", tab.spreadsheet_id, tab.tab_id,
                      parse_range(place.cell) ? "&range=" + place.cell : "")};
}

OpenSource open_source_file(FileStore& store, const SheetSettings& settings, const std::string& path,
                            const std::stop_token& stop) {
  const auto item = std::ranges::contains(split(path, '/'), "..") ? std::nullopt : store.find(path, stop);
  if (item) limits().file_bytes.check(item->size, "the file's size");
  auto file = item && !item->is_folder ? store.fetch(*item, temporary_folder(), stop) : std::nullopt;
  if (!file) fail("file_gone", "this file is not there any more.", "Refresh the datasource.", {.file = path});
  return {open_workbook(std::move(*file), path, settings.format, settings.csv), store.page_of(*item, stop)};
}

OpenSource open_source(Home& home, const Datasource& datasource, const Place& place, const CellRange& window,
                       const std::stop_token& stop) {
  if (is_flow(datasource)) {
    fail("no_source_cells", fmt::format("{} is a flow, and reads no file.", in_quotes(datasource.name)),
         "Look at the rows of the tables that its SQL reads.");
  }
  const RefreshSettings settings = parse_refresh_settings(datasource);
  const SheetSettings reading = settings.reading.for_file(place.file);
  if (is_upload(datasource)) return open_source_file(*open_upload(home, datasource), reading, place.file, stop);
  const OpenConnection connection(home, home.catalog().connection_by_id(datasource.connection_id), true);
  if (settings.is_google) return open_tab(connection.access(), datasource.settings, place, window, stop);
  return open_source_file(*connection.type().open_store(connection.access(), stop), reading, place.file, stop);
}

std::size_t sheet_at(const Workbook& workbook, const Place& place) {
  const std::vector<SheetInfo>& sheets = workbook.sheets();
  const auto found = place.sheet.empty() ? sheets.begin() : std::ranges::find(sheets, place.sheet, &SheetInfo::name);
  if (found == sheets.end())
    fail("unknown_sheet", "this sheet is not there any more.", "Refresh the datasource.", place);
  return found - sheets.begin();
}

Json rows_within(Workbook& workbook, std::size_t sheet, const CellRange& window, const Effort& effort) {
  Json rows = Json::array();
  for (std::uint32_t row = 0; row < kRowsAround; ++row) {
    rows.push_back({{"number", window.first_row + row}, {"cells", Json(kColumnsAround, nullptr)}});
  }
  const auto take = [&](const CellBlock& block) {
    for (const Row& row : block.rows) {
      if (row.number > window.last_row) return false;
      if (row.number < window.first_row) continue;
      for (const Cell& cell : block.cells_of(row)) {
        if (cell.column < window.first_column || cell.column > window.last_column) continue;
        rows[row.number - window.first_row]["cells"][cell.column - window.first_column] = shown_text(cell_text(cell));
      }
    }
    return true;
  };
  workbook.read(sheet, take, effort);
  return rows;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

std::string shown_text(std::string text) {
  if (text.size() <= kShownBytes) return text;
  std::size_t end = kShownBytes;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
  return text.substr(0, end) + "…";
}

Json cells_around(Home& home, const Datasource& datasource, const Place& place, const Effort& effort) {
  const CellRange window = window_around(place.cell);
  const OpenSource source = open_source(home, datasource, place, window, effort.stop);
  const std::size_t sheet = sheet_at(*source.workbook, place);
  Json letters = Json::array();
  for (std::uint32_t i = 0; i < kColumnsAround; ++i) letters.push_back(column_letters(window.first_column + i));
  return {{"file", place.file},
          {"sheet", source.workbook->sheets()[sheet].name},
          {"url", text_or_null(source.url)},
          {"cell", text_or_null(place.cell)},
          {"columns", letters},
          {"rows", rows_within(*source.workbook, sheet, window, effort)}};
}

}  // namespace sheaf
