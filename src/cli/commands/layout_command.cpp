#include <fmt/format.h>

#include <ranges>

#include "app/files/local_layouts.h"
#include "app/yaml.h"
#include "base/shell_word.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/setting_flags.h"
#include "table/proposal/layout_json.h"

namespace sheaf::cli {
namespace {

void print_first_rows(Console& console, const ProposedLayout& layout) {
  constexpr std::size_t kRows = 5;
  constexpr std::size_t kColumns = 12;
  constexpr std::size_t kCellWidth = 28;
  const auto shown = [](const std::string& text) { return cut_to_width(printable(text), kCellWidth); };
  Grid grid{.rows = {{}, {}}, .heading_rows = 2};
  for (const Column& column : layout.preview.columns | std::views::take(kColumns)) {
    grid.rows[0].push_back(shown(column.name));
    grid.rows[1].push_back(type_name(column.type));
    grid.right_aligned.push_back(column.type.id >= TypeId::int64 && column.type.id <= TypeId::decimal);
  }
  for (const std::vector<PreviewValue>& row : layout.preview.rows | std::views::take(kRows)) {
    std::vector<std::string>& texts = grid.rows.emplace_back();
    for (const PreviewValue& value : row | std::views::take(kColumns)) texts.push_back(shown(value.text.value_or("")));
  }
  console.print_grid(std::move(grid));
  console.print(fmt::format("{} of {} in the sample.", count_of(layout.rows, "row"),
                            count_of(std::ssize(layout.preview.columns), "column")));
}

void print_layout(Console& console, std::size_t number, const ProposedLayout& layout) {
  console.print(printable(fmt::format("Layout {}: {}", number, layout.words)));
  console.print("");
  const Json settings = escape_variables(layout.settings);
  for (const auto& [name, value] : settings.items()) {
    console.print(printable(fmt::format("  {}: {}", name, yaml_line(value))));
  }
  if (!layout.settings.empty()) console.print("");
  print_first_rows(console, layout);
}

void run_layout(Invocation& call) {
  Console& console = call.console();
  Json settings = given_settings(call);
  const std::vector<std::string> paths = with_folders_as_globs(call.arguments(), settings, call.effort());
  if (paths.size() == 1) settings["path"] = paths[0];
  const std::vector<ProposedLayout> layouts = propose_local_layouts(paths, settings, call.effort());
  for (std::size_t index = 0; index < layouts.size(); ++index) {
    if (call.json()) {
      Json line = {{"layout", index + 1}};
      line.update(Json(layouts[index]));
      console.print_json(line);
      continue;
    }
    if (index > 0) console.print("");
    print_layout(console, index + 1, layouts[index]);
  }
  if (call.json()) return;
  std::vector<std::string> words;
  words.reserve(paths.size());
  for (const std::string& path : paths) words.push_back(shell_word(path));
  console.hint(fmt::format("Next: sheaf read {} --layout 1, with the same settings as here", join(words, " ")));
}

}  // namespace

Command layout_command() {
  return {.name = "layout",
          .summary = "Propose up to three ways to read reports as a table.",
          .details =
              "Each PATH is a file, a glob or a folder. Each layout is shown in words, as settings, and by its first "
              "rows, and has been tried on a sample of the files. Settings that are given here bind the proposals. "
              "`sheaf read` and `sheaf datasource add` take one with --layout.",
          .arguments = {"PATH...", 1, Arguments::kAny},
          .settings = reading_settings,
          .uses_home = false,
          .example = "sheaf layout 'closing/*/*.xlsx'",
          .run = run_layout};
}

}  // namespace sheaf::cli
