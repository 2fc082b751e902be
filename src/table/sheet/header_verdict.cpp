#include "table/sheet/header_verdict.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include "base/text.h"
#include "table/rules/value.h"
#include "table/sheet/wording.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

using Profiles = std::span<const RowProfile>;
using Kind = HeaderVerdict::Kind;

std::size_t count_texts(const RowProfile& row, bool (*test)(std::string_view)) {
  return std::ranges::count_if(row.row->cells,
                               [&](const Cell& cell) { return cell.kind == CellKind::text && test(cell.text()); });
}

bool has_common_names(const RowProfile& row) { return 2 * count_texts(row, is_common_name) >= row.width(); }

std::string_view first_text(const RowProfile& row) {
  const Cell& cell = row.row->cells[0];
  return cell.kind == CellKind::text ? trim(cell.text()) : "";
}

// Whether `width` columns are as many as most rows under this one have.
bool covers(Profiles rows, std::size_t index, std::size_t width) {
  const Profiles below = rows.subspan(index + 1);
  return 4 * std::ranges::count_if(below, [&](const RowProfile& row) { return row.width() > width; }) <=
         std::ssize(below);
}

// The first column may go without a name.
bool covers(Profiles rows, std::size_t index) {
  const RowProfile& row = rows[index];
  const bool starts_late = row.width() > 1 && row.contrasts() && index + 1 < rows.size() &&
                           rows[index + 1].filled[0] + 1 == row.filled[0] && !rows[index + 1].contrasts();
  return covers(rows, index, row.width() + (starts_late ? 1 : 0));
}

// Group names over the columns' own, rather than a title or a "key, value" line.
bool like_upper_header(const RowProfile& row) {
  return row.width() >= 2 && !row.starts_with_label && (row.width() > 2 || row.filled[1] > row.filled[0] + 1);
}

// Whether the row names columns, and rows of one make follow it: three, or one if all its names are common ones.
bool heads_a_table(Profiles rows, std::size_t index) {
  const std::size_t needed = count_texts(rows[index], is_common_name) == rows[index].width() ? 1 : 3;
  if (index + needed >= rows.size() || rows[index].words != rows[index].width() || rows[index].width() < 2)
    return false;
  const RowProfile& first = rows[index + 1];
  return first.words < first.width() && first.filled == rows[index].filled &&
         std::ranges::all_of(
             rows.subspan(index + 1, needed),
             [&](const RowProfile& row) {
               return row.pattern == first.pattern && !row.starts_with_label && !row.after_gap;
             });
}

// Row `index` is like names, and wider than the `widest` row above it.
HeaderVerdict judge_wider_row(Profiles rows, std::size_t index, std::size_t widest) {
  const RowProfile& row = rows[index];
  const RowProfile& above = rows[index - 1];
  const bool fewer_fields = above.row->fields < row.row->fields && index + 1 < rows.size();
  if (!row.after_gap && like_upper_header(above) && !(fewer_fields && row.contrasts())) {
    return row.contrasts() ? HeaderVerdict{index - 1, Kind::tall, index} : HeaderVerdict{index, Kind::doubtful};
  }
  const bool much_wider = 2 * widest < row.width() + (row.after_gap || fewer_fields ? 1 : 0);
  const bool sure = row.contrasts() || much_wider || above.starts_with_label || (widest == 1 && has_common_names(row));
  return {index, sure ? Kind::sure : Kind::doubtful};
}

// "Printed by:, Ada" over a table of two columns.
bool is_export_detail(Profiles rows, std::size_t index) {
  constexpr std::size_t kMostDetails = 8;
  return rows[index].starts_with_label && rows[index].width() == 2 &&
         std::ranges::any_of(rows.subspan(index + 1) | std::views::take(kMostDetails),
                             [](const RowProfile& row) { return row.contrasts() && !row.starts_with_label; });
}

std::optional<HeaderVerdict> wider_header(Profiles rows) {
  std::size_t widest = rows[0].width();
  int like_data = 0;
  std::optional<std::size_t> narrow_table;
  for (std::size_t index = 1; index < rows.size(); ++index) {
    const RowProfile& row = rows[index];
    if (!narrow_table && heads_a_table(rows, index - 1)) narrow_table = index - 1;
    // A row of words far down, with a stray value beside it, is no header: the rows above it are already the table.
    const bool table_above =
        widest + 1 >= row.width() && (like_data > 1 || (index > 1 && !row.contrasts() && !row.after_gap && widest > 1));
    if (row.width() > widest && row.like_names() && covers(rows, index) && !table_above &&
        !is_export_detail(rows, index)) {
      // A whole table is never passed over as a title. The wider one under it is then found to be a second table.
      if (narrow_table)
        return HeaderVerdict{*narrow_table,
                             row.after_gap || rows[index - 1].width() == 1 ? Kind::sure : Kind::doubtful};
      return judge_wider_row(rows, index, widest);
    }
    widest = std::max(widest, row.width());
    like_data += row.like_data() && !row.starts_with_label ? 1 : 0;
  }
  return std::nullopt;
}

