#include "table/proposal/candidates.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/text.h"
#include "table/layout/labels.h"
#include "table/proposal/cell_settings.h"
#include "table/proposal/column_runs.h"
#include "table/proposal/row_patterns.h"
#include "table/proposal/vocabulary.h"
#include "table/rules/total_label.h"
#include "table/sheet/read_report.h"
#include "table/sheet/sheet_choice.h"

namespace sheaf::proposal {
namespace {

Json joined(Json settings, const Json& more) {
  settings.update(more);
  return settings;
}

// Gives each column of the table a name that no other has.
class Names {
 public:
  std::string claim(const std::string& wanted) {
    std::string name = wanted;
    for (int count = 2; !taken_.insert(fold_case(name)).second; ++count) name = fmt::format("{}_{}", wanted, count);
    return name;
  }
  bool has(const std::string& name) const { return taken_.contains(fold_case(name)); }

 private:
  std::set<std::string> taken_;
};

// What is done to the rows, whatever is done to the columns.
struct RowChoice {
  std::size_t sections = 0;
  std::vector<std::size_t> fill_down;
  double likelihood = kAsItStands;
};

// The likeliest first.
std::vector<RowChoice> row_choices(const FramedTable& table) {
  const Headings headings = find_headings(table);
  const Gaps gaps = find_gaps(table);
  std::vector<RowChoice> choices = {{}};
  if (headings.levels > 0) choices.push_back({headings.levels, {}, headings.likelihood});
  if (!gaps.columns.empty()) choices.push_back({0, gaps.columns, gaps.likelihood});
  if (gaps.columns.size() > 1) choices.push_back({0, {gaps.columns[0]}, gaps.likelihood * 0.8});
  if (headings.levels > 0 && !gaps.columns.empty()) {
    choices.push_back({headings.levels, gaps.columns, std::min(headings.likelihood, gaps.likelihood) * 1.06});
  }
  std::ranges::stable_sort(choices, std::greater(), &RowChoice::likelihood);
  return choices;
}

// Writes the settings for the layouts of one table.
class LayoutWriter {
 public:
  LayoutWriter(const FramedTable& table, Json base, const SheetSettings& settings, bool is_stacked)
      : table_(table), base_(std::move(base)), settings_(settings), is_stacked_(is_stacked) {}

  Candidate write(const RowChoice& rows, const ColumnRun* run) const {
    Candidate candidate{.settings = base_, .takes_all = table_.frame.takes_all};
    candidate.is_plain = run == nullptr && rows.sections == 0 && rows.fill_down.empty() && !settings_.layout.transpose;
    Json& settings = candidate.settings;
    Names names;
    const std::vector<std::string> staying = name_columns(run, names, candidate);
    for (const std::size_t column : rows.fill_down) {
      if (!staying[column].empty()) settings["fill_down"].push_back(staying[column]);
    }
    for (std::size_t level = 0; level < rows.sections; ++level) {
      settings["sections"].push_back(names.claim(level == 0   ? "section"
                                                 : level == 1 ? "subsection"
                                                              : fmt::format("section_{}", level + 1)));
    }
    if (run != nullptr) write_unpivot(*run, staying, names, candidate);
    if (run != nullptr || rows.sections > 0) write_totals(run, settings);
    if (run == nullptr && rows.sections == 0 && !is_stacked_) return candidate;
    for (const auto& [label, value] : find_title_cells(table_)) {
      const std::string wanted = column_name_for(label);
      if (wanted.empty()) continue;
      const std::string name = names.claim(names.has(wanted) ? "report_" + wanted : wanted);
      settings["cells"][name] = {{"right_of", label}};
      candidate.labels.push_back(name);
      candidate.titles[name] = value;
    }
    return candidate;
  }

 private:
  // The name of each column that stays, and an empty text for the others. One without a name of its own gets one.
  std::vector<std::string> name_columns(const ColumnRun* run, Names& names, Candidate& candidate) const {
    std::vector<std::string> staying(table_.columns.size());
    for (std::size_t index = 0; index < staying.size(); ++index) {
      const TableColumn& column = table_.columns[index];
      if (run != nullptr && std::ranges::binary_search(run->columns, index)) continue;
      const bool is_label = index < table_.label_count;
      const bool has_header = table_.levels() > 0;
      const std::string unnamed = has_header && is_label && column.sort != Sort::number ? "label" : column.by_place;
      staying[index] = names.claim(column.name.empty() ? unnamed : column.name);
      if (has_header && staying[index] != column.name) candidate.settings["rename"][column.by_place] = staying[index];
      if (is_label) candidate.labels.push_back(staying[index]);
    }
    return staying;
  }

