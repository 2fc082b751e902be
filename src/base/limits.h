// Bounds on whatever input can multiply. Going past one is a quick error that names it.
#pragma once

#include <cstdint>
#include <string>

#include "base/finding.h"

namespace sheaf {

struct Limit {
  const char* variable;
  std::int64_t value;
  bool of_one_file;  // Passing it makes one file unreadable, rather than the run impossible.

  // Takes the value of `variable`, if it is set.
  void configure(std::int64_t least, std::int64_t most);

  // `subject` completes "... is past the limit": "the number of files".
  void check(std::int64_t amount, const char* subject) const {
    if (amount > value) refuse(subject);
  }
  [[noreturn]] void refuse(const std::string& subject, Place place = {}) const;
};

struct Limits {
  Limit files{"LIMITS__MAX_FILES", 10'000, false};
  Limit folders{"LIMITS__MAX_FOLDERS", 20'000, false};
  Limit total_bytes{"LIMITS__MAX_TOTAL_BYTES", 20LL << 30, false};
  Limit values{"LIMITS__MAX_VALUES", 1'000, false};
  Limit file_bytes{"LIMITS__MAX_FILE_BYTES", 2LL << 30, true};
  Limit inflated_bytes{"LIMITS__MAX_INFLATED_BYTES", 8LL << 30, true};
  // How many times a large part of a workbook may grow when unpacked. Sheets grow about tenfold, zip bombs far more.
  Limit inflation_ratio{"LIMITS__MAX_INFLATION_RATIO", 200, true};
  // One of a workbook's lists of sheets, names or styles, which stay in memory while it is read.
  Limit index_part_bytes{"LIMITS__MAX_INDEX_PART_BYTES", 64LL << 20, true};
  Limit columns{"LIMITS__MAX_COLUMNS", 16'384, true};
  Limit cell_bytes{"LIMITS__MAX_CELL_BYTES", 1LL << 20, true};
  // One row's text, which is in memory all at once.
  Limit row_bytes{"LIMITS__MAX_ROW_BYTES", 64LL << 20, true};
  // Rows times columns of one sheet's table, the empty cells too.
  Limit cells{"LIMITS__MAX_CELLS", 1'000'000'000, true};
  // What the repeats in an ods workbook add to it, at 16 bytes for each cell and its text.
  Limit repeated_bytes{"LIMITS__MAX_REPEATED_BYTES", 256LL << 20, true};
  // A workbook's shared strings with their index, which stay in memory while it is read.
  Limit shared_string_bytes{"LIMITS__MAX_SHARED_STRING_BYTES", 512LL << 20, true};
  // A sheet that `transpose` turns, which is in memory all at once: 16 bytes for each cell, and its text.
  Limit transposed_bytes{"LIMITS__MAX_TRANSPOSED_BYTES", 64LL << 20, true};
};

// Read from the environment at first use.
const Limits& limits();

}  // namespace sheaf
