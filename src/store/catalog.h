// What is declared: folders, connections and datasources. Their versions and runs are in history.h.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/calendar.h"
#include "base/json.h"
#include "store/database/database.h"
#include "store/definition.h"

namespace sheaf {

struct Connection {
  std::string id;    // Never changes. Empty until it is saved.
  std::string name;  // The whole path: "Operations/sharepoint".
  std::string type;
  Json settings = Json::object();              // Without the secrets.
  std::map<std::string, std::string> secrets;  // The name of a setting to its Fernet token.
  std::string owner_id;                        // Of the user who created it.
  std::string authorized_by;  // The ID of the user who last signed an account in to it. Empty if that is not known.
  Micros authorized_at = 0;
};

struct Datasource {
  std::string id;  // Never changes. Empty until it is saved.
  std::string name;
  std::string connection_id;
  Json settings = Json::object();  // As declared, without `name` and `connection`. Change it with define().

  // The rest is read from the catalog; save_datasource() does not write it.
  std::int64_t revision = 0;           // Counts the changes of its settings or connection.
  std::int64_t version = 0;            // The current one; 0 before the first.
  std::string manifest;                // The file that the next run starts from.
  std::optional<Micros> last_refresh;  // The start of the last successful run.
  bool schedule_paused = false;        // By a rollback, until a refresh by hand.

  std::string author_id;  // Whose rights its unattended work has. save_datasource() writes this too.

  Definition definition = parse_definition(settings);

  void define(Json new_settings) {
    settings = std::move(new_settings);
    definition = parse_definition(settings);
  }
};

// A path without spaces or empty parts around its slashes. One that cannot be a name is a usage error.
std::string checked_name(std::string_view name);

// For a new row of the catalog.
std::string new_id();

// IDs from new_id(), as the list of an SQL `IN`.
std::string sql_id_list(const std::vector<std::string>& ids);

struct NameAndId {
  std::string name;
  std::string id;
};

// Whether someone may know of the thing with this whole path. An empty function lets all pass.
using Visible = std::function<bool(std::string_view name)>;

// Names are compared without regard to case. Folders are made as names need them.
class Catalog {
 public:
  // Applies the migrations that the database lacks, and refuses one from a newer release.
  explicit Catalog(Database& database);

  // auto transaction = catalog.begin(); ...; transaction.commit();
  Transaction begin() { return Transaction(database_); }
  Database& database() { return database_; }

  // The lists are in the order of their names.
  std::vector<Connection> connections();
  // By the whole path alone.
  std::optional<Connection> find_connection(const std::string& name);
  // By the whole path, or its last part where that is unique. Otherwise an Error suggests or lists the names.
  // What is not `visible` is neither found nor named.
  Connection connection(const std::string& name, const Visible& visible = {});
  Connection connection_by_id(const std::string& id);
  // Without an ID it is added and given one; with one it is updated, and moved if its name differs. A name that is
  // taken is an Error. Saving forgets the connection's access tokens.
  void save_connection(Connection& connection);
  // Refused while datasources use it. The refusal names those that are `visible`.
  void remove_connection(const Connection& connection, const Visible& visible = {});
  // Far quicker than the whole things.
  std::vector<NameAndId> connection_names();

  // Likewise. remove_datasource() in snapshots.h removes one with its files.
  std::vector<Datasource> datasources();
  std::optional<Datasource> find_datasource(const std::string& name);
  Datasource datasource(const std::string& name, const Visible& visible = {});
  Datasource datasource_by_id(const std::string& id);
  // Nothing once it has been removed.
  std::optional<Datasource> find_datasource_by_id(const std::string& id);
  void save_datasource(Datasource& datasource);
  std::vector<NameAndId> datasource_names();
  std::vector<Datasource> datasources_by_id(const std::vector<std::string>& ids);

 private:
  Database& database_;
};

}  // namespace sheaf