// A title or export details over a table of one or two columns are as wide as it is; only a gap sets them apart.
std::optional<HeaderVerdict> header_after_gap(Profiles rows) {
  for (std::size_t index = 1; index < rows.size() && rows[index - 1].width() <= 2; ++index) {
    const RowProfile& row = rows[index];
    const bool labelled = rows[0].starts_with_label && !row.starts_with_label;
    if (row.blend_in > 0 && !row.starts_with_label) break;
    if (!row.after_gap || !covers(rows, index) || !(row.contrasts() || (labelled && row.like_names()))) continue;
    if (row.pattern == rows[0].pattern && first_text(row) == first_text(rows[0])) break;
    // Rows as wide as the table, with no title or label to start them, may be its own header and first rows.
    const bool titled = index == 1 && count_texts(rows[0], is_like_title) > 0 && !has_common_names(rows[0]);
    return HeaderVerdict{index, labelled || titled || rows[0].width() == 1 ? Kind::sure : Kind::doubtful};
  }
  return std::nullopt;
}

// "Sales report; Acme Ltd; March 2026" is as wide as the table, and is told from its header by words and by the gap.
std::optional<HeaderVerdict> header_under_wide_title(Profiles rows) {
  constexpr std::size_t kMostTitleRows = 8;
  std::size_t wide_rows = 0;
  std::size_t title_signs = 0;
  for (std::size_t index = 1; index + 1 < rows.size() && index <= kMostTitleRows; ++index) {
    const RowProfile& above = rows[index - 1];
    const RowProfile& row = rows[index];
    const bool detail = above.starts_with_label || above.width() == 1;
    wide_rows += detail ? 0 : 1;
    if (!detail && (wide_rows > 2 || (wide_rows > 1 && above.like_data() && title_signs == 0))) break;
    title_signs += above.starts_with_label || count_texts(above, is_like_title) > 0 ? 1 : 0;
    if (!row.like_names() || row.starts_with_label || row.width() < 2 || !covers(rows, index)) continue;
    if (count_texts(row, is_unit) > 0 && !has_common_names(row)) continue;
    const std::size_t first_names = count_texts(rows[0], is_common_name);
    const std::size_t names = count_texts(row, is_common_name);
    const bool titled = title_signs > 0 && 2 * first_names < rows[0].width();
    const bool named = has_common_names(row) && names > first_names;
    if (row.contrasts() ? row.after_gap && (titled || (named && wide_rows == 1)) : named && titled)
      return HeaderVerdict{index};
    if (row.contrasts() && titled && named) return HeaderVerdict{index};
    if (row.after_gap && wide_rows == 1 && (row.contrasts() || named || (titled && names > 0))) {
      return HeaderVerdict{index, Kind::doubtful};
    }
  }
  return std::nullopt;
}

// Whether the words that stand over typed values come again further down, as "pending" would.
bool has_recurring_words(Profiles rows, std::size_t index) {
  const auto recurs = [&](const Cell& cell) {
    return cell.kind != CellKind::text || std::ranges::any_of(rows.subspan(index + 1), [&](const RowProfile& below) {
             const auto same = std::ranges::find(below.row->cells, cell.column, &Cell::column);
             return below.pattern != rows[index].pattern && same != below.row->cells.end() &&
                    same->kind == CellKind::text && same->text() == cell.text();
           });
  };
  return recurs(rows[index].row->cells.back());
}

// Units or the rest of the names. One word over numbers is more likely a value, and gets a warning as a mixture.
bool continues_header(Profiles rows, std::size_t upper) {
  if (upper + 1 >= rows.size()) return false;
  const RowProfile& header = rows[upper];
  const RowProfile& next = rows[upper + 1];
  if (next.after_gap || !next.contrasts() || header.width() < 2 || first_text(next).starts_with('#')) return false;
  if (next.pattern == header.pattern && first_text(next) == first_text(header) && !first_text(next).empty())
    return false;
  if (next.width() == 1 && next.filled[0] <= header.filled[0]) return false;  // A heading.
  if (!std::ranges::includes(header.filled, next.filled)) return true;
  return (next.stand_out > 1 || has_common_names(next)) && !has_recurring_words(rows, upper + 1);
}

