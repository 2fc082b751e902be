#include "app/sql/query.h"

#include "app/audit.h"
#include "app/datasources/datasources.h"
#include "app/permissions.h"
#include "base/text.h"
#include "definition/declaration.h"
#include "sql/result_table.h"
#include "store/snapshot.h"

namespace sheaf {

QueryResult run_query(const Context& context, const QueryRequest& request, const Effort& effort) {
  require_any_view(context);
  refuse_output_among_snapshots(context, request.output);
  Selection selection{.sql = request.sql, .most_rows = request.most_rows};
  const Json inputs = check_value(require_setting(datasource_settings(), "inputs"), request.inputs);
  std::vector<AuditObject> read;
  for (const std::string& table : tables_read_by(request.sql, effort)) {
    std::string name = table;
    for (const auto& [alias, target] : inputs.items()) {
      if (equals_ascii_case(alias, table)) name = target;
    }
    const Datasource datasource = permitted_datasource(context, name, Capability::view);
    selection.inputs.push_back({table, Snapshot(context.home(), datasource, 0, effort.stop).path()});
    read.push_back({datasource.id, datasource.name});
  }
  audit_objects(context, request.is_export ? "query.export" : "query", std::move(read), request.sql);
  QueryResult result{std::make_unique<ScratchFolder>()};
  result.path = result.folder->path() + "/result.parquet";
  ResultTable table = select_into_table(selection, result.path, effort);
  table.file.move_to(result.path);
  result.columns = std::move(table.columns);
  result.rows = table.rows;
  result.truncated = table.truncated;
  result.findings = std::move(table.findings);
  return result;
}

}  // namespace sheaf
