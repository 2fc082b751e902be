#include "table/layout/labels.h"

#include <algorithm>

#include "base/glob.h"
#include "base/text.h"
#include "table/rules/value.h"
#include "table/value_text.h"

namespace sheaf {

std::string tidy_label(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  text = trim(text);
  std::string tidy;
  tidy.reserve(text.size());
  while (!text.empty()) {
    const bool no_break = text.starts_with(kNoBreakSpace);
    if (!no_break && static_cast<unsigned char>(text[0]) > ' ') {
      tidy += text[0];
    } else if (!tidy.ends_with(' ')) {
      tidy += ' ';
    }
    text.remove_prefix(no_break ? kNoBreakSpace.size() : 1);
  }
  return tidy;
}

const Cell& first_filled(const RowView& row) { return *std::ranges::find_if_not(row.cells, is_blank); }

std::size_t count_filled(const RowView& row) { return row.cells.size() - std::ranges::count_if(row.cells, is_blank); }

void mark_filled(const RowView& row, std::vector<bool>& filled) {
  filled.resize(std::max<std::size_t>(filled.size(), row.cells.back().column + 1));
  for (const Cell& cell : row.cells) filled[cell.column] = filled[cell.column] || !is_blank(cell);
}

Labels::Labels(const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    if (!pattern.empty()) patterns_.push_back(fold_case(tidy_label(pattern)));
  }
}

Labels::Labels(const std::string& pattern) : Labels(std::vector{pattern}) {}

bool Labels::match(std::string_view text) const {
  if (patterns_.empty()) return false;
  const std::string key = fold_case(tidy_label(text));
  return !key.empty() && std::ranges::any_of(patterns_, [&](const std::string& pattern) {
    return pattern.contains('*') ? wildcard_match(pattern, key) : pattern == key;
  });
}

bool Labels::match(const Cell& cell) const {
  return !patterns_.empty() && (cell.kind == CellKind::text ? match(cell.text()) : match(cell_text(cell)));
}

bool Labels::match_any(const RowView& row) const {
  return std::ranges::any_of(row.cells, [&](const Cell& cell) { return match(cell); });
}

const Labels& notes_labels() {
  static const Labels labels(std::vector<std::string>{"note", "notes", "note:*", "notes:*", "footnotes*", "source:*",
                                                      "sources:*", "remarks", "remarks:*", "comments", "comments:*"});
  return labels;
}

}  // namespace sheaf
