// What every reader promises, whatever its input: cells as cells/block.h describes them, or a bad_file Error.
#pragma once

#include <sys/mman.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "base/error.h"
#include "base/utf8.h"
#include "formats/open.h"

namespace sheaf::fuzz {

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "Broken promise: %s\n", promise);
  std::abort();
}

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline File memory_file(std::string_view bytes) {
  File file(memfd_create("input", 0), "input");
  file.write(bytes);
  return file;
}

inline void check_cell(const Cell& cell) {
  constexpr Micros kFirst = days_from_civil({1, 1, 1}) * kDay;
  constexpr Micros kEnd = (days_from_civil({9999, 12, 31}) + 1) * kDay;
  switch (cell.kind) {
    case CellKind::text:
    case CellKind::error: return require(cell.size > 0 && is_utf8(cell.text()), "text is UTF-8 and not empty");
    case CellKind::number:
    case CellKind::duration:
    case CellKind::bad_date: return require(std::isfinite(cell.number), "numbers are finite");
    case CellKind::boolean: return require(cell.integer == 0 || cell.integer == 1, "a boolean is 0 or 1");
    case CellKind::date: require(cell.integer % kDay == 0, "a date is a midnight"); [[fallthrough]];
    case CellKind::datetime: return require(cell.integer >= kFirst && cell.integer < kEnd, "years have four digits");
    case CellKind::time: return require(cell.integer >= 0 && cell.integer < kDay, "a time is within its day");
    case CellKind::uncached: return;
  }
}

inline void check_sheet(Workbook& workbook, std::size_t sheet) {
  std::uint32_t last_row = 0;
  const auto check_block = [&](const CellBlock& block) {
    for (const Row& row : block.rows) {
      require(row.number > last_row && row.count > 0, "rows rise and hold cells");
      last_row = row.number;
      int last_column = -1;
      for (const Cell& cell : block.cells_of(row)) {
        require(cell.column > last_column, "columns rise");
        last_column = cell.column;
        check_cell(cell);
      }
    }
    return true;
  };
  workbook.read(sheet, check_block, {});
}

inline void check_file(std::string_view bytes, std::string_view name = "input.xls") {
  try {
    const auto workbook = open_workbook(memory_file(bytes), name, Format::automatic, {});
    for (std::size_t sheet = 0; sheet < workbook->sheets().size(); ++sheet) {
      require(is_utf8(workbook->sheets()[sheet].name), "a sheet's name is UTF-8");
      check_sheet(*workbook, sheet);
    }
    for (const NamedRange& named : workbook->named_ranges()) {
      require(named.sheet < workbook->sheets().size() && is_utf8(named.name), "a range has a sheet and a name");
    }
  } catch (const Error& error) {
    require(error.failure() == Failure::bad_file, "only the file is at fault");
  }
}

}  // namespace sheaf::fuzz
