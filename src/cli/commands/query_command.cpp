#include "app/sql/query.h"
#include "base/file.h"
#include "cli/commands.h"
#include "cli/open_context.h"
#include "cli/table_output.h"

namespace sheaf::cli {
namespace {

void run_query_command(Invocation& call) {
  const TableOutput output(call);
  const std::string& given = call.arguments()[0];
  const std::string sql = given == "-" ? read_small_file("/dev/stdin") : given;
  const Context context = open_context(call);
  call.console().progress("running the SQL");
  QueryResult result =
      run_query(context, {.sql = sql, .output = output.path(), .is_export = !output.path().empty()}, call.effort());
  output.write([&](const ByteSink& sink) {
    append(result.findings, write_table(result.path, output.options(), sink, call.effort()));
  });
  output.report({{"status", "succeeded"}}, result.rows, result.columns, result.findings);
}

}  // namespace

Command query_command() {
  return {.name = "query",
          .summary = "Run one SELECT over the current tables of the datasources.",
          .details =
              "The dialect is DuckDB's. A datasource goes by its name, in double quotes where that has a folder, a "
              "space or a dot. With - for SQL, it is read from standard input.",
          .arguments = {"SQL", 1, 1},
          .flags = table_output_flags(),
          .example = "sheaf query 'select codice, sum(giacenza_kg) as kg from stock group by all' -o totals.xlsx",
          .run = run_query_command};
}

}  // namespace sheaf::cli
