#include "table/layout/sections.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "table/layout/labels.h"
#include "table/rules/total_label.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

using RowKind = OutlineRow::Kind;

constexpr std::size_t kMostSpareHeadings = 16;

// Positive if `inner` is set further in than `outer`, negative if less far.
int steps_in(const OutlineRow& outer, const OutlineRow& inner) {
  const int columns = inner.label.cell.column - outer.label.cell.column;
  if (columns < 0 || (columns > 0 && outer.has_one_label)) return columns;
  return static_cast<int>(inner.indent) - static_cast<int>(outer.indent);
}

// The same among headings, where a bold one also stands over one that is not.
int ranks_in(const OutlineRow& outer, const OutlineRow& inner) {
  const int steps = steps_in(outer, inner);
  return steps != 0 ? steps : static_cast<int>(outer.label.cell.bold) - static_cast<int>(inner.label.cell.bold);
}

TotalLabel label_strength(const OutlineRow& row) {
  return row.label.cell.kind == CellKind::text ? total_label(row.label.cell.text()) : TotalLabel::none;
}

}  // namespace

std::uint32_t indent_of(const RowView& row, const Cell& label) {
  std::uint32_t spaces = 0;
  if (label.kind == CellKind::text) {
    spaces = static_cast<std::uint32_t>(std::min<std::ptrdiff_t>(trim(label.text()).data() - label.characters, 255));
  }
  // One space is more often a slip than an indent.
  return row.outline * 256U + label.indent + spaces / 2;
}

Outline::Outline(const std::vector<std::string>& levels, const Orientation& orientation)
    : levels_(levels), orientation_(orientation), sections_{.starts = {{}}} {}

void Outline::add(OutlineRow row) {
  if (waiting_) judge(*waiting_, &row);
  waiting_ = std::move(row);
}

Sections Outline::finish() {
  if (waiting_) judge(*waiting_, nullptr);
  return std::move(sections_);
}

void Outline::judge(const OutlineRow& row, const OutlineRow* next) {
  std::erase_if(open_, [&](const Open& open) { return open.row.last_row != 0 && open.row.last_row < row.label.row; });
  if (row.kind == RowKind::banner) return open_banner(row);
  if (row.kind == RowKind::label_only && !is_empty_item(row, next)) {
    sections_.heading_rows.push_back(row.label.row);
    return open_heading(row);
  }
  const bool heads_next = next != nullptr && next->kind != RowKind::banner && steps_in(row, *next) > 0;
  const TotalLabel strength = label_strength(row);
  // "Total" names no section. Nor does "Total sales" right under "Sales".
  if (row.kind == RowKind::total_above) {
    const bool repeats_heading = !open_.empty() && !open_.back().has_rows && strength >= TotalLabel::within;
    if (strength < TotalLabel::whole && !repeats_heading) open_heading(row);
    return;
  }
  if (row.kind == RowKind::total_below) {
    close_deeper(row);
    return close_by_total(row);
  }
  // A total that is kept as a row belongs to the section that it ends.
  if (strength < TotalLabel::within) close_deeper(row);
  place_row(row);
  if (strength >= TotalLabel::within) close_by_total(row);
  if (heads_next && strength < TotalLabel::whole) open_heading(row);
}

// An item without figures looks like the items beside it, and unlike their heading.
bool Outline::is_empty_item(const OutlineRow& row, const OutlineRow* next) const {
  if (open_.empty() || (next != nullptr && next->kind != RowKind::banner && ranks_in(row, *next) > 0)) return false;
  const OutlineRow& heading = open_.back().row;
  return steps_in(heading, row) > 0 || (ranks_in(heading, row) > 0 && open_.size() >= levels_.size());
}

void Outline::close_deeper(const OutlineRow& row) {
  while (!open_.empty() && open_.back().row.last_row == 0) {
    const int steps = steps_in(open_.back().row, row);
    if (steps > 0 || (steps == 0 && !open_.back().has_deeper_rows)) return;
    open_.pop_back();
  }
}

