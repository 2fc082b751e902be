// Which of a sheet's first rows hold the column names, going by their looks alone.
#pragma once

#include <cstddef>
#include <span>

#include "table/sheet/header_profile.h"

namespace sheaf {

struct HeaderVerdict {
  enum class Kind {
    sure,
    doubtful,  // The first row could be the header too.
    tall,      // The names are spread over the rows from `index` to `last`.
  };

  std::size_t index = 0;
  Kind kind = Kind::sure;
  std::size_t last = 0;
};

HeaderVerdict judge_header(std::span<const RowProfile> rows);

// How many of the first rows are comments that start with #.
std::size_t count_comments(std::span<const RowProfile> rows);

// Whether a row that has numbers where the rows under it do is a header all the same: "Size, 38, 40, 42".
bool has_numbered_names(const RowProfile& row);

// Whether the row is so plainly a header that it is unlikely to be meant as data.
bool is_plain_header(const RowProfile& row);

}  // namespace sheaf
