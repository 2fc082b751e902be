#include "store/catalog.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "base/utf8.h"
#include "store/database/migrations.h"
#include "store/database/rows.h"
#include "store/folders.h"

namespace sheaf {
namespace {

constexpr std::size_t kMostNameBytes = 500;

// A table of things that live in folders. Its rows are read as the ID, the whole path, then `columns`.
struct NamedTable {
  std::string_view noun;
  std::string_view columns;
};

constexpr NamedTable kConnections{"connection", "type, settings, secrets, owner_id, authorized_by, authorized_at"};
constexpr NamedTable kDatasources{
    "datasource", "connection_id, settings, revision, version, manifest, last_refresh, schedule_paused, author_id"};

std::vector<SqlRow> select_named(Database& database, const NamedTable& table, std::string_view condition = "1 = 1",
                                 std::initializer_list<SqlArgument> arguments = {}) {
  std::vector<SqlRow> rows = database.run(fmt::format("SELECT thing.id, prefix || name, {} FROM {}s AS thing "
                                                      "JOIN folder_paths ON folder_paths.id = folder_id WHERE {}",
                                                      table.columns, table.noun, condition),
                                          arguments);
  // The order of path_less(), with each name folded once.
  for (SqlRow& row : rows) row.values.push_back(fold_case(row.text(1)));
  std::ranges::sort(rows, {}, [](const SqlRow& row) -> const std::string& { return row.values.back(); });
  return rows;
}

std::vector<NameAndId> select_names(Database& database, const NamedTable& table) {
  std::vector<NameAndId> names;
  for (SqlRow& row : select_named(database, {table.noun, "1"})) {
    names.push_back({std::move(row.values[1]), std::move(row.values[0])});
  }
  return names;
}

std::vector<SqlRow> only_visible(std::vector<SqlRow> rows, const Visible& visible) {
  if (visible) std::erase_if(rows, [&](const SqlRow& row) { return !visible(row.text(1)); });
  return rows;
}

std::vector<SqlRow> with_last_part_of(Database& database, const NamedTable& table, const std::string& name) {
  return select_named(database, table, "name_key = $1", {fold_case(file_name(name))});
}

std::optional<SqlRow> find_named(Database& database, const NamedTable& table, const std::string& name) {
  for (SqlRow& row : with_last_part_of(database, table, name)) {
    if (fold_case(row.text(1)) == fold_case(name)) return std::move(row);
  }
  return std::nullopt;
}

std::vector<std::string> names_of(const std::vector<SqlRow>& rows) {
  return convert_rows(rows, [](const SqlRow& row) { return row.text(1); });
}

std::string list_visible(const std::vector<SqlRow>& rows, const Visible& visible) {
  const std::vector<std::string> names = names_of(only_visible(rows, visible));
  if (names.size() == rows.size()) return list_quoted(names);
  return (names.empty() ? "" : list_quoted(names) + ", and ") + "datasources in folders that you cannot see";
}

[[noreturn]] void fail_unknown_name(Database& database, const NamedTable& table, const std::string& name,
                                    const Visible& visible) {
  const std::vector<std::string> names = names_of(only_visible(select_named(database, table), visible));
  std::vector<std::string> spellings = names;
  for (const std::string& known : names) spellings.emplace_back(file_name(known));
  fail(fmt::format("unknown_{}", table.noun), fmt::format("there is no {} {}.", table.noun, in_quotes(name)),
       names.empty() ? "There are none yet." : suggestion(name, spellings) + "Check the name.", {},
       {names.empty() ? action_fix("Add one", fmt::format("{} add", table.noun))
                      : action_fix(fmt::format("List the {}s", table.noun), fmt::format("{} list", table.noun))});
}

SqlRow resolve_named(Database& database, const NamedTable& table, const std::string& given, const Visible& visible) {
  const std::string name = checked_name(given);
  if (auto row = find_named(database, table, name); row && (!visible || visible(row->text(1)))) return std::move(*row);
  const auto rows =
      name.contains('/') ? std::vector<SqlRow>() : only_visible(with_last_part_of(database, table, name), visible);
  if (rows.empty()) fail_unknown_name(database, table, name, visible);
  if (rows.size() > 1) {
    fail("ambiguous_name",
         fmt::format("{} could be the {} {}.", in_quotes(name), table.noun, list_quoted(names_of(rows))),
         "Give the whole path.");
  }
  return rows.front();
}

SqlRow named_by_id(Database& database, const NamedTable& table, const std::string& id) {
  const std::vector<SqlRow> rows = select_named(database, table, "thing.id = $1", {id});
  if (rows.empty()) {
    fail(fmt::format("unknown_{}", table.noun), fmt::format("the {} has just been removed.", table.noun),
         "Choose one of those that are left.");
  }
  return rows.front();
}

// The ID of the folder that holds `name`, which no other thing than `id` may have.
std::string make_room_for(Database& database, const NamedTable& table, const std::string& name, const std::string& id) {
  if (const auto holder = find_named(database, table, name); holder && holder->text(0) != id) {
    fail("name_taken", fmt::format("there is already a {} {}.", table.noun, in_quotes(holder->text(1))),
         "Choose another name, or edit that one.");
  }
  return Folders(database).make(folder_of(name));
}

Connection to_connection(const SqlRow& row) {
  return {row.text(0),
          row.text(1),
          row.text(2),
          Json::parse(row.text(3)),
          Json::parse(row.text(4)).get<std::map<std::string, std::string>>(),
          row.text(5),
          row.text(6),
          row.integer(7)};
}

Datasource to_datasource(const SqlRow& row) {
  return {row.text(0),         row.text(1),    row.text(2), Json::parse(row.text(3)),
          row.integer(4),      row.integer(5), row.text(6), parse_integer(row.text(7)),
          row.integer(8) != 0, row.text(9)};
}

}  // namespace

std::string checked_name(std::string_view name) {
  std::vector<std::string> parts;
  for (const std::string& part : split(name, '/')) {
    if (!trim(part).empty()) parts.emplace_back(trim(part));
  }
  const std::string path = join(parts, "/");
  const bool has_control = std::ranges::any_of(path, [](unsigned char c) { return c < ' ' || c == 0x7f; });
  const bool has_dots = std::ranges::any_of(parts, [](const std::string& part) { return part == "." || part == ".."; });
  if (path.empty() || path.size() > kMostNameBytes || has_control || has_dots || !is_utf8(path)) {
    fail_usage("bad_name", fmt::format("{} cannot be a name.", in_quotes(name)),
               fmt::format("Give a path such as Operations/stock, of at most {} bytes of UTF-8, with no control "
                           "character and no part that is . or ..",
                           kMostNameBytes));
  }
  return path;
}

std::string new_id() { return random_hex(8); }

std::string sql_id_list(const std::vector<std::string>& ids) { return fmt::format("('{}')", join(ids, "', '")); }

Catalog::Catalog(Database& database) : database_(database) { migrate(database_); }

std::vector<Connection> Catalog::connections() {
  return convert_rows(select_named(database_, kConnections), to_connection);
}

std::optional<Connection> Catalog::find_connection(const std::string& name) {
  return find_named(database_, kConnections, checked_name(name)).transform(to_connection);
}

Connection Catalog::connection(const std::string& name, const Visible& visible) {
  return to_connection(resolve_named(database_, kConnections, name, visible));
}

Connection Catalog::connection_by_id(const std::string& id) {
  return to_connection(named_by_id(database_, kConnections, id));
}

void Catalog::save_connection(Connection& connection) {
  Transaction transaction(database_);
  const std::string name = checked_name(connection.name);
  const std::string id = connection.id.empty() ? new_id() : connection.id;
  const std::string folder = make_room_for(database_, kConnections, name, id);
  database_.run(
      "INSERT INTO connections VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (id) DO UPDATE SET "
      "folder_id = $2, name = $3, name_key = $4, type = $5, settings = $6, secrets = $7, authorized_by = $9, "
      "authorized_at = $10",
      {id, folder, file_name(name), fold_case(file_name(name)), connection.type, json_line(connection.settings),
       json_line(connection.secrets), connection.owner_id, connection.authorized_by, connection.authorized_at});
  database_.run("DELETE FROM access_tokens WHERE connection_id = $1", {id});
  connection = connection_by_id(id);
  transaction.commit();
}

void Catalog::remove_connection(const Connection& connection, const Visible& visible) {
  Transaction transaction(database_);
  const auto users = select_named(database_, kDatasources, "connection_id = $1", {connection.id});
  if (!users.empty()) {
    fail("connection_in_use",
         fmt::format("{} is used by {}.", in_quotes(connection.name), list_visible(users, visible)),
         "Remove those datasources first, or give them another connection.");
  }
  const auto senders =
      select_named(database_, kDatasources, "settings LIKE $1", {R"(%"connection_id":")" + connection.id + "\"%"});
  if (!senders.empty()) {
    fail("connection_in_use",
         fmt::format("{} takes deliveries from {}.", in_quotes(connection.name), list_visible(senders, visible)),
         "Remove it from their destinations first.");
  }
  database_.run("DELETE FROM access_tokens WHERE connection_id = $1", {connection.id});
  database_.run("DELETE FROM pauses WHERE connection_id = $1", {connection.id});
  database_.run("DELETE FROM connections WHERE id = $1", {connection.id});
  transaction.commit();
}

