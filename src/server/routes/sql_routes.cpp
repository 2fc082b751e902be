#include <memory>

#include "app/sql/dbt.h"
#include "app/sql/query.h"
#include "app/turns.h"
#include "app/views/rows.h"
#include "server/routes/route_table.h"
#include "server/routes/tar.h"

namespace sheaf::server {
namespace {

QueryRequest query_request(const Call& call, std::optional<std::int64_t> most_rows = std::nullopt) {
  return {.sql = call.body["sql"],
          .most_rows = most_rows,
          .inputs = call.body.value("inputs", Json::object()),
          .is_export = !most_rows};
}

Reply answer_query(Call& call) {
  call.query = call.body;  // `limit` is bounded as a page's is.
  const Effort effort = call.effort();
  const Turn turn = Turn::for_query(call.context(), effort.stop);
  const QueryResult result = run_query(call.context(), query_request(call, call.page_range().limit), effort);
  return json_text_reply(rows_json(TableFile(result.path), 0, result.rows,
                                   {{"truncated", result.truncated}, {"findings", result.findings}}));
}

Reply answer_export_query(Call& call) {
  const OutputOptions options{call.format(), csv_dialect(call.body)};
  const Effort effort = call.effort();
  std::shared_ptr<QueryResult> result;
  {
    const Turn turn = Turn::for_query(call.context(), effort.stop);
    result = std::make_shared<QueryResult>(run_query(call.context(), query_request(call), effort));
  }
  return download_table(
      "query", options.format, [context = call.context(), result, options, effort](const ByteSink& sink) {
        const Turn turn = Turn::for_download(context, result->columns.size(), options.format, effort.stop);
        write_table(result->path, options, sink, effort);
      });
}

Reply answer_dbt(Call& call) {
  return download("dbt.tar", "application/x-tar",
                  [context = call.context(), sources = call.query.value("sources", ""),
                   effort = call.effort()](const ByteSink& sink) {
                    TarWriter tar(sink);
                    const auto add_file = [&](const std::string& path, const auto& produce) {
                      tar.add(path, context.home().clock().now(), produce);
                    };
                    make_dbt_project(context, sources, add_file, effort);
                    tar.finish();
                  });
}

}  // namespace

RouteSet sql_routes() {
  return {"SQL",
          {{"QueryResult", "{...Rows, truncated: boolean, findings: Finding[]}"}},
          {{.method = "POST",
            .path = "/query",
            .id = "runQuery",
            .summary = "The first rows of one SELECT over the datasources that the user may view.",
            .needs = "VIEW",
            .only_reads = true,
            .body = "{sql: string, inputs?: object, limit?: ordinal}",
            .reply = "QueryResult",
            .example = R"({"sql": "select count(*) from orders"})",
            .answer = answer_query},
           {.method = "POST",
            .path = "/query.{format}",
            .id = "exportQuery",
            .summary = "All rows of one SELECT, as a file.",
            .needs = "VIEW",
            .only_reads = true,
            .body = "{sql: string, inputs?: object, raw?: boolean, csv_delimiter?: string, decimal_comma?: boolean}",
            .reply = "bytes",
            .example = R"({"sql": "select * from orders"})",
            .answer = answer_export_query},
           {.method = "GET",
            .path = "/dbt.tar",
            .id = "exportDbt",
            .summary = "A dbt project for the datasources that the user may view. What is delivered through the "
                       "connection `sources` is declared as sources, which takes CONNECT.",
            .needs = "user",
            .query = "{sources?: string}",
            .reply = "bytes",
            .answer = answer_dbt}}};
}

}  // namespace sheaf::server
