#include "app/datasources/datasources.h"
#include "cli/commands.h"
#include "cli/open_context.h"
#include "cli/table_output.h"

namespace sheaf::cli {
namespace {

void run_export(Invocation& call) {
  const TableOutput output(call);
  const ExportRequest request{call.arguments()[0], call.integer("version", 1).value_or(0), output.options(),
                              output.path()};
  const Context context = open_context(call);
  Exported exported;
  output.write([&](const ByteSink& sink) { exported = export_datasource(context, request, sink, call.effort()); });
  const Version& version = exported.version;
  output.report({{"datasource", exported.datasource}, {"status", "succeeded"}, {"version", version.number}},
                version.rows, version.columns, exported.findings);
}

void run_path(Invocation& call) {
  const std::string path = current_snapshot_path(open_context(call), call.arguments()[0]);
  call.console().print(call.json() ? json_line({{"path", path}}) : path);
}

}  // namespace

std::vector<Command> export_commands() {
  std::vector<Flag> flags = table_output_flags();
  flags.push_back({"version", "N", "An earlier version. Default: the current one."});
  return {{.name = "export",
           .summary = "Write the rows of a datasource.",
           .arguments = {"NAME", 1, 1},
           .flags = std::move(flags),
           .example = "sheaf export stock -o stock.xlsx",
           .run = run_export},
          {.name = "path",
           .summary = "Print the path of the Parquet file that always holds a datasource's current table.",
           .arguments = {"NAME", 1, 1},
           .example = "duckdb -c \"select * from '$(sheaf path stock)'\"",
           .run = run_path}};
}

}  // namespace sheaf::cli
