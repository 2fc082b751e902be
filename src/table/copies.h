// Files that would put the same rows into a table twice: copies, later versions, and the same file under two names.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/finding.h"

namespace sheaf {

struct FileRows {
  std::string path;
  std::string digest;  // Of its rows.
  std::int64_t rows = 0;
  std::string group;     // Files are compared only with those of the same group, such as the same month.
  bool settled = false;  // Its rows are in the table for good, so only another file can be the one in doubt.
  bool is_gone = false;  // A later file with the same rows is then a new delivery, unless it is named as its copy.
};

struct Copies {
  std::vector<bool> left_out;  // For each file: it is named as a copy of another, and has the same rows.
  Findings findings;           // A notice for each of those, and the doubts.
};

// Without `may_leave_out`, a copy with the same rows is a doubt too.
Copies find_copies(std::span<const FileRows> files, bool may_leave_out = true);

}  // namespace sheaf
