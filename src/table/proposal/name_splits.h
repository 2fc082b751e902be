// Finds names that hold two things, such as "Apr Budget" or "score_2024", and so form a grid.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "table/proposal/framed_table.h"

namespace sheaf::proposal {

struct NameSplit {
  std::string pattern;  // With two groups.
  std::vector<std::size_t> columns;
  std::size_t key_side = 0;       // The group that tells rows apart. The other names what is measured.
  std::vector<std::string> keys;  // The texts of each group, each once.
  std::vector<std::string> measures;
  bool has_serial_keys = false;  // They are periods, or differ only by a number.
  double quality = 0;
};

std::optional<NameSplit> find_name_split(const FramedTable& table);

// The text with # for each run of digits.
std::string without_numbers(std::string_view text);

}  // namespace sheaf::proposal
