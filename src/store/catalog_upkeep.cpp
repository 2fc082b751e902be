#include "store/catalog_upkeep.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/json.h"

namespace sheaf {
namespace {

const char* key_column(const std::string& noun) { return noun == "channel" ? "name_key" : "id"; }

}  // namespace

std::string describe_catalog(Database& catalog) {
  std::string text =
      fmt::format("{}, format {}", catalog.name(), catalog.run("SELECT MAX(number) FROM migrations").front().text(0));
  if (!catalog.is_postgres()) return text;
  const SqlRow server =
      catalog.run("SELECT current_setting('server_version'), ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()").at(0);
  return fmt::format("{}, PostgreSQL {}, {}", text, server.text(0), server.integer(1) != 0 ? "TLS" : "no TLS");
}

std::optional<std::string> catalog_damage(Database& catalog) {
  const std::string verdict = catalog.is_postgres() ? "ok" : catalog.run("PRAGMA integrity_check(1)").front().text(0);
  return verdict == "ok" ? std::nullopt : std::optional(verdict);
}

bool is_catalog_in_use(Database& catalog) {
  constexpr std::array kRows = {"datasources", "connections", "users",
                                "user_groups", "channels",    "folders WHERE id <> 'top'"};
  return std::ranges::any_of(
      kRows, [&](const char* rows) { return catalog.gives_row(fmt::format("SELECT 1 FROM {} LIMIT 1", rows)); });
}

std::vector<SecretHolder> secret_holders(Database& catalog) {
  std::vector<SecretHolder> holders;
  for (const char* noun : {"connection", "channel"}) {
    for (const SqlRow& row :
         catalog.run(fmt::format("SELECT {}, name, secrets FROM {}s ORDER BY name", key_column(noun), noun))) {
      holders.push_back(
          {noun, row.text(0), row.text(1), Json::parse(row.text(2)).get<std::map<std::string, std::string>>()});
    }
  }
  return holders;
}

void save_secret_tokens(Database& catalog, const SecretHolder& holder) {
  catalog.run(fmt::format("UPDATE {}s SET secrets = $2 WHERE {} = $1", holder.noun, key_column(holder.noun)),
              {holder.key, json_line(holder.tokens)});
}

void forget_access_tokens(Database& catalog) { catalog.run("DELETE FROM access_tokens"); }

}  // namespace sheaf
