#include "formats/containers/sum_formulas.h"

#include <algorithm>

#include "base/digits.h"
#include "base/text.h"

namespace sheaf {
namespace {

using Edge = SumPattern::Edge;

class FormulaText {
 public:
  FormulaText(std::string_view text, std::uint32_t row, std::uint32_t column)
      : rest_(text), row_(row), column_(column) {}

  bool ended() const { return rest_.empty(); }

  bool eat(std::string_view word) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    return take_any_case(rest_, word);
  }

  bool number(std::int64_t& value) {
    const TakenNumber taken = take_digits(rest_, 9);
    value = taken.value;
    return taken.digits > 0;
  }

  bool range(SumPattern& sum) {
    const std::string_view start = rest_;
    if (a1_range(sum)) return true;
    rest_ = start;
    return r1c1_edge("r", 0, sum.top) && r1c1_edge("c", 1, sum.left) && eat(":") && r1c1_edge("r", 0, sum.bottom) &&
           r1c1_edge("c", 1, sum.right);
  }

 private:
  bool a1_range(SumPattern& sum) {
    const bool bracket = eat("[.");
    if (!a1_corner(sum.top, sum.left)) return false;
    sum.bottom = sum.top;
    sum.right = sum.left;
    if (eat(bracket ? ":." : ":") && !a1_corner(sum.bottom, sum.right)) return false;
    return bracket ? eat("]") : !rest_.starts_with('C');  // R2C3 starts as the cell R2 does.
  }

  bool a1_corner(Edge& row, Edge& column) {
    column = {0, !eat("$")};
    std::size_t size = 0;
    for (; size < rest_.size() && size < 3; ++size) {
      const char letter = ascii_lower(rest_[size]);
      if (letter < 'a' || letter > 'z') break;
      column.value = column.value * 26 + (letter - 'a' + 1);
    }
    rest_.remove_prefix(size);
    row.relative = !eat("$");
    if (size == 0 || !number(row.value)) return false;
    column.value -= 1 + (column.relative ? column_ : 0);
    row.value -= row.relative ? row_ : 0;
    return true;
  }

  bool r1c1_edge(std::string_view letter, int origin, Edge& edge) {
    if (!eat(letter)) return false;
    if (eat("[")) {
      const bool back = eat("-");
      if (!number(edge.value)) return false;
      edge = {back ? -edge.value : edge.value, true};
      return eat("]");
    }
    edge.relative = !number(edge.value);
    if (!edge.relative) edge.value -= origin;
    return true;
  }

  std::string_view rest_;
  std::int64_t row_;
  std::int64_t column_;
};

}  // namespace

std::optional<SumFormula> SumPattern::at(std::uint32_t row, std::uint32_t column) const {
  const auto place = [](Edge edge, std::int64_t own) { return edge.value + (edge.relative ? own : 0); };
  const auto [first_row, last_row] = std::minmax({place(top, row), place(bottom, row)});
  const auto [first_column, last_column] = std::minmax({place(left, column), place(right, column)});
  if (first_row < 1 || first_column < 0 || std::max(last_row, last_column) >= CellRange::kOpen) return std::nullopt;
  const auto narrow = [](std::int64_t value) { return static_cast<std::uint32_t>(value); };
  return SumFormula{
      row, column, {narrow(first_row), narrow(last_row), narrow(first_column), narrow(last_column)}, adds};
}

std::optional<SumPattern> parse_sum(std::string_view formula, std::uint32_t row, std::uint32_t column) {
  FormulaText text(formula, row, column);
  text.eat("of:");
  text.eat("=");
  text.eat("+");  // A habit from Lotus 1-2-3.
  SumPattern sum;
  if (text.eat("subtotal(")) {
    std::int64_t function = 0;
    if (!text.number(function) || !(text.eat(",") || text.eat(";"))) return std::nullopt;
    sum.adds = subtotal_adds(function);
  } else if (!text.eat("sum(")) {
    return std::nullopt;
  }
  return text.range(sum) && text.eat(")") && text.ended() ? std::optional(sum) : std::nullopt;
}

void SharedSums::set(std::uint64_t key, const std::optional<SumPattern>& pattern) {
  // Bounds the memory. Keys rise down the sheet, so the lowest is the least likely to be used again.
  constexpr std::size_t kMostKept = 1 << 16;
  patterns_.erase(key);
  if (!pattern) return;
  if (patterns_.size() == kMostKept) patterns_.erase(patterns_.begin());
  patterns_.emplace(key, *pattern);
}

std::optional<SumPattern> SharedSums::find(std::uint64_t key) const {
  const auto found = patterns_.find(key);
  return found != patterns_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace sheaf