  void write_unpivot(const ColumnRun& run, const std::vector<std::string>& staying, Names& names,
                     Candidate& candidate) const {
    Json unpivot = {{"keep", Json::array()}};
    for (std::size_t index = 0; index < staying.size(); ++index) {
      // A name that is also a part of others' names, or holds a wildcard, would keep more than its own column.
      const bool is_plain = !staying[index].contains('*') && std::ranges::none_of(run.columns, [&](std::size_t other) {
        return std::ranges::contains(table_.columns[other].parts, staying[index]);
      });
      if (!staying[index].empty())
        unpivot["keep"].push_back(is_plain ? tidy_label(staying[index]) : table_.columns[index].by_place);
    }
    if (!run.split.empty()) unpivot["split"] = run.split;
    for (const std::string& name : run.names) {
      unpivot["names"].push_back(name == Unpivot::kValueLevel ? name : names.claim(name));
      if (name != "year") candidate.labels.push_back(unpivot["names"].back().get<std::string>());
    }
    if (!std::ranges::contains(run.names, Unpivot::kValueLevel)) {
      unpivot["value"] = names.claim(std::ranges::contains(run.names, "scenario") ? "amount" : "value");
    }
    candidate.settings["unpivot"] = std::move(unpivot);
    if (!run.skipped.empty()) candidate.settings["skip_labels"] = run.skipped;
  }

  // A result such as "Gross profit" is listed, so that it must add up in every file.
  void write_totals(const ColumnRun* run, Json& settings) const {
    constexpr std::size_t kMostLabels = 12;
    if (settings_.totals_row == TotalsRule::keep) return;
    std::vector<std::string> labels;
    for (const std::size_t row : table_.data_rows) {
      const std::string& text = table_.at(row, table_.label_count - 1).text;
      if (total_label(text) == TotalLabel::result && !text.contains('*') && !std::ranges::contains(labels, text))
        labels.push_back(text);
    }
    if (labels.size() > kMostLabels) labels.clear();
    if (run != nullptr) labels.append_range(run->totals);
    if (!labels.empty()) settings["total_labels"] = labels;
  }

  const FramedTable& table_;
  Json base_;
  const SheetSettings& settings_;
  bool is_stacked_;
};

// Whether all lines have one field more than the first. Between commas, that is more likely a comma in each amount.
bool lacks_corner(const Grid& grid) {
  return grid.height() > 2 && grid.row(0).fields > 1 &&
         std::ranges::all_of(std::views::iota(std::size_t{1}, grid.height()), [&](std::size_t row) {
           return grid.row(row).fields == grid.row(0).fields + 1 &&
                  grid.row(row).cells.back().column == grid.row(0).fields;
         });
}

class SheetSearch {
 public:
  SheetSearch(SampledWorkbook& workbook, const Task& task, bool is_stacked)
      : workbook_(workbook), task_(task), is_stacked_(is_stacked || task.has_other_files) {}

