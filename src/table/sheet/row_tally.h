#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sheaf {

// A count of rows, with the first few.
struct RowTally {
  std::int64_t count = 0;
  std::vector<std::uint32_t> first;

  void note(std::uint32_t number);
  explicit operator bool() const { return count > 0; }
  // "row 7", "rows 7, 9, 12 and 4 more"
  std::string describe(const char* noun = "row") const;
};

}  // namespace sheaf
