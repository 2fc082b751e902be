#include <memory>
#include <semaphore>

#include "app/sql/dbt.h"
#include "app/sql/query.h"
#include "app/views/rows.h"
#include "server/routes/route_table.h"
#include "server/routes/tar.h"

namespace sheaf::server {
namespace {

// Each query may take a gigabyte, so only a few run at once, and the others wait.
QueryResult query_in_turn(const Call& call, std::optional<std::int64_t> most_rows) {
  static std::counting_semaphore<> turns(4);
  turns.acquire();
  const std::unique_ptr<std::counting_semaphore<>, decltype([](auto* held) { held->release(); })> turn(&turns);
  return run_query(call.context(), {call.body["sql"], most_rows}, call.effort());
}

Reply answer_query(Call& call) {
  call.query = call.body;  // `limit` is bounded as a page's is.
  const QueryResult result = query_in_turn(call, call.page_range().limit);
  return json_text_reply(rows_json(TableFile(result.path), 0, result.rows,
                                   {{"truncated", result.truncated}, {"findings", result.findings}}));
}

Reply answer_export_query(Call& call) {
  const OutputOptions options{call.format(), call.body.value("raw", false)};
  const auto result = std::make_shared<QueryResult>(query_in_turn(call, std::nullopt));
  return download_table("query", options.format, [result, options, effort = call.effort()](const ByteSink& sink) {
    write_table(result->path, options, sink, effort);
  });
}

Reply answer_dbt(Call& call) {
  return download("dbt.tar", "application/x-tar",
                  [context = call.context(), effort = call.effort()](const ByteSink& sink) {
                    TarWriter tar(sink);
                    const auto add_file = [&](const std::string& path, const auto& produce) {
                      tar.add(path, context.home().clock().now(), produce);
                    };
                    make_dbt_project(context, add_file, effort);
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
            .body = "{sql: string, limit?: ordinal}",
            .reply = "QueryResult",
            .example = R"({"sql": "select count(*) from orders"})",
            .answer = answer_query},
           {.method = "POST",
            .path = "/query.{format}",
            .id = "exportQuery",
            .summary = "All rows of one SELECT, as a file.",
            .needs = "VIEW",
            .only_reads = true,
            .body = "{sql: string, raw?: boolean}",
            .reply = "bytes",
            .example = R"({"sql": "select * from orders"})",
            .answer = answer_export_query},
           {.method = "GET",
            .path = "/dbt.tar",
            .id = "exportDbt",
            .summary = "A dbt project for the datasources that the user may view.",
            .needs = "user",
            .reply = "bytes",
            .answer = answer_dbt}}};
}

}  // namespace sheaf::server