// Under a title, two rows of which neither names all the columns.
std::optional<HeaderVerdict> stacked_header(Profiles rows) {
  for (std::size_t index = 1; index + 2 < rows.size(); ++index) {
    const RowProfile& upper = rows[index];
    const RowProfile& lower = rows[index + 1];
    if (upper.like_data() && !upper.starts_with_label && covers(rows, index)) break;
    if (!upper.like_labels() || upper.width() < 2 || upper.starts_with_label || lower.after_gap) continue;
    if (!lower.like_labels() || lower.stand_out == 0 || lower.width() < 2) continue;
    std::vector<std::uint32_t> both;
    std::ranges::set_union(upper.filled, lower.filled, std::back_inserter(both));
    if (covers(rows, index + 1, both.size() + 1)) return HeaderVerdict{index, Kind::tall, index + 1};
  }
  return std::nullopt;
}

// Under a title, names that are years or dates, with none over the first column.
std::optional<HeaderVerdict> period_header(Profiles rows) {
  for (std::size_t index = 1; index + 1 < rows.size() && rows[index - 1].width() == 1; ++index) {
    const RowProfile& row = rows[index];
    if (row.width() > 1 && row.like_labels() && covers(rows, index, row.width() + 1)) return HeaderVerdict{index};
  }
  return std::nullopt;
}

}  // namespace

HeaderVerdict judge_header(Profiles rows) {
  std::optional<HeaderVerdict> found = wider_header(rows);
  if (!found) found = header_after_gap(rows);
  if (!found) found = header_under_wide_title(rows);
  if (!found && !covers(rows, 0, rows[0].width() + 1) && !continues_header(rows, 0)) found = stacked_header(rows);
  if (!found && !covers(rows, 0)) found = period_header(rows);
  HeaderVerdict verdict = found.value_or(HeaderVerdict());
  if (verdict.kind == Kind::doubtful) return verdict;
  verdict.last = std::max(verdict.last, verdict.index);
  constexpr std::size_t kMostRows = 4;
  for (; verdict.last - verdict.index + 1 < kMostRows && continues_header(rows, verdict.last); ++verdict.last) {
    verdict.kind = Kind::tall;
  }
  const auto tops_header = [&](const RowProfile& row) {
    return like_upper_header(row) && row.like_labels() && count_texts(row, is_like_title) == 0;
  };
  while (verdict.kind == Kind::tall && verdict.index > 0 && !rows[verdict.index].after_gap &&
         tops_header(rows[verdict.index - 1])) {
    --verdict.index;
  }
  return verdict;
}

std::size_t count_comments(Profiles rows) {
  std::size_t count = 0;
  while (count < rows.size() && first_text(rows[count]).starts_with('#')) ++count;
  if (count == 0 || count == rows.size()) return 0;
  // The last of them may be the header itself: "#id,name", "# x,y" or "#,Name".
  const RowProfile& last = rows[count - 1];
  const RowProfile& next = rows[count];
  const bool fits =
      last.row->fields == next.row->fields && covers(rows, count - 1) && (last.width() > 1 || next.width() == 1);
  if (!fits || next.contrasts()) return count;
  const std::string_view text = first_text(last);
  const bool is_remark = text.starts_with("# ") && !text.starts_with("# of ") && is_sentence(text);
  if (next.like_names() && (is_remark || (has_common_names(next) && !has_common_names(last)))) return count;
  // Colours and ticket numbers start with # too, in every row.
  return rows[0].pattern == last.pattern && !is_remark && !first_text(rows[0]).starts_with("# ") ? 0 : count - 1;
}

bool has_numbered_names(const RowProfile& row) {
  std::vector<std::int64_t> numbers;
  for (const Cell& cell : row.row->cells) {
    if (const auto number = parse_integer(cell_text(cell))) numbers.push_back(*number);
  }
  if (numbers.size() + row.words != row.width() || numbers.size() < 2) return false;
  if (std::ranges::adjacent_find(numbers, std::greater_equal()) != numbers.end() || numbers[0] < 0) return false;
  const auto uneven = [&](std::int64_t left, std::int64_t right) { return right - left != numbers[1] - numbers[0]; };
  const bool even_steps = numbers.size() >= 4 && std::ranges::adjacent_find(numbers, uneven) == numbers.end();
  return row.words > 0 && (even_steps || count_texts(row, is_common_name) == row.words);
}

bool is_plain_header(const RowProfile& row) { return row.contrasts() && (row.stand_out > 1 || has_common_names(row)); }

}  // namespace sheaf
