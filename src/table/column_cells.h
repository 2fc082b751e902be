// Which cell of the sheet each value of a column came from, where a layout has moved them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json_fwd.h"

namespace sheaf {

// Names the rows and columns that a layout works on as the user sees them, whether or not `transpose` swapped them.
struct Orientation {
  // 0, or the row of the sheet that has become the first column. Row 1 is then the sheet's column A.
  std::uint32_t transposed_from = 0;

  // The row and column in the sheet.
  std::pair<std::uint32_t, std::uint32_t> place(std::uint32_t row, std::uint32_t column) const;
  std::string cell(std::uint32_t row, std::uint32_t column) const;
  // "row 7" and "column C", or the other way round.
  std::string row_name(std::uint32_t row) const;
  std::string column_name(std::uint32_t column) const;

  bool operator==(const Orientation&) const = default;
};

// Its size grows with the sheet's columns and headings, and not with its rows.
struct ColumnCells {
  static constexpr std::uint32_t kOwnRow = 0;

  struct Source {
    std::uint32_t row = kOwnRow;
    std::uint32_t column = 0;

    bool operator==(const Source&) const = default;
  };
  struct Stretch {
    std::uint32_t first_row = 0;
    std::vector<Source> sources;  // One for each row of the table that a row of the sheet gives, or one for all.

    bool operator==(const Stretch&) const = default;
  };

  Orientation orientation;
  std::uint32_t per_row = 1;       // A row of the table is numbered `row * per_row + n`, as the nth that `row` gives.
  std::vector<Stretch> stretches;  // By rising row, from 0. Only a column of sections has more than one.

  // False for the column of a plain table, whose values stand at its position.
  bool is_moved() const { return !stretches.empty(); }
  // `number` is one of the part's RowNumbers. The source's row is never kOwnRow.
  Source source(std::uint32_t number) const;
  std::string cell(std::uint32_t number) const;

  bool operator==(const ColumnCells&) const = default;
};

void to_json(Json& json, const ColumnCells& cells);
void from_json(const Json& json, ColumnCells& cells);

}  // namespace sheaf
