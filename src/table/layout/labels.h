// Labels in settings match cells in any letter case, whatever the spaces around and within them, and may hold `*`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "table/rules/layout.h"

namespace sheaf {

// Without spaces at its ends, and with one space for each run of spaces and line breaks.
std::string tidy_label(std::string_view text);

// The first cell that is not blank.
const Cell& first_filled(const RowView& row);
std::size_t count_filled(const RowView& row);
// Sets the positions of the cells that are not blank, and grows `filled` to hold them.
void mark_filled(const RowView& row, std::vector<bool>& filled);

class Labels {
 public:
  explicit Labels(const std::vector<std::string>& patterns);
  // An empty pattern matches nothing.
  explicit Labels(const std::string& pattern);

  bool empty() const { return patterns_.empty(); }
  bool match(std::string_view text) const;
  bool match(const Cell& cell) const;
  bool match_any(const RowView& row) const;

 private:
  std::vector<std::string> patterns_;  // Tidy and case folded.
};

// What notes under a table start with: "Notes", "Source: ...".
const Labels& notes_labels();

}  // namespace sheaf
