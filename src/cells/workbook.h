#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/effort.h"
#include "base/finding.h"
#include "cells/a1.h"
#include "cells/block.h"

namespace sheaf {

struct SheetInfo {
  std::string name;
  bool hidden = false;
};

// A named range, or a table with its header row and without its totals row.
struct NamedRange {
  std::string name;
  std::size_t sheet = 0;
  CellRange range;
};

// What a sheet says beside its cells.
struct SheetNotes {
  std::vector<CellRange> merges;
  std::vector<CellRange> hidden_columns;  // Runs of whole columns.
  std::vector<CellRange> totals_rows;     // Those that the definitions of its tables declare.
  Findings findings;                      // Warnings and notices.
};

// What every format, and Google Sheets, looks like to the table rules. Failures are Errors of kind bad_file; they need
// not name the file or sheet, which the caller adds. One thread uses a workbook at a time.
class Workbook {
 public:
  virtual ~Workbook() = default;

  // The worksheets, in order. A CSV file has one, with no name.
  virtual const std::vector<SheetInfo>& sheets() const = 0;

  // Those that are one rectangle on one worksheet.
  virtual std::vector<NamedRange> named_ranges() { return {}; }

  // Gives the sheet's cells to `sink`, on the calling thread. It may be called again, and then gives the same cells.
  virtual SheetNotes read(std::size_t sheet, const BlockSink& sink, const Effort& effort) = 0;

  // The notes of read(), without its findings, for a caller that needs them before the rows. It costs up to a read.
  virtual SheetNotes survey(std::size_t sheet, const Effort& effort) {
    SheetNotes notes = read(sheet, [](const CellBlock&) { return true; }, effort);
    notes.findings.clear();
    return notes;
  }

  // Later reads also give each cell's indent and boldness, and each row's outline level.
  virtual void want_looks() {}

  // Set for CSV alone, whose cells are all text that has yet to be typed. It has already left out the lines that
  // skip_header_lines and skip_footer_lines name; the header lines still count in the numbers of its rows.
  virtual std::optional<std::string> delimiter() const { return std::nullopt; }

  // Whether numbers and dates come as text that has yet to be typed, as in a CSV file or a web page.
  virtual bool untyped() const { return delimiter().has_value(); }
};

}  // namespace sheaf
