#include <fmt/format.h>

#include "app/files/local_layouts.h"
#include "app/files/read_files.h"
#include "base/json.h"
#include "base/scratch_folder.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/layout_choice.h"
#include "cli/setting_flags.h"
#include "cli/table_output.h"

namespace sheaf::cli {
namespace {

void show_reading(Console& console, std::int64_t done, std::int64_t total) {
  if (done == total) return console.progress("saving");
  console.progress(fmt::format("file {} of {}", with_thousands(done + 1), with_thousands(total)), done, total);
}

void run_read(Invocation& call) {
  const Json given = given_settings(call);
  const std::vector<std::string> paths =
      call.text("layout") ? with_folders_as_globs(call.arguments(), given, call.effort()) : call.arguments();
  const Json settings =
      with_chosen_layout(call, given, [&] { return propose_local_layouts(paths, given, call.effort()); });
  const TableOutput output(call);
  const OutputFile* parquet = output.parquet_file();
  std::optional<ScratchFolder> scratch;
  const ReadRequest request{
      .paths = paths,
      .settings = settings,
      .scratch_prefix = parquet != nullptr ? parquet->scratch_prefix() : scratch.emplace().path() + "/table",
      .output = output.path(),
      .progress = [&](std::int64_t done, std::int64_t total) { show_reading(call.console(), done, total); }};
  auto [table, matched, skipped] = read_local_files(request, call.effort());

  if (parquet != nullptr) {
    parquet->replace_with(table.file);
  } else {
    try {
      output.write([&](const ByteSink& sink) {
        append(table.findings, write_table(table.file.path(), output.options(), sink, call.effort()));
      });
    } catch (const OutputClosed&) {  // NOLINT(bugprone-empty-catch): whoever took only the first rows is warned too.
    }
  }
  const Json files = {{"matched", matched}, {"read", matched - skipped}, {"skipped", skipped}};
  output.report({{"status", "succeeded"}, {"files", files}}, table.rows, table.columns, table.findings);
}

}  // namespace

Command read_command() {
  std::vector<Flag> flags = table_output_flags();
  flags.push_back(layout_flag());
  return {.name = "read",
          .summary = "Read local workbooks and CSV files into one typed table.",
          .details =
              "Each PATH is a file or a glob, with * and ? within a name and ** for any depth. Files are taken "
              "in the order of their paths and united by column name. A PATH of - is standard input. No home folder is "
              "used.",
          .arguments = {"PATH...", 1, Arguments::kAny},
          .flags = std::move(flags),
          .settings = reading_settings,
          .uses_home = false,
          .example = "sheaf read 'counts/*.xlsx' --sheet Inventario -o stock.parquet",
          .run = run_read};
}

}  // namespace sheaf::cli
