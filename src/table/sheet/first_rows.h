// The first rows under the header, against which an odd row further down is judged.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "table/rules/layout.h"
#include "table/rules/value.h"

namespace sheaf {

enum class LetterCase : std::uint8_t { none, small, capitalised, capitals };

LetterCase letter_case(std::string_view text);

// What some cells of one column are like.
struct ColumnHabit {
  int words = 0;
  int typed = 0;  // Numbers, dates and the like.
  int common_names = 0;
  std::size_t longest = 0;
  unsigned letter_cases = 0;  // A bit for each LetterCase.

  bool holds_words() const { return words > 0 && typed == 0; }
  bool holds_typed() const { return typed > 0 && words == 0; }
};

class FirstRows {
 public:
  explicit FirstRows(const SheetRules& rules);

  // Takes as many as it still wants.
  void add(const Rows& rows);
  // From those of the rows with several cells that lie above `row`. It is worked out only when asked for.
  ColumnHabit habit(std::uint32_t column, std::uint32_t row);

  std::span<const RowView> rows() const { return rows_.rows; }
  bool is_word(const Cell& cell) const;
  bool is_typed(const Cell& cell) const;

 private:
  ValueRules value_rules_;
  Rows rows_;
  std::vector<ColumnHabit> habits_;
  std::size_t studied_ = 0;
};

}  // namespace sheaf
