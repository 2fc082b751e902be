#pragma once

#include <arrow/record_batch.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/effort.h"
#include "base/error.h"
#include "base/ordered_jobs.h"
#include "table/table_file.h"

namespace sheaf {

// Turns the table's batches into text on several threads. `format` is given the index of the batch's first row, and
// `consume` the results in order, on this thread.
template <class Piece>
void format_batches(const TableFile& table, const Effort& effort,
                    const std::function<Piece(const arrow::ArrayVector&, std::int64_t first_row)>& format,
                    std::move_only_function<void(Piece)> consume) {
  // More would only hold more text in memory, since one thread decodes the rows and writes the results.
  constexpr unsigned kMostThreads = 4;
  OrderedJobs<Piece> jobs(std::min(effort.threads, kMostThreads), std::move(consume));
  std::int64_t first_row = 0;
  table.read(0, table.rows(), [&](const std::shared_ptr<arrow::RecordBatch>& batch) {
    throw_if_cancelled(effort.stop);
    jobs.submit([&format, batch, first_row] { return format(batch->columns(), first_row); });
    first_row += batch->num_rows();
  });
  jobs.finish();
}

}  // namespace sheaf
