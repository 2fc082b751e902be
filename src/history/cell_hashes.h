#pragma once

// The cells that a comparison looks at, each as a 64-bit hash that is the same for equal values on both sides.

#include <span>

#include "history/compare_rows.h"

namespace sheaf {

// Gets a row's place in its snapshot, its span, and a hash for each compared column.
using TakeHashedRow =
    std::function<void(std::int64_t place, const RowSpan& span, std::span<const std::uint64_t> cells)>;

// The rows of one side's spans, in order.
void hash_cells(const Comparison& comparison, bool is_after, const std::stop_token& stop, const TakeHashedRow& take);

}  // namespace sheaf
