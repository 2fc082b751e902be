// Proving totals takes a reading of its own, which would slow down the many sheets that have none. So the first reading
// only looks for signs of one. Labels are noted as cells are typed; this follows the sums of the typed columns.
#pragma once

#include <cstdint>
#include <vector>

#include "table/part.h"
#include "table/rules/total_label.h"
#include "table/sheet/table_rows.h"

namespace sheaf {

class TotalSigns {
 public:
  // The rows as they come from the sheet.
  void note_rows(const Rows& rows, const Header& header);
  // The same rows, typed.
  void add(const Batch& batch);
  // Whether a label or a formula speaks of a total, a row holds the sum of all before it, the first holds that of those
  // after it, or the last a share of all. `label` is the strongest among the cells.
  bool any(TotalLabel label) const;

 private:
  struct Running {
    double sum = 0;
    double first = 0;
    double last = 0;
  };

  template <class ValueAt>
  void add_column(const Batch& batch, std::size_t column, ValueAt value_at);
  void note_sum(const Batch& batch, std::int64_t row, double value);

  std::vector<Running> columns_;
  std::int64_t rows_ = 0;  // Of the batches.
  std::int64_t sheet_rows_ = 0;
  bool slight_ = false;
  bool strong_ = false;
};

}  // namespace sheaf