std::vector<NameAndId> Catalog::connection_names() { return select_names(database_, kConnections); }

std::vector<NameAndId> Catalog::datasource_names() { return select_names(database_, kDatasources); }

std::vector<Datasource> Catalog::datasources_by_id(const std::vector<std::string>& ids) {
  return convert_rows(select_named(database_, kDatasources, "thing.id IN " + sql_id_list(ids)), to_datasource);
}

std::vector<Datasource> Catalog::datasources() {
  return convert_rows(select_named(database_, kDatasources), to_datasource);
}

std::optional<Datasource> Catalog::find_datasource(const std::string& name) {
  return find_named(database_, kDatasources, checked_name(name)).transform(to_datasource);
}

Datasource Catalog::datasource(const std::string& name, const Visible& visible) {
  return to_datasource(resolve_named(database_, kDatasources, name, visible));
}

Datasource Catalog::datasource_by_id(const std::string& id) {
  return to_datasource(named_by_id(database_, kDatasources, id));
}

std::optional<Datasource> Catalog::find_datasource_by_id(const std::string& id) {
  return first_if_any(select_named(database_, kDatasources, "thing.id = $1", {id})).transform(to_datasource);
}

void Catalog::save_datasource(Datasource& datasource) {
  Transaction transaction(database_);
  const std::string name = checked_name(datasource.name);
  const std::string id = datasource.id.empty() ? new_id() : datasource.id;
  const std::string folder = make_room_for(database_, kDatasources, name, id);
  database_.run(
      "INSERT INTO datasources (id, folder_id, name, name_key, connection_id, settings, author_id) "
      "VALUES ($1, $2, $3, $4, NULLIF($5, ''), $6, $7) ON CONFLICT (id) DO UPDATE SET "
      "folder_id = $2, name = $3, name_key = $4, connection_id = NULLIF($5, ''), settings = $6, author_id = $7, "
      "revision = datasources.revision + "
      "CASE WHEN COALESCE(datasources.connection_id, '') = $5 AND datasources.settings = $6 THEN 0 ELSE 1 END",
      {id, folder, file_name(name), fold_case(file_name(name)), datasource.connection_id,
       json_line(datasource.settings), datasource.author_id});
  datasource = datasource_by_id(id);
  transaction.commit();
}

}  // namespace sheaf
