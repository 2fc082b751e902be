#include "refresh/source_cells.h"

#include <algorithm>

#include "base/error.h"
#include "base/glob.h"
#include "base/text.h"
#include "definition/refresh_settings.h"
#include "definition/source_types.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

constexpr std::uint32_t kRowsAround = 10;
constexpr std::uint32_t kColumnsAround = 8;
constexpr std::size_t kShownBytes = 1000;

// The cell stands a little above the middle, since what is under a header says more than what is over it.
CellRange window_around(const std::string& cell) {
  const CellRange at = parse_range(cell).value_or(CellRange());
  const std::uint32_t top = at.first_row - std::min(at.first_row - 1, kRowsAround / 2 - 1);
  const std::uint32_t left = at.first_column < kColumnsAround ? 0 : at.first_column - kColumnsAround / 2;
  return {top, top + kRowsAround - 1, left, left + kColumnsAround - 1};
}

// If the place names no sheet, the first that the datasource reads says more than a cover does.
std::size_t sheet_at(const Workbook& workbook, const Place& place, const std::string& sheet_setting) {
  const std::vector<SheetInfo>& sheets = workbook.sheets();
  if (place.sheet.empty()) {
    const auto is_read = [&](const SheetInfo& sheet) { return wildcard_match(sheet_setting, sheet.name); };
    const auto first = std::ranges::find_if(sheets, is_read);
    if (first != sheets.end()) return first - sheets.begin();
  }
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

SourceCells fetch_cells(Home& home, const Datasource& datasource, const Place& place, const Effort& effort) {
  const InputRights none;
  const ReadSettings reading = parse_refresh_settings(datasource).reading;
  const OpenSource source(
      {home, datasource, none}, reading,
      {.now = home.clock().now(), .scratch_folder = temporary_folder(), .stop = effort.stop, .person_waiting = true});
  return source->cells(place, window_around(place.cell));
}

Json cells_json(const Datasource& datasource, const SourceCells& source, const Place& place, const Effort& effort) {
  const CellRange window = window_around(place.cell);
  const std::size_t sheet =
      sheet_at(*source.workbook, place, parse_refresh_settings(datasource).reading.for_file(place.file).sheet);
  Json letters = Json::array();
  for (std::uint32_t i = 0; i < kColumnsAround; ++i) letters.push_back(column_letters(window.first_column + i));
  return {{"file", place.file},
          {"sheet", source.workbook->sheets()[sheet].name},
          {"url", text_or_null(source.url)},
          {"cell", text_or_null(place.cell)},
          {"columns", letters},
          {"rows", rows_within(*source.workbook, sheet, window, effort)}};
}

std::string first_cell_beyond_ascii(Workbook& workbook, const Effort& effort) {
  std::string found;
  const auto seek = [&](const CellBlock& block) {
    for (const Row& row : block.rows) {
      for (const Cell& cell : block.cells_of(row)) {
        if (std::ranges::all_of(cell_text(cell), [](unsigned char byte) { return byte < 0x80; })) continue;
        found = column_letters(cell.column) + std::to_string(row.number);
        return false;
      }
    }
    return true;
  };
  workbook.read(0, seek, effort);
  return found;
}

}  // namespace

std::string shown_text(std::string text) {
  if (text.size() <= kShownBytes) return text;
  return std::string(whole_characters(text, kShownBytes)) + "…";
}

Json cells_around(Home& home, const Datasource& datasource, const Place& place, const Effort& effort) {
  return cells_json(datasource, fetch_cells(home, datasource, place, effort), place, effort);
}

Json cells_in_encoding(Home& home, Datasource datasource, Place place, const std::string& encoding,
                       const Effort& effort) {
  datasource.settings["encoding"] = encoding;
  if (datasource.settings.contains("overrides")) {
    for (Json& item : datasource.settings["overrides"]) item.erase("encoding");
  }
  const SourceCells source = fetch_cells(home, datasource, place, effort);
  place.cell = first_cell_beyond_ascii(*source.workbook, effort);
  return cells_json(datasource, source, place, effort);
}

}  // namespace sheaf
