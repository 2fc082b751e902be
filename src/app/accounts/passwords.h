// Argon2id. Each call takes about 0.1 s and 64 MiB, so make none inside a transaction.
#pragma once

#include <string>

namespace sheaf {

// A password that is too short or too long is a usage error.
std::string hash_new_password(const std::string& password);

// An empty hash fits no password, and takes as long to say so.
bool password_fits(const std::string& hash, const std::string& password);

}  // namespace sheaf
