#pragma once

#include "connectors/connection.h"
#include "connectors/survey.h"

namespace sheaf {

// The tabs of the spreadsheet that `path` names, or of all that are shared with the account.
Found find_google_tables(const Survey& survey, const ConnectionAccess& access, const std::stop_token& stop);

}  // namespace sheaf
