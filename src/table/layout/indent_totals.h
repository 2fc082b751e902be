// Totals that no label marks: a row whose figures are the sums of the rows that are indented under it, or over it.
#pragma once

#include <optional>
#include <vector>

#include "table/totals/agreement.h"

namespace sheaf {

struct RowRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

struct RowTotal {
  std::uint32_t row = 0;
  bool is_above = false;       // It stands above the rows that it adds up.
  std::uint32_t last_row = 0;  // The last of those, where that is known.
};

class IndentTotals {
 public:
  struct Found {
    std::vector<RowTotal> proved;  // All lists are by rising row.
    std::vector<Total> wrong;
    std::vector<RowRange> details;  // Rows such as "of which", under a row that is not their total.
  };

  // `width` is one more than the last place of a figure.
  explicit IndentTotals(std::uint32_t width) : places_(width) {}

  // Takes the rows in order, the headings too. Only the order of depths counts.
  void add(FigureLine line, std::uint64_t depth);
  Found finish();

 private:
  // The rows of one depth, since the last that was less deep.
  struct Level {
    std::uint64_t depth = 0;
    std::uint32_t first_row = 0;
    Sums sums;
    std::optional<FigureLine> last;  // If it can be the total of deeper rows that follow.
  };
  struct Failed {
    Total total;
    bool partly = false;  // Most of its figures are the sums.
    bool of_several = false;
  };
  // What holds if all totals are above their rows, or all below.
  struct Reading {
    Found found;
    std::vector<Failed> failed;
  };

  void close_level(const FigureLine* next);
  bool try_total(const FigureLine& line, const Sums& sums, bool is_above);

  std::vector<PlaceFacts> places_;
  std::vector<Level> levels_;
  std::uint32_t last_row_ = 0;
  Reading above_;
  Reading below_;
};

}  // namespace sheaf