// Without indents, only "Total sales" or "Total" shows where "Sales" ends.
void Outline::close_by_total(const OutlineRow& row) {
  const std::string label = fold_case(cell_text(row.label.cell));
  for (std::size_t level = open_.size(); level-- > 0;) {
    const Open& open = open_[level];
    const bool names_it = label.contains(fold_case(cell_text(open.row.label.cell))) ||
                          (label_strength(row) == TotalLabel::whole && steps_in(open.row, row) <= 0);
    if (!names_it || !open.has_rows) continue;
    open_.erase(open_.begin() + static_cast<std::ptrdiff_t>(level), open_.end());
    return;
  }
}

void Outline::open_heading(const OutlineRow& row) {
  const auto is_done = [&](const Open& open) { return open.row.last_row == 0 && ranks_in(open.row, row) < 0; };
  while (!open_.empty() && is_done(open_.back())) open_.pop_back();
  // Among headings that look the same, one ends the innermost, two in a row end the inner two, and so on.
  const auto ended = std::ranges::find_last_if(
      open_, [&](const Open& open) { return open.has_rows && open.row.last_row == 0 && ranks_in(open.row, row) == 0; });
  if (!ended.empty()) open_.erase(ended.begin());
  // A long run of headings must not pile up, since each row looks at them all.
  if (open_.size() > levels_.size() + kMostSpareHeadings) open_.pop_back();
  for (Open& open : open_) open.has_deeper_rows |= steps_in(open.row, row) > 0;
  open_.push_back({row});
}

void Outline::open_banner(const OutlineRow& row) {
  sections_.heading_rows.push_back(row.label.row);
  if (!banner_) banners_are_outermost_ = open_.empty();
  if (banners_are_outermost_) std::erase_if(open_, [](const Open& open) { return open.has_rows; });
  banner_ = row.label;
}

Finding Outline::too_many_levels(const OutlineRow& row, const std::vector<HeldCell>& headings) const {
  std::vector<std::string> texts;
  texts.reserve(headings.size());
  for (const HeldCell& heading : headings) texts.push_back(cell_text(heading.cell));
  const std::string name = fmt::format("{}_{}", levels_.front(), levels_.size() + 1);
  return make_error("too_many_levels",
                    fmt::format("{} stands under {}, {}, but sections names {}.", orientation_.row_name(row.label.row),
                                count_of(std::ssize(headings), "heading"), list_quoted(texts),
                                count_of(std::ssize(levels_), "level")),
                    "Add a name to sections for each level, or correct the indents.",
                    {.cell = orientation_.cell(headings.back().row, headings.back().cell.column)})
      .with_fix("Add a level of sections", {{"sections", Json::array({name})}});
}

void Outline::place_row(const OutlineRow& row) {
  const std::size_t banners = banner_ ? 1 : 0;
  // Where the levels do not suffice, a heading that its like follows at once was that of an empty section.
  for (std::size_t level = 0; level + 1 < open_.size() && open_.size() + banners > levels_.size();) {
    const bool is_empty = open_[level].row.kind == RowKind::label_only && !open_[level].has_rows &&
                          ranks_in(open_[level].row, open_[level + 1].row) == 0;
    if (is_empty) open_.erase(open_.begin() + static_cast<std::ptrdiff_t>(level));
    level += is_empty ? 0 : 1;
  }
  std::vector<HeldCell> headings;
  if (banner_) headings.push_back(*banner_);
  for (Open& open : open_) {
    open.has_rows = true;
    open.has_deeper_rows |= steps_in(open.row, row) > 0;
    headings.push_back(open.row.label);
  }
  if (headings.size() > levels_.size()) {
    if (!sections_.too_deep) sections_.too_deep = too_many_levels(row, headings);
    headings.erase(headings.begin() + std::ssize(levels_), headings.end());
  }
  if (!std::ranges::equal(headings, sections_.starts.back().headings, {}, &HeldCell::row, &HeldCell::row)) {
    sections_.starts.push_back({row.label.row, std::move(headings)});
  }
}

}  // namespace sheaf
