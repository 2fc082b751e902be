// How a setting names a column: by its name, as `column_3` for the third, or by a pattern such as `*_id`.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace sheaf {

// "column_3" for the third column from `first_column`.
std::string numbered_column(std::uint32_t position, std::uint32_t first_column);
// 3 for "column_3".
std::optional<std::uint32_t> column_number(std::string_view key);

// The keys of one setting. One that is a name in the header means that column alone, whatever else it looks like.
class ColumnKeys {
 public:
  enum class Patterns : bool { no, yes };

  // `header` holds the names of all the columns, in folded case.
  ColumnKeys(const std::vector<std::string>& keys, const std::set<std::string>& header,
             Patterns patterns = Patterns::no);

  // The index of the key for a column, which is the `number`th from 1. Its number counts most, since names can repeat;
  // then its new name, its name in the file, and the longest pattern.
  std::optional<std::size_t> find(const std::string& name, const std::string& source_name, std::uint32_t number) const;

 private:
  std::map<std::string, std::size_t> by_name_;
  std::map<std::uint32_t, std::size_t> by_number_;
  std::vector<std::pair<std::string, std::size_t>> patterns_;  // The longest first.
};

}  // namespace sheaf
