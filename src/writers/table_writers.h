// A stored table in the formats that leave Sheaf. What a format cannot hold as it is gets a finding or is refused.
#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include "base/effort.h"
#include "base/finding.h"
#include "table/table_file.h"
#include "writers/byte_sink.h"

namespace arrow {
class Array;
}

namespace sheaf {

struct CsvDialect {
  // Otherwise text that a spreadsheet would run as a formula gets an apostrophe, and a notice counts those cells.
  bool raw = false;
  char delimiter = ',';
  bool decimal_comma = false;
};

Findings write_csv(const TableFile& table, const CsvDialect& dialect, const ByteSink& sink, const Effort& effort);

void write_json_lines(const TableFile& table, const ByteSink& sink, const Effort& effort);

// One value as write_json_lines() gives it.
void append_json_value(std::string& json, const arrow::Array& values, ColumnType type, std::int64_t row);

// The first rows as a JSON array of the objects that write_json_lines() gives.
std::string first_rows_json(const TableFile& table, std::int64_t rows);

// Text is always a text cell, and so is a value that Excel would change, with a notice.
Findings write_xlsx(const TableFile& table, const ByteSink& sink, const Effort& effort);

struct TableView {
  static constexpr std::int64_t kAll = std::numeric_limits<std::int64_t>::max();

  std::int64_t rows = kAll;  // With fewer, long cells are cut short too.
  std::size_t width = 0;     // Columns that go past it are left out; 0 shows them all.
  bool colour = false;
};

// Names, types and rows in aligned columns, and a last line that says what there is and what was left out.
void write_aligned(const TableFile& table, const TableView& view, const ByteSink& sink);

}  // namespace sheaf
