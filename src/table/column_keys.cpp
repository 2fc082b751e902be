#include "table/column_keys.h"

#include <algorithm>

#include "base/glob.h"
#include "base/text.h"

namespace sheaf {

std::string numbered_column(std::uint32_t position, std::uint32_t first_column) {
  return "column_" + std::to_string(position - first_column + 1);
}

std::optional<std::uint32_t> column_number(std::string_view key) {
  constexpr std::string_view kStart = "column_";
  if (!equals_ascii_case(key.substr(0, kStart.size()), kStart)) return std::nullopt;
  const auto number = parse_integer(key.substr(kStart.size()));
  return number && *number >= 1 && *number <= 65'535 ? std::optional<std::uint32_t>(*number) : std::nullopt;
}

ColumnKeys::ColumnKeys(const std::vector<std::string>& keys, const std::set<std::string>& header, Patterns patterns) {
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const std::string key = fold_case(keys[index]);
    by_name_.emplace(key, index);
    if (header.contains(key)) continue;
    if (const auto number = column_number(key)) by_number_.emplace(*number, index);
    if (patterns == Patterns::yes && key.contains('*')) patterns_.emplace_back(key, index);
  }
  std::ranges::stable_sort(patterns_, std::greater(), [](const auto& pattern) { return pattern.first.size(); });
}

std::optional<std::size_t> ColumnKeys::find(const std::string& name, const std::string& source_name,
                                            std::uint32_t number) const {
  if (by_name_.empty()) return std::nullopt;
  if (const auto found = by_number_.find(number); found != by_number_.end()) return found->second;
  for (const std::string* own : {&name, &source_name}) {
    if (const auto found = by_name_.find(fold_case(*own)); found != by_name_.end()) return found->second;
  }
  for (const auto& [pattern, index] : patterns_) {
    if (wildcard_match(pattern, name) || wildcard_match(pattern, source_name)) return index;
  }
  return std::nullopt;
}

}  // namespace sheaf
