#include "app/views/recipes.h"

#include <fmt/format.h>

#include "app/permissions.h"
#include "base/text.h"
#include "net/url.h"
#include "store/history.h"

namespace sheaf {
namespace {

// A text of Power Query's language, in which #( starts an escape.
std::string m_text(std::string_view text) {
  std::string literal = "\"";
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto c = static_cast<unsigned char>(text[at]);
    if (c < ' ' || text.substr(at).starts_with("#(")) {
      literal += fmt::format("#({:04X})", c);
    } else {
      literal.append(c == '"' ? 2 : 1, text[at]);
    }
  }
  return literal + '"';
}

const char* m_type(ColumnType type) {
  switch (type.id) {
    case TypeId::int64: return "Int64.Type";
    case TypeId::decimal: return type.scale <= 4 && type.precision - type.scale <= 14 ? "Currency.Type" : "type number";
    case TypeId::float64:
    case TypeId::duration: return "type number";
    case TypeId::boolean: return "type logical";
    case TypeId::date: return "type date";
    case TypeId::timestamp: return "type datetime";
    case TypeId::utc_timestamp: return "type datetimezone";
    case TypeId::time: return "type time";
    default: return "type text";
  }
}

// CSV, since Excel's Power Query reads no Parquet. The types are stated, so that it guesses none.
std::string power_query(const std::string& rows, const std::vector<Column>& columns) {
  std::vector<std::string> types;
  types.reserve(columns.size());
  for (const Column& column : columns)
    types.push_back(fmt::format("        {{{}, {}}}", m_text(column.name), m_type(column.type)));
  return fmt::format(R"(let
    Source = Csv.Document(Web.Contents({}), [Delimiter = ",", Encoding = 65001, QuoteStyle = QuoteStyle.Csv]),
    Named = Table.PromoteHeaders(Source, [PromoteAllScalars = true]),
    Blanks = Table.ReplaceValue(Named, "", null, Replacer.ReplaceValue, Table.ColumnNames(Named)),
    Typed = Table.TransformColumnTypes(Blanks, {{
{}
    }}, "en-US")
in
    Typed
)",
                     m_text(rows + ".csv?raw=true"), join(types, ",\n"));
}

std::string python_script(const std::string& rows) {
  return fmt::format(R"(import io, os, urllib.request
import pandas as pd

request = urllib.request.Request(
    "{}.parquet",
    headers={{"Authorization": "Bearer " + os.environ["SHEAF_TOKEN"]}},
)
with urllib.request.urlopen(request) as reply:
    table = pd.read_parquet(io.BytesIO(reply.read()), dtype_backend="pyarrow")
)",
                     rows);
}

// The server sends a file whole, so DuckDB must not ask for ranges of it.
std::string duckdb_script(const std::string& server, const std::string& rows) {
  return fmt::format(R"(CREATE OR REPLACE SECRET sheaf (TYPE http, SCOPE '{}/', BEARER_TOKEN 'YOUR_TOKEN');
SET force_download = true;
SELECT * FROM read_parquet('{}.parquet');
)",
                     server, rows);
}

std::string dbt_script(const std::string& server) {
  return fmt::format(R"(mkdir analytics && cd analytics
curl --fail -H "Authorization: Bearer $SHEAF_TOKEN" '{}/api/v1/dbt.tar' | tar -x
dbt build
)",
                     server);
}

}  // namespace

std::vector<Recipe> recipes_for(const Context& context, const std::string& name, const std::string& server) {
  const Datasource datasource = permitted_datasource(context, name, Capability::view);
  // Escaped like this, a name is safe within the quotes of each of these languages.
  const std::string rows = fmt::format("{}/api/v1/datasources/{}/rows", server, percent_encode(datasource.name));
  return {{"power_query", "Power BI and Excel",
           "Choose Get Data, Blank Query, Advanced Editor, and paste this. When asked to sign in, choose Basic, with "
           "any user name and a token as the password.",
           power_query(rows, History(context.catalog(), datasource).version().columns)},
          {"python", "Python", "Put a token in the variable `SHEAF_TOKEN`. It needs pandas and pyarrow.",
           python_script(rows)},
          {"duckdb", "DuckDB", "Put a token in place of `YOUR_TOKEN`.", duckdb_script(server, rows)},
          {"dbt", "dbt",
           "This makes a project with every table that you may view. Put a token in the variable `SHEAF_TOKEN`. It "
           "needs dbt-duckdb.",
           dbt_script(server)}};
}

}  // namespace sheaf
