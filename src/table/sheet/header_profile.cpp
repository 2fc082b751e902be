#include "table/sheet/header_profile.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "table/rules/value.h"
#include "table/sheet/wording.h"

namespace sheaf {
namespace {

enum class Look : std::uint8_t { nothing, word, year, number, date, other };

struct SeenCell {
  Look look = Look::nothing;
  bool is_text = false;
};

// The values of one column, from some row down.
struct ColumnBelow {
  std::array<int, static_cast<std::size_t>(Look::other) + 1> looks{};
  int values = 0;
  int texts = 0;

  int count(Look look) const { return looks[static_cast<std::size_t>(look)]; }
  bool mostly(int some) const { return values > 0 && 5 * some >= 4 * values; }
  void add(SeenCell cell) {
    ++looks[static_cast<std::size_t>(cell.look)];
    ++values;
    texts += cell.is_text ? 1 : 0;
  }
};

Look look_of(const Cell& cell, const ValueRules& rules) {
  const Value value = cell_value(cell, rules);
  switch (value.shape) {
    // A placeholder over numbers is no sign of a header.
    case Shape::word: return is_placeholder(cell.text()) ? Look::nothing : Look::word;
    case Shape::integer: return is_likely_year(value.integer) ? Look::year : Look::number;
    case Shape::code:
    case Shape::overlong: return Look::number;
    case Shape::short_year: return Look::date;
    default: break;
  }
  const Family family = family_of(value.shape);
  if (family == Family::none) return Look::nothing;
  if (family == Family::number) return Look::number;
  return family == Family::date ? Look::date : Look::other;
}

// Years and dates can be names, as in a budget by month.
void judge_cell(SeenCell cell, const ColumnBelow& below, RowProfile& profile) {
  const int numbers = below.count(Look::number) + below.count(Look::year);
  const bool over_typed_cells = cell.is_text && below.mostly(below.values - below.texts);
  bool stands_out = false;
  int alike = below.count(cell.look);
  switch (cell.look) {
    case Look::word:
      ++profile.words;
      profile.stand_out += below.mostly(below.values - alike) ? 1 : 0;
      return;
    case Look::year: stands_out = below.mostly(below.count(Look::number)); break;
    case Look::date: stands_out = below.mostly(numbers); break;
    case Look::number: alike = numbers; [[fallthrough]];
    default: ++profile.no_names;
  }
  if (cell.look == Look::nothing) return;
  if (stands_out || over_typed_cells) {
    ++profile.stand_out;
  } else if (2 * alike > below.values) {
    ++profile.blend_in;
  }
}

}  // namespace

std::vector<RowProfile> profile_rows(std::span<const RowView> rows, const SheetRules& rules) {
  const ValueRules value_rules = rules.value_rules();
  std::vector<RowProfile> profiles(rows.size());
  std::vector<ColumnBelow> below;
  for (std::size_t index = rows.size(); index-- > 0;) {
    const RowView& row = rows[index];
    RowProfile& profile = profiles[index];
    if (is_rule(row)) continue;
    profile.row = &row;
    profile.after_gap = index > 0 && row.gap_after(rows[index - 1].number) > 0;
    profile.filled.reserve(row.cells.size());
    below.resize(std::max<std::size_t>(below.size(), row.cells.back().column + 1));
    for (const Cell& cell : row.cells) {
      if (is_blank(cell)) continue;
      const SeenCell look{look_of(cell, value_rules), cell.kind == CellKind::text};
      if (profile.filled.empty()) profile.starts_with_label = look.is_text && trim(cell.text()).ends_with(':');
      profile.filled.push_back(cell.column);
      const Look kind = look.look == Look::year ? Look::number : look.look;
      profile.pattern = (profile.pattern * 131 + cell.column) * 7 + static_cast<std::uint64_t>(kind);
      judge_cell(look, below[cell.column], profile);
      if (look.look != Look::nothing) below[cell.column].add(look);
    }
  }
  std::erase_if(profiles, [](const RowProfile& profile) { return profile.row == nullptr; });
  return profiles;
}

}  // namespace sheaf