  // `place` chooses the cells. All that is found there is as likely as `weight` says, and no more.
  void search(const Json& place, double weight, const std::string& table_name) {
    const ReadSettings all = task_.parse(place);
    const SheetSettings& settings = all.for_file(workbook_.path());
    const SheetRules rules{settings, workbook_.delimiter(), workbook_.untyped(), workbook_.path()};
    const ChosenSheet chosen = choose_sheets(workbook_, settings).at(0);
    const Grid grid(report_cells(SheetRows(workbook_, chosen.index, chosen.range, rules, task_.effort), rules), rules);
    if (grid.height() == 0) return;
    if (!settings.row_names && rules.delimiter != "," && lacks_corner(grid))
      return search(joined(place, {{"row_names", true}}), weight, table_name);
    if (settings.range.empty() && !settings.layout.transpose) {
      const std::vector<std::string> ranges = side_by_side(grid);
      for (const std::string& range : ranges) search(joined(place, {{"range", range}}), weight, table_name + range);
      if (!ranges.empty()) weight *= 0.8;
    }
    const bool is_turned = place.contains("transpose");
    for (const Frame& frame : find_frames(grid, settings, task_.bind(place))) {
      const FramedTable table(grid, frame);
      // A range counts rows and columns as the sheet has them.
      if (table.columns.empty() || (settings.layout.transpose && frame.settings.contains("range"))) continue;
      const std::string name = is_turned ? table_name : fmt::format("{} {}", table_name, frame.title);
      if (found_.signature.empty()) note_first(table);
      const double turning = task_.given.contains("transpose") || is_turned ? 0 : likelihood_of_transpose(table);
      Json base = joined(place, frame.settings);
      if (task_.given.value("types", "") != "text") base.update(value_settings(table, rules, task_.has_other_files));
      add_layouts(table, LayoutWriter(table, std::move(base), settings, is_stacked_), weight * frame.weight, name,
                  is_turned);
      // A CSV line with a field too many is a fault of the file, which swapping rows and columns would only hide.
      const bool has_long_line = std::ranges::any_of(
          table.data_rows, [&](std::size_t row) { return grid.row(row).fields > grid.row(frame.header).fields; });
      if (turning > 0.1 && !frame.takes_all && !has_long_line && !workbook_.is_cut(chosen.index)) {
        search(turned_place(place, table), weight * frame.weight * turning / kAsItStands, name);
      }
    }
  }

  SheetCandidates take() { return std::move(found_); }

 private:
  void note_first(const FramedTable& table) {
    found_.cells = table.data_rows.size() * table.columns.size();
    found_.signature = std::to_string(table.levels());
    for (const TableColumn& column : std::span(table.columns).first(table.label_count))
      found_.signature += "\n" + fold_case(column.name);
  }

  // Titles and notes would become columns, so a range leaves them out.
  static Json turned_place(Json place, const FramedTable& table) {
    const Grid& grid = table.grid;
    CellRange range = grid.sheet().window();
    if (table.frame.header > 0) range.first_row = grid.row(table.frame.header).number;
    if (table.data_rows.back() + 1 < grid.height()) range.last_row = grid.row(table.data_rows.back()).number;
    if (range != grid.sheet().window()) place["range"] = range_setting(range);
    place["transpose"] = true;
    return place;
  }

  void add_layouts(const FramedTable& table, const LayoutWriter& writer, double weight, const std::string& name,
                   bool is_turned) {
    const auto add = [&](const RowChoice& rows, const ColumnRun* run, double likelihood) {
      Candidate& candidate = found_.candidates.emplace_back(writer.write(rows, run));
      // A table that has been turned is as a rule done. To unpivot it again gives what unpivoting alone would.
      if (is_turned && run != nullptr) likelihood *= run->split.empty() ? 0.3 : 0.5;
      if (is_turned && run == nullptr && (rows.sections > 0 || !rows.fill_down.empty())) likelihood *= 0.55;
      candidate.likelihood = weight * likelihood;
      candidate.table = name;
    };
    const std::vector<RowChoice> choices = row_choices(table);
    if (table.frame.takes_all) return add({}, nullptr, kAsItStands);
    for (const RowChoice& rows : choices) add(rows, nullptr, rows.likelihood);
    for (const ColumnRun& run : find_column_runs(table)) {
      // With headings or gaps, the same columns may as well stay, so an unpivot needs more than like values.
      const double bonus = run.likelihood > 0.6 ? 0.02 : 0;
      add(choices[0], &run, run.likelihood + bonus);
      if (choices.size() > 1)
        add(choices[1], &run, run.likelihood * 0.75 * choices[1].likelihood / choices[0].likelihood);
    }
  }

  SampledWorkbook& workbook_;
  const Task& task_;
  bool is_stacked_;
  SheetCandidates found_;
};

}  // namespace

Json Task::bind(const Json& proposed) const {
  Json settings = proposed;
  if (given.contains("header_at")) settings.erase("header");
  if (given.contains("unpivot")) settings.erase("unpivot");
  settings.update(given, true);
  return settings;
}

SheetCandidates candidates_for(SampledWorkbook& workbook, const Json& place, const Task& task, bool is_stacked) {
  SheetSearch search(workbook, task, is_stacked);
  search.search(place, 1, place.value("sheet", ""));
  return search.take();
}

}  // namespace sheaf::proposal
