#include "table/row_numbers.h"

#include <algorithm>
#include <span>

namespace sheaf {

void RowNumbers::add(const RowNumbers& more) {
  for (const Run& run : more.runs_) add(run.first, run.count);
}

std::uint32_t RowNumbers::at(std::int64_t index) const { return slice(index, 1).runs_.at(0).first; }

RowNumbers RowNumbers::slice(std::int64_t offset, std::int64_t count) const {
  RowNumbers sliced;
  if (runs_.empty()) return sliced;
  const auto mark = std::prev(std::ranges::upper_bound(marks_, offset));
  offset -= *mark;
  for (const Run& run : std::span(runs_).subspan((mark - marks_.begin()) * kRunsPerMark)) {
    if (sliced.size_ == count) break;
    const std::int64_t skipped = std::min<std::int64_t>(offset, run.count);
    offset -= skipped;
    sliced.add(static_cast<std::uint32_t>(run.first + skipped),
               static_cast<std::uint32_t>(std::min(run.count - skipped, count - sliced.size_)));
  }
  return sliced;
}

}  // namespace sheaf
