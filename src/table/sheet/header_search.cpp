#include "table/sheet/header_search.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "table/doubts.h"
#include "table/layout/labels.h"
#include "table/sheet/header_findings.h"
#include "table/sheet/header_layout.h"
#include "table/sheet/header_verdict.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

std::string show_row(const RowProfile& row) {
  std::vector<std::string> texts;
  for (const HeaderName& name : names_in(*row.row)) texts.push_back(name.text);
  return list_quoted(texts, 3);
}

std::string first_cell_of(const RowProfile& row) { return cell_name(row.row->number, row.filled[0]); }

class HeaderSearch {
 public:
  HeaderSearch(std::span<const RowView> rows, const CellRange& window, const SheetRules& rules, Findings& findings)
      : all_(rows),
        window_(window),
        rules_(rules),
        findings_(findings),
        profiles_(profile_rows(rows, rules)),
        rows_(profiles_) {}

  std::size_t find() {
    if (rows_.empty()) return 0;
    if (rules_.settings.header_row == 1) rows_ = rows_.subspan(count_comments(rows_));
    const std::size_t index = rules_.settings.header == HeaderRule::automatic ? automatic() : strict();
    return rows_[index].row - all_.data();
  }

 private:
  using Kind = HeaderVerdict::Kind;

  std::size_t strict() const {
    const std::uint32_t given = window_.first_row + rules_.settings.header_row - 1;
    const bool is_there = all_[0].number == given;
    if (is_there && number(0) != given) findings_.push_back(passed_over(0));
    if (is_there && has_wanted_columns(*rows_[0].row, rules_.settings)) return 0;
    const HeaderVerdict verdict = judge_header(rows_);
    if (!is_there) {
      throw Error(Failure::bad_file, misplaced("header_not_found", fmt::format("row {} is empty", given),
                                               cell_name(given, window_.first_column), verdict.index));
    }
    // Whoever names the row for a single reading has looked at the file, and is only told of what cannot be right.
    const bool questioned = rules_.settings.questions_header || rows_[0].width() < rows_[verdict.last].width();
    if (verdict.kind == Kind::tall) {
      doubt(tall(verdict));
    } else if (verdict.index > 0 && (verdict.kind == Kind::sure ? questioned : rows_[0].width() == 1)) {
      doubt(misplaced("title_above_header", fmt::format("row {} looks like a title", number(0)),
                      first_cell_of(rows_[0]), verdict.index));
    } else if (verdict.index > 0 && rules_.settings.questions_header && rows_[verdict.index].contrasts()) {
      doubt(two_candidates(verdict.index));
    } else if (rules_.settings.questions_header && is_data(0)) {
      doubt(data_for_names(0));
    }
    return 0;
  }

  std::size_t automatic() const {
    const auto wanted = std::ranges::find_if(
        rows_, [&](const RowProfile& row) { return has_wanted_columns(*row.row, rules_.settings); });
    const HeaderVerdict verdict =
        wanted != rows_.end() ? HeaderVerdict{static_cast<std::size_t>(wanted - rows_.begin())} : judge_header(rows_);
    std::size_t index = verdict.index;
    if (verdict.kind == Kind::tall) doubt(tall(verdict));
    if (verdict.kind == Kind::doubtful) doubt(two_candidates(std::exchange(index, 0)));
    if (wanted == rows_.end() && is_data(index)) doubt(data_for_names(index));
    if (number(index) > window_.first_row) findings_.push_back(passed_over(index));
    return index;
  }

  void doubt(Finding finding) const {
    if (!rules_.accepts(finding.code)) throw Error(Failure::bad_file, std::move(finding));
  }

  bool is_data(std::size_t index) const { return rows_[index].like_data() && !has_numbered_names(rows_[index]); }
  std::uint32_t number(std::size_t index) const { return rows_[index].row->number; }
  std::uint32_t setting_for(std::size_t index) const { return number(index) - window_.first_row + 1; }

  // A text of the row that no row above it holds, so that header_at finds this row. Empty if there is none.
  std::string label_of(std::size_t index) const {
    const std::span<const RowView> above = all_.first(rows_[index].row - all_.data());
    for (const Cell& cell : rows_[index].row->cells) {
      const std::string label = tidy_label(cell_text(cell));
      if (label.empty() || label.contains('*')) continue;
      const Labels pattern(label);
      if (std::ranges::none_of(above, [&](const RowView& row) { return pattern.match_any(row); })) return label;
    }
    return {};
  }

  // Offers the row as the header, and returns the setting that says so.
  std::string offer(std::size_t index, Finding& finding) const {
    const std::string label = label_of(index);
    if (label.empty()) return fmt::format("header: {}", setting_for(index));
    finding.fixes.push_back(
        {fmt::format("Use the row with {} as the header", in_quotes(label)), {{"header_at", label}}, FixScope::file});
    return "header_at: " + in_quotes(label);
  }

