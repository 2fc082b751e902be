// An application's certificate: PEM text that holds the certificate and its private key.
#pragma once

#include <string>

#include "base/calendar.h"

namespace sheaf {

// A usage error that says what the text lacks.
void check_certificate(const std::string& pem);

// What the application sends to `token_url` in place of a secret. An expired certificate is an Error.
std::string client_assertion(const std::string& pem, const std::string& client_id, const std::string& token_url,
                             Micros now);

}  // namespace sheaf
