// What `doctor`, a restore and a change of key need to know of the catalog as a whole.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "store/database/database.h"

namespace sheaf {

// "catalog.db, format 2". For PostgreSQL it adds the server's version, and whether the connection has TLS.
std::string describe_catalog(Database& catalog);

// What SQLite's own check finds wrong. PostgreSQL has no such check.
std::optional<std::string> catalog_damage(Database& catalog);

// False if nobody has added anything to it.
bool is_catalog_in_use(Database& catalog);

// A connection or a channel.
struct SecretHolder {
  std::string noun;
  std::string key;
  std::string name;
  std::map<std::string, std::string> tokens;  // The name of a setting to its Fernet token.
};

std::vector<SecretHolder> secret_holders(Database& catalog);
void save_secret_tokens(Database& catalog, const SecretHolder& holder);

// The cached tokens of services, which are encrypted too and can be fetched again.
void forget_access_tokens(Database& catalog);

}  // namespace sheaf