  Finding misplaced(const char* code, const std::string& cause, const std::string& cell, std::size_t seems) const {
    Finding finding = make_error(code, fmt::format("{}; the column names seem to be in row {}.", cause, number(seems)),
                                 "", {.cell = cell});
    finding.remedy = fmt::format("Remove the rows above the column names, or set {}.", offer(seems, finding));
    finding.fixes.push_back({"Find the header automatically", {{"header", "auto"}}});
    return finding;
  }

  Finding tall(const HeaderVerdict& verdict) const {
    const bool at_top = setting_for(verdict.index) == rules_.settings.header_row;
    const RowProfile& top = rows_[verdict.index];
    const RowProfile& bottom = rows_[verdict.last];
    Finding finding =
        tall_header_doubt(top.row->number, bottom.row->number, top.filled[0], at_top ? "" : label_of(verdict.index));
    // The upper row may as well be a title, where the lower one has a name for every column.
    const std::vector<HeaderName> names = names_in(*bottom.row);
    std::set<std::string> distinct;
    for (const HeaderName& name : names) distinct.insert(fold_case(name.text));
    if (distinct.size() == names.size() && std::ranges::includes(bottom.filled, top.filled)) {
      finding.remedy += fmt::format(" To take the names from row {} alone, set {}.", bottom.row->number,
                                    offer(verdict.last, finding));
    }
    return finding;
  }

  Finding two_candidates(std::size_t other) const {
    Finding finding = make_error("header_in_doubt",
                                 fmt::format("the header could be row {} ({}) or row {} ({}).", number(0),
                                             show_row(rows_[0]), number(other), show_row(rows_[other])),
                                 "", {.cell = first_cell_of(rows_[0])});
    const std::string lower = offer(other, finding);
    finding.remedy =
        fmt::format("Set {} for row {}, or {} for row {}. Every column that holds values needs a name there.",
                    offer(0, finding), number(0), lower, number(other));
    return finding;
  }

  Finding data_for_names(std::size_t index) const {
    Finding finding = make_error(
        "header_like_data",
        fmt::format("row {} ({}) looks like data rather than column names.", number(index), show_row(rows_[index])),
        "Set header: none if there are no names, or add header_like_data to accept_findings if these are the names.",
        {.cell = first_cell_of(rows_[index])});
    if (rules_.settings.header_row > 1) {
      finding.remedy = "If a title has been removed, set header: auto. " + finding.remedy;
      finding.fixes.push_back({"Find the header automatically", {{"header", "auto"}}, FixScope::file});
    }
    finding.fixes.push_back({"Read the first row as data", {{"header", "none"}}, FixScope::file});
    finding.fixes.push_back(accepting("Take these as the names", "header_like_data"));
    return finding;
  }

  Finding passed_over(std::size_t index) const {
    const std::uint32_t count = setting_for(index) - rules_.settings.header_row;
    const std::string what =
        rows_[index].row == all_.data()
            ? count_of(count, "empty row") + " above it"
            : fmt::format("{} above it, starting with {}", count_of(count, "row"), show_row({.row = all_.data()}));
    return make_notice("header_found",
                       fmt::format("took row {} for the header, and passed over {}.", number(index), what),
                       "If that is not the header, set header_at to one of the column names.",
                       {.cell = first_cell_of(rows_[index])}, count);
  }

  std::span<const RowView> all_;
  const CellRange& window_;
  const SheetRules& rules_;
  Findings& findings_;
  std::vector<RowProfile> profiles_;
  std::span<const RowProfile> rows_;  // Those that may be the header.
};

}  // namespace

std::size_t find_header(std::span<const RowView> rows, const CellRange& window, const SheetRules& rules,
                        Findings& findings) {
  return HeaderSearch(rows, window, rules, findings).find();
}

void check_no_header(std::span<const RowView> rows, const SheetRules& rules) {
  if (!rules.settings.questions_header || rules.accepts("header_in_doubt")) return;
  const std::vector<RowProfile> profiles = profile_rows(rows.first(std::min(rows.size(), kHeaderLookahead)), rules);
  if (profiles.empty() || !is_plain_header(profiles[0])) return;
  Finding finding = make_error("header_in_doubt",
                               fmt::format("header is none, but row {} ({}) looks like column names.",
                                           profiles[0].row->number, show_row(profiles[0])),
                               "Set header: auto, or leave the row out with skip_header_lines. If it is data, add "
                               "header_in_doubt to accept_findings.",
                               {.cell = first_cell_of(profiles[0])});
  finding.fixes = {{"Find the header automatically", {{"header", "auto"}}, FixScope::file},
                   accepting("Keep it as data", "header_in_doubt")};
  throw Error(Failure::bad_file, std::move(finding));
}

}  // namespace sheaf
