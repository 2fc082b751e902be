// A part is the table that one sheet of one file gives by itself, before it is stacked with others.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/finding.h"
#include "base/json_fwd.h"
#include "table/column_cells.h"
#include "table/column_type.h"
#include "table/row_numbers.h"
#include "table/spelling.h"

namespace arrow {
class Array;
}

namespace sheaf {

struct PartColumn {
  std::string name;            // After `rename`.
  std::string source_name;     // As the header spells it.
  std::uint32_t position = 0;  // In the sheet, from 0.
  ColumnType type;             // Its own, before any widening.
  // CSV text that is all digits, whether it came out as int64 or as text. Such columns join as text.
  bool digits = false;
  // An int64 column that a float64 holds exactly.
  bool fits_float = true;
  // The sign that its numbers were written with, if any. Columns in different currencies do not join.
  std::string currency;
  // Its first value, or for a mixture the first odd one, to point at when types clash.
  std::string example_cell;
  std::string example;
  ColumnCells cells;  // Where a layout has moved its values.

  // The cell of its value in the row that has this one of the part's RowNumbers.
  std::string cell(std::uint32_t number) const;

  bool operator==(const PartColumn&) const = default;
};

// All that a manifest keeps of a part.
struct Part {
  std::string sheet;
  std::vector<PartColumn> columns;
  RowNumbers rows;
  std::string digest;  // Of the columns' names and types and of the values, not of their places in the sheet.
  Findings findings;   // Warnings and notices. They name no file, which can be renamed; stacking adds it.
  std::vector<std::string> left_out;  // Header names that `columns` did not keep.
  std::string member;                 // The file within an archive that it came from, if any.
  Spelling spelling;

  // Tells it from the other parts of its file.
  std::string key() const { return member.empty() ? sheet : member + '\0' + sheet; }
  // "drop.zip/part.csv", for the path of the file that was fetched.
  std::string path_in(const std::string& file) const { return member.empty() ? file : file + "/" + member; }

  // How many RowNumbers each row of the sheet has: more than one where it is unpivoted.
  std::uint32_t numbers_per_row() const { return columns.empty() ? 1 : columns[0].cells.per_row; }
  // The row of the sheet that gave the part's row at `index`. Under `transpose` it is a column, counted from 1.
  std::uint32_t sheet_row(std::int64_t index) const { return rows.at(index) / numbers_per_row(); }

  bool operator==(const Part&) const = default;
};

void to_json(Json& json, const Part& part);
void from_json(const Json& json, Part& part);

// Some rows of a part: one array for each of its columns, of that column's own arrow_type().
struct Batch {
  std::vector<std::shared_ptr<arrow::Array>> columns;
  RowNumbers rows;
};

// Takes parts one after another: begin, any number of batches, end.
class PartSink {
 public:
  virtual ~PartSink() = default;

  // The parts that follow come from this file within an archive.
  virtual void set_member(const std::string& /*member*/) {}

  // Types are taken on trust. When later cells contradict them, begin() comes again without an end(), and the rows
  // written since the first begin() are void.
  virtual void begin(const std::string& sheet, const std::vector<PartColumn>& columns) = 0;
  virtual void write(Batch batch) = 0;
  virtual void end(Part part) = 0;
};

}  // namespace sheaf
