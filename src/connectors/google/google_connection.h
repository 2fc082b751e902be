#pragma once

#include "connectors/connection.h"
#include "connectors/google/google_client.h"
#include "connectors/test_steps.h"

namespace sheaf {

ConnectionType google_connection_type();

// The first steps of a test, for any connection that signs in as a service account.
void test_google_account(TestSteps& steps, GoogleClient& client, const ConnectionAccess& access,
                         const std::stop_token& stop);

}  // namespace sheaf
