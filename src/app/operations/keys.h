// The catalog's secrets as a whole, and changing the key that they are under.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/context.h"

namespace sheaf {

struct SecretsSurvey {
  std::int64_t readable = 0;
  std::vector<std::string> unreadable;  // Each reads `the connection "Operations/sharepoint"`.
};

// Which secrets `keys` open. With `target`, those are also encrypted anew under its key.
SecretsSurvey survey_secrets(Database& catalog, const KeyRing& keys, const Secrets* target = nullptr);

// For a survey with some that are unreadable.
Finding unreadable_secrets(const SecretsSurvey& survey, Severity severity);

struct Rotation {
  std::int64_t secrets = 0;
  std::string key_file;  // Empty if the key is in SECURITY__FERNET_KEY.
};

// Puts every secret under a new key file, or under the first key of SECURITY__FERNET_KEY. Refused if one is unreadable.
Rotation rotate_key(const Context& context);

}  // namespace sheaf
