#include "sources/postgres/postgres_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "net/http.h"
#include "sources/postgres/copy_format/copy_format.h"
#include "sources/postgres/postgres_session.h"

namespace sheaf {
namespace {

// PostgreSQL cuts names short at this length.
constexpr std::size_t kPostgresNameBytes = 63;

// As in SQL: a dot follows the schema, and only double quotes keep capitals and dots.
std::vector<std::string> parse_table_name(std::string_view text) {
  std::vector<std::string> names(1);
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (quoted && text.substr(i).starts_with("\"\"")) {
      names.back() += text[i++];
    } else if (text[i] == '"') {
      quoted = !quoted;
    } else if (text[i] == '.' && !quoted) {
      names.emplace_back();
    } else {
      names.back() += quoted ? text[i] : ascii_lower(text[i]);
    }
  }
  const auto is_unusable = [](const std::string& name) {
    return name.empty() || name.size() > kPostgresNameBytes || name.contains('\0');
  };
  if (quoted || names.size() > 2 || std::ranges::any_of(names, is_unusable)) {
    fail_setting("table", fmt::format("cannot be {}.", in_quotes(text)),
                 fmt::format("Give name or schema.name, each of up to {} bytes.", kPostgresNameBytes));
  }
  return names;
}

Target delivered_table(const std::string& declared, const Json& /*datasource*/, Micros /*now*/,
                       std::optional<Micros> /*last_refresh*/) {
  const std::vector<std::string> names = parse_table_name(trim(declared));
  return {declared, (names.size() == 1 ? "public/" : "") + join(names, "/")};
}

struct PostgresColumn {
  std::string name;
  std::string type;
};

std::string cut_to_bytes(std::string_view name, std::size_t most) {
  while (most < name.size() && (name[most] & 0xC0) == 0x80) --most;  // Not within a character.
  return std::string(name.substr(0, most));
}

// A name that is too long, or is that of a system column, gets a numbered ending.
std::vector<PostgresColumn> postgres_columns(const std::vector<Column>& columns, Findings& findings) {
  const std::set<std::string> reserved = {"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"};
  std::set<std::string> taken;
  for (const Column& column : columns) taken.insert(column.name);
  std::vector<PostgresColumn> named;
  for (const Column& column : columns) {
    std::string& name = named.emplace_back(column.name, postgres_type(column.type)).name;
    if (name.size() <= kPostgresNameBytes && !reserved.contains(name)) continue;
    for (int number = 1; !taken.insert(name).second; ++number) {
      const std::string ending = fmt::format("_{}", number);
      name = cut_to_bytes(column.name, kPostgresNameBytes - ending.size()) + ending;
    }
    findings.push_back(make_warning("column_renamed",
                                    fmt::format("the column is named \"{}\" in PostgreSQL, where its own name is {}.",
                                                name, reserved.contains(column.name) ? "reserved" : "too long"),
                                    "Choose its name with the setting rename.", {.column = column.name}));
  }
  return named;
}

class PostgresTable final : public Destination {
 public:
  PostgresTable(const ConnectionAccess& access, const Target& target, const Json& item, const std::stop_token& stop)
      : session_(access, stop), overwrites_(item.value("overwrite", false)) {
    // Without a schema, the table is in the first of the user's search path.
    for (const std::string& part : parse_table_name(trim(target.name))) {
      name_ += (name_.empty() ? "" : ".") + session_.quote_name(part);
      bare_name_ = part;
    }
  }

  Findings send(const Parcel& parcel) override {
    const TableFile table(parcel.snapshot);
    Findings findings;
    const std::vector<PostgresColumn> columns = postgres_columns(table.columns(), findings);
    session_.run("BEGIN ISOLATION LEVEL READ COMMITTED");
    // Readers queue behind a wait for the table's lock.
    session_.run(fmt::format("SET LOCAL lock_timeout = '{}s'", std::min<std::int64_t>(http_timeout_seconds(), 30)));
    // Two loads at once would each delete only the rows that they see, and leave both sets.
    session_.run("SELECT pg_advisory_xact_lock(hashtext('sheaf'), hashtext($1))", {bare_name_});
    const bool is_fresh = claim(parcel) ? empty_existing(columns) : create(parcel, columns);
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const PostgresColumn& column : columns) names.push_back(session_.quote_name(column.name));
    // FREEZE shows the rows to transactions that began earlier, which would otherwise find a truncated table empty.
    session_.copy(fmt::format("COPY {} ({}) FROM STDIN (FORMAT binary, FREEZE {})", name_, join(names, ", "), is_fresh),
                  [&](const PostgresSession::Send& sink) { write_copy_format(table, sink); });
    session_.run("COMMIT");
    return findings;
  }

