#include "connectors/postgres/postgres_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "connectors/postgres/copy_format/copy_format.h"
#include "connectors/postgres/postgres_session.h"
#include "net/http.h"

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

Target delivered_table(const Json& item, const Json& /*datasource*/, Micros /*now*/,
                       std::optional<Micros> /*last_refresh*/) {
  const std::string declared = item["table"];
  const std::vector<std::string> names = parse_table_name(trim(declared));
  return {declared, (names.size() == 1 ? "public/" : "") + join(names, "/")};
}

struct PostgresColumn {
  std::string name;
  std::string type;
};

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
      name = std::string(whole_characters(column.name, kPostgresNameBytes - ending.size())) + ending;
    }
    findings.push_back(make_warning("column_renamed",
                                    fmt::format("the column is named \"{}\" in PostgreSQL, where its own name is {}.",
                                                name, reserved.contains(column.name) ? "reserved" : "too long"),
                                    "Choose its name with the setting rename.", {.column = column.name}));
  }
  return named;
}

std::vector<std::string> column_names(const std::vector<PostgresColumn>& columns) {
  return std::ranges::to<std::vector>(columns | std::views::transform(&PostgresColumn::name));
}

// A mark has the `columns` that were sent, the number of `rows`, and in `writes` the sum of the IDs of the transactions
// that wrote those rows. So any INSERT, UPDATE or DELETE shows, and no value has to be read.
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

  Holding inspect(const Claim& claim, const Parcel& /*parcel*/) override {
    begin();
    const Holding holding = compare(claim);
    session_.run("COMMIT");
    return holding;
  }

  Json reconstruct_mark(const Parcel& parcel) override {
    const TableFile table(parcel.snapshot());
    Findings ignored;
    return {{"rows", std::to_string(table.rows())},
            {"columns", column_names(postgres_columns(table.columns(), ignored))}};
  }

  Findings send(const Claim& claim, const Parcel& parcel) override {
    const TableFile table(parcel.snapshot());
    Findings findings;
    const std::vector<PostgresColumn> columns = postgres_columns(table.columns(), findings);
    begin();
    // Two loads at once would each delete only the rows that they see, and leave both sets.
    session_.run("SELECT pg_advisory_xact_lock(hashtext('sheaf'), hashtext($1))", {bare_name_});
    const Owner owner = find_owner(parcel);
    if (owner == Owner::nobody) create(columns);
    const bool is_fresh = owner == Owner::nobody || empty_existing(columns, owner, claim);
    if (owner != Owner::datasource) write_comment(parcel);
    std::vector<std::string> names = column_names(columns);
    for (std::string& name : names) name = session_.quote_name(name);
    // FREEZE shows the rows to transactions that began earlier, which would otherwise find a truncated table empty.
    session_.copy(fmt::format("COPY {} ({}) FROM STDIN (FORMAT binary, FREEZE {})", name_, join(names, ", "), is_fresh),
                  [&](const ByteSink& sink) { write_copy_format(table, sink); });
    Json sent = row_mark();
    sent["columns"] = column_names(columns);
    std::vector<Json> possible = claim.marks;
    possible.push_back(sent);
    claim.save(possible);
    session_.run("COMMIT");
    claim.save({sent});
    return findings;
  }

 private:
  enum class Owner { nobody, datasource, someone_else };

  void begin() {
    session_.run("BEGIN ISOLATION LEVEL READ COMMITTED");
    // Readers queue behind a wait for the table's lock.
    session_.run(fmt::format("SET LOCAL lock_timeout = '{}s'", std::min<std::int64_t>(http_timeout_seconds(), 30)));
  }

  // The first column of a query whose $1 is the table's name.
  std::vector<std::string> ask(const std::string& sql) {
    std::vector<std::string> values;
    for (const auto& row : session_.run(sql, {name_})) values.push_back(row[0]);
    return values;
  }

  Json row_mark() {
    const auto row = session_.run("SELECT count(*), sum(xmin::text::bigint) FROM ONLY " + name_).at(0);
    return {{"rows", row[0]}, {"writes", row[1]}};
  }

  Holding compare(const Claim& claim) {
    if (ask("SELECT 1 FROM pg_class WHERE oid = to_regclass($1) AND relkind = 'r'").empty()) return Holding::gone;
    const Json now = row_mark();
    const std::map<std::string, std::string> present = present_columns();
    const auto fits = [&](const Json& mark) {
      return mark.value("rows", Json()) == now["rows"] && mark.value("writes", now["writes"]) == now["writes"] &&
             std::ranges::all_of(mark["columns"],
                                 [&](const Json& name) { return present.contains(name.get<std::string>()); });
    };
    return claim.is_unsure || std::ranges::any_of(claim.marks, fits) ? Holding::intact : Holding::changed;
  }

  // Stands in the table's comment, and names the datasource that owns the table.
  static std::string label(const Parcel& parcel) { return fmt::format("[sheaf:{}]", parcel.datasource_id); }

  // A table that may not be replaced is an Error.
  Owner find_owner(const Parcel& parcel) {
    const auto found = session_.run(
        "SELECT relkind, obj_description(oid, 'pg_class') FROM pg_class WHERE oid = to_regclass($1)", {name_});
    if (found.empty()) return Owner::nobody;
    if (found[0][0] != "r") {
      fail("foreign_table", fmt::format("{} is a view, or something else that is not a plain table.", name_),
           "Deliver to another name.");
    }
    if (found[0][1].contains(label(parcel))) return Owner::datasource;
    if (!overwrites_) {
      fail("foreign_table",
           fmt::format("the table {} exists, and its comment does not mark it as this datasource's.", name_),
           "Deliver to another name, or set overwrite: true on the destination to replace its rows and columns.");
    }
    return Owner::someone_else;
  }

  void write_comment(const Parcel& parcel) {
    const std::string comment =
        fmt::format("Filled by the Sheaf datasource {}. {}", parcel.datasource_name, label(parcel));
    session_.run(fmt::format("COMMENT ON TABLE {} IS {}", name_, session_.quote_text(comment)));
  }

  void create(const std::vector<PostgresColumn>& columns) {
    std::vector<std::string> definitions;
    definitions.reserve(columns.size());
    for (const auto& [name, type] : columns) definitions.push_back(session_.quote_name(name) + " " + type);
    session_.run(fmt::format("CREATE TABLE {} ({})", name_, join(definitions, ", ")));
  }

  // True if it truncated the table. Only such a table, or a new one, can take COPY FREEZE.
  bool empty_existing(const std::vector<PostgresColumn>& columns, Owner owner, const Claim& claim) {
    // It lets readers go on, and keeps anyone from adding a column or a foreign key after the checks.
    session_.run(fmt::format("LOCK TABLE ONLY {} IN ROW EXCLUSIVE MODE", name_));
    refuse_cascades();
    std::map<std::string, std::string> present = present_columns();
    if (owner == Owner::datasource) spare_added_columns(present, columns, claim);
    const std::vector<std::string> changes = alterations(std::move(present), columns);
    // Unlike TRUNCATE, DELETE neither waits for readers nor makes them wait. A change of columns does in any case.
    if (changes.empty()) {
      identify_published_rows();
      session_.run("DELETE FROM ONLY " + name_);
      return false;
    }
    refuse_heirs();
    session_.run("TRUNCATE ONLY " + name_);
    session_.run(fmt::format("ALTER TABLE {} {}", name_, join(changes, ", ")));
    return true;
  }

  // PostgreSQL refuses a DELETE that it publishes for replication, unless the table says how subscribers find the row.
  void identify_published_rows() {
    const std::vector<std::string> unidentified =
        ask("SELECT 1 FROM pg_class c WHERE oid = to_regclass($1) AND relreplident = 'd' "
            "AND pg_get_replica_identity_index(oid) IS NULL AND EXISTS ("
            "SELECT FROM pg_publication p, pg_get_publication_tables(p.pubname::text) t WHERE p.pubdelete AND t.relid "
            "= c.oid)");
    if (!unidentified.empty()) session_.run(fmt::format("ALTER TABLE {} REPLICA IDENTITY FULL", name_));
  }

  // Any other foreign key makes the server itself refuse to lose a row.
  void refuse_cascades() {
    const std::vector<std::string> keys =
        ask("SELECT format('%I of the table %s', conname, conrelid::regclass) FROM pg_constraint WHERE contype = 'f' "
            "AND confrelid = to_regclass($1) AND conrelid <> confrelid AND confdeltype IN ('c', 'n', 'd') ORDER BY 1");
    if (keys.empty()) return;
    fail("table_referenced",
         fmt::format("replacing the rows of {} would delete or blank other rows, through the foreign key {}.", name_,
                     list_some(keys)),
         "Drop the key, or declare it ON DELETE NO ACTION DEFERRABLE INITIALLY DEFERRED, which is checked once the new "
         "rows are in.");
  }

  // ALTER TABLE would also drop or blank the columns of the tables that inherit from this one.
  void refuse_heirs() {
    const std::vector<std::string> heirs =
        ask("SELECT inhrelid::regclass FROM pg_inherits WHERE inhparent = to_regclass($1)");
    if (heirs.empty()) return;
    fail("table_referenced",
         fmt::format("the columns of {} have to change, and so would those of {}, which inherits from it.", name_,
                     list_some(heirs)),
         "End that with ALTER TABLE ... NO INHERIT, and refresh again.");
  }

  // Takes the columns that someone added out of `present`, so that they are not dropped. Values that the server put in
  // them, by a default or a trigger, come again with the new rows. Values that someone wrote would be lost: an Error.
  void spare_added_columns(std::map<std::string, std::string>& present, const std::vector<PostgresColumn>& columns,
                           const Claim& claim) {
    const std::vector<std::string> sending = column_names(columns);
    std::set<std::string> own;  // Those that the datasource itself put in the table.
    for (const Json& mark : claim.marks) own.insert_range(mark.value("columns", std::vector<std::string>()));
    if (claim.is_unsure || claim.marks.empty()) own.insert_range(sending);
    std::vector<std::string> filled;
    for (const std::string& name : ask("SELECT attname FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > "
                                       "0 AND NOT attisdropped AND attgenerated = ''")) {
      if (own.contains(name)) continue;
      const std::string any_value =
          fmt::format("SELECT 1 FROM ONLY {} WHERE {} IS NOT NULL LIMIT 1", name_, session_.quote_name(name));
      if (!session_.run(any_value).empty()) filled.push_back(name);
    }
    std::erase_if(present, [&](const auto& column) {
      return !own.contains(column.first) && !std::ranges::contains(sending, column.first);
    });
    if (filled.empty()) return;
    const Json writes = row_mark()["writes"];
    if (std::ranges::any_of(claim.marks, [&](const Json& mark) { return mark.value("writes", Json()) == writes; }))
      return;
    fail(
        "foreign_column",
        fmt::format(
            "the table {} has values in {}, which this datasource did not deliver. Replacing the rows would lose them.",
            name_, list_quoted(filled)),
        "Keep such values in a table of their own, and join the two in a view. Then drop the column, or empty the "
        "table.");
  }

  // Each name with its type.
  std::map<std::string, std::string> present_columns() {
    std::map<std::string, std::string> present;
    for (const auto& row : session_.run("SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute "
                                        "WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped",
                                        {name_})) {
      present[row[0]] = row[1];
    }
    return present;
  }

  std::vector<std::string> alterations(std::map<std::string, std::string> present,
                                       const std::vector<PostgresColumn>& columns) {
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
      .settings = {{.name = "table", .help = "The PostgreSQL table to fill, as name or schema.name."}},
      .target = delivered_table,
      .open = [](const ConnectionAccess& access, const Target& target, const Json& item,
                 const std::stop_token& stop) { return std::make_unique<PostgresTable>(access, target, item, stop); },
      .relation =
          [](const StoreAddress& /*address*/, const Target& target, const Json& /*item*/) {
            const std::vector<std::string> names = parse_table_name(trim(target.name));
            return Relation{names.size() == 1 ? "public" : names.front(), names.back()};
          }};
}

}  // namespace sheaf
