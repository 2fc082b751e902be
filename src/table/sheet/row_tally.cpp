#include "table/sheet/row_tally.h"

#include <fmt/format.h>

#include "base/text.h"

namespace sheaf {

void RowTally::note(std::uint32_t number) {
  if (count++ < 3) first.push_back(number);
}

std::string RowTally::describe(const char* noun) const {
  std::vector<std::string> numbers;
  numbers.reserve(first.size());
  for (const std::uint32_t number : first) numbers.push_back(std::to_string(number));
  return fmt::format("{}{} {}", noun, count == 1 ? "" : "s", list_some(numbers, numbers.size(), count));
}

}  // namespace sheaf