 private:
  // In a table's comment, it says whose the table is.
  static std::string label(const Parcel& parcel) { return fmt::format("[sheaf:{}]", parcel.datasource_id); }

  // Returns whether the table exists. One that may not be replaced is an Error.
  bool claim(const Parcel& parcel) {
    const auto found = session_.run(
        "SELECT relkind, obj_description(oid, 'pg_class') FROM pg_class WHERE oid = to_regclass($1)", {name_});
    if (found.empty()) return false;
    if (found[0][0] != "r") {
      fail("foreign_table", fmt::format("{} is a view, or something else that is not a plain table.", name_),
           "Deliver to another name.");
    }
    if (found[0][1].contains(label(parcel))) return true;
    if (!overwrites_) {
      fail("foreign_table",
           fmt::format("the table {} exists, and its comment does not mark it as this datasource's.", name_),
           "Deliver to another name, or set overwrite: true on the destination to replace its rows and columns.");
    }
    write_comment(parcel);
    return true;
  }

  void write_comment(const Parcel& parcel) {
    const std::string comment =
        fmt::format("Filled by the Sheaf datasource {}. {}", parcel.datasource_name, label(parcel));
    session_.run(fmt::format("COMMENT ON TABLE {} IS {}", name_, session_.quote_text(comment)));
  }

  // These two tell whether the table now has a new file, made in this transaction.
  bool create(const Parcel& parcel, const std::vector<PostgresColumn>& columns) {
    std::vector<std::string> definitions;
    definitions.reserve(columns.size());
    for (const auto& [name, type] : columns) definitions.push_back(session_.quote_name(name) + " " + type);
    session_.run(fmt::format("CREATE TABLE {} ({})", name_, join(definitions, ", ")));
    write_comment(parcel);
    return true;
  }

  bool empty_existing(const std::vector<PostgresColumn>& columns) {
    const std::vector<std::string> changes = alterations(columns);
    // Unlike TRUNCATE, DELETE neither waits for readers nor makes them wait. A change of columns does in any case.
    session_.run((changes.empty() ? "DELETE FROM ONLY " : "TRUNCATE ONLY ") + name_);
    if (!changes.empty()) session_.run(fmt::format("ALTER TABLE {} {}", name_, join(changes, ", ")));
    return !changes.empty();
  }

  std::vector<std::string> alterations(const std::vector<PostgresColumn>& columns) {
    std::map<std::string, std::string> present;
    for (const auto& row : session_.run("SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute "
                                        "WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped",
                                        {name_})) {
      present[row[0]] = row[1];
    }
    std::vector<std::string> changes;
    for (const auto& [name, type] : columns) {
      const auto old = present.extract(name);
      if (!old) {
        changes.push_back(fmt::format("ADD {} {}", session_.quote_name(name), type));
      } else if (old.mapped() != type) {
        changes.push_back(fmt::format("ALTER COLUMN {} TYPE {} USING NULL", session_.quote_name(name), type));
      }
    }
    for (const auto& [name, type] : present) changes.push_back("DROP COLUMN " + session_.quote_name(name));
    return changes;
  }

  PostgresSession session_;
  bool overwrites_;
  std::string name_;       // Quoted for SQL.
  std::string bare_name_;  // Without schema or quotes.
};

}  // namespace

DestinationType postgres_table_destination() {
  return {
      .settings = {{.name = "table", .help = "The PostgreSQL table to fill, as name or schema.name."},
                   {.name = "overwrite",
                    .type = SettingType::boolean,
                    .help = "Take over a table that this datasource did not create.",
                    .fallback = "false"}},
      .target = delivered_table,
      .open = [](const ConnectionAccess& access, const Target& target, const Json& item, const std::stop_token& stop) {
        return std::make_unique<PostgresTable>(access, target, item, stop);
      }};
}

}  // namespace sheaf
