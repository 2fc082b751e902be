#include <fmt/format.h>

#include "app/runs/runs.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/open_context.h"

namespace sheaf::cli {
namespace {

constexpr std::int64_t kDifferencesShown = 20;

std::string diff_value_text(const Json& value) {
  if (value.is_null()) return "(empty)";
  return value.is_string() ? value.get<std::string>() : json_line(value);
}

void print_diff_section(Console& console, const std::string& title, std::int64_t total, Grid grid) {
  const std::int64_t shown = std::ssize(grid.rows) - static_cast<std::int64_t>(grid.heading_rows);
  if (shown <= 0) return;
  console.print(shown < total ? fmt::format("\n{}, the first {} of {}:", title, shown, with_thousands(total))
                              : fmt::format("\n{}:", title));
  console.print_grid(std::move(grid));
}

Grid grid_of_file_changes(const std::vector<FileChange>& changes) {
  Grid grid{.heading_rows = 0};
  for (const FileChange& change : changes) {
    grid.rows.push_back(
        {change_name(change.kind), change.path, change.old_path.empty() ? "" : "was " + change.old_path});
  }
  return grid;
}

Grid grid_of_column_changes(const std::vector<ColumnChange>& changes) {
  Grid grid{.heading_rows = 0};
  for (const auto& [name, old_type, new_type] : changes) {
    if (old_type.empty() || new_type.empty()) {
      grid.rows.push_back({old_type.empty() ? "added" : "removed", name, old_type + new_type});
    } else {
      grid.rows.push_back({"retyped", name, fmt::format("{} to {}", old_type, new_type)});
    }
  }
  return grid;
}

Grid grid_of_cell_changes(const std::vector<CellChange>& changes) {
  Grid grid{.rows = {{"key", "column", "old", "new", "where"}}};
  for (const CellChange& change : changes) {
    std::vector<std::string> key;
    for (const auto& [name, value] : change.key.items()) {
      // The place names the file.
      if (name != "_file" || change.place.file.empty())
        key.push_back(fmt::format("{}={}", name, diff_value_text(value)));
    }
    grid.rows.push_back({join(key, ", "), change.place.column, diff_value_text(change.old_value),
                         diff_value_text(change.new_value), describe(change.place)});
  }
  if (std::ranges::all_of(
          changes, [](const CellChange& change) { return change.key.size() == 1 && change.key.contains("_file"); })) {
    for (std::vector<std::string>& row : grid.rows) row.erase(row.begin());
  }
  return grid;
}

Grid grid_of_diff_rows(const std::vector<DiffRow>& rows) {
  Grid grid;
  for (const DiffRow& row : rows) {
    std::vector<std::string> names = {"file", "row"};
    std::vector<std::string> cells = {row.file, std::to_string(row.row)};
    // A flow's rows come from no file.
    if (row.file.empty()) {
      names.erase(names.begin());
      cells.erase(cells.begin());
    }
    for (const auto& [name, value] : row.values.items()) {
      if (!row.file.empty() && (name == "_file" || name == "_file_modified_at")) continue;
      names.push_back(name);
      cells.push_back(value.is_null() ? "" : diff_value_text(value));
    }
    if (grid.rows.empty()) grid.rows.push_back(std::move(names));
    grid.rows.push_back(std::move(cells));
  }
  return grid;
}

void print_diff(Console& console, const Diff& diff) {
  console.print(
      fmt::format("From version {} to {}: {} added, {} removed{}", diff.from, diff.to, count_of(diff.rows_added, "row"),
                  with_thousands(diff.rows_removed),
                  diff.rows_changed == 0 ? "" : fmt::format(", {} changed", with_thousands(diff.rows_changed))));
  print_diff_section(console, "Files", 0, grid_of_file_changes(diff.files));
  print_diff_section(console, "Columns", 0, grid_of_column_changes(diff.columns));
  print_diff_section(console, "Changed cells", diff.cells_changed, grid_of_cell_changes(diff.cells));
  print_diff_section(console, "Added rows", diff.rows_added, grid_of_diff_rows(diff.added));
  print_diff_section(console, "Removed rows", diff.rows_removed, grid_of_diff_rows(diff.removed));
}

void run_diff(Invocation& call) {
  DiffRequest request{.most_shown = call.integer("limit", 0).value_or(kDifferencesShown), .effort = call.effort()};
  if (call.arguments().size() > 1) request.from = call.number_argument(1, "version");
  if (call.arguments().size() > 2) request.to = call.number_argument(2, "version");
  call.console().progress("comparing");
  const Diff diff = diff_versions(open_context(call), call.arguments()[0], request);
  call.console().findings(diff.findings);
  if (call.json()) return call.console().print_json(diff_json(diff));
  print_diff(call.console(), diff);
}

}  // namespace

Command diff_command() {
  return {
      .name = "diff",
      .summary = "Show the files, columns and rows in which two versions differ.",
      .details =
          "B is the current version unless given, and A the one before B. With the setting keys, changed cells are "
          "shown with their old and new values.",
      .arguments = {"NAME [A [B]]", 1, 3},
      .flags = {{"limit", "N",
                 fmt::format("How many cells, added rows and removed rows to show ({}). The counts are always whole.",
                             kDifferencesShown)}},
      .example = "sheaf diff stock_counts 3 4",
      .run = run_diff};
}

}  // namespace sheaf::cli
