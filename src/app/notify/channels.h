// Where notifications go. Administrators set channels up; a datasource's `notify` picks among them.
#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "app/change.h"
#include "app/connections/connections.h"
#include "app/context.h"

namespace sheaf {

// `type`, then the settings of all types.
const Settings& channel_settings();

// `given` holds the secrets in clear. Refuses a name that is taken.
Change add_channel(const Context& context, const std::string& name, const Json& given, const AskSecret& ask = {});

// `edit` is as for edited_settings(). A stored secret stays, unless a setting that guards it changes.
Change edit_channel(const Context& context, const std::string& name, const Json& edit, const AskSecret& ask = {},
                    const Json& expected = Json::object());

// Refused while datasources use it.
Change delete_channel(const Context& context, const std::string& name);

// An array. Everyone gets `name` and `type`. Administrators also get `settings`, the names of the `secrets`, the
// `datasources` that use it, and how many messages are `waiting`.
Json list_channels(const Context& context);

// Sends a message now. An Error says why it did not arrive.
void test_channel(const Context& context, const std::string& name, const std::stop_token& stop);

// For the command line, after a run: sends the messages that are due, unless a server is there to do it. It gives a
// warning for each that failed.
Findings send_unless_served(const Context& context, const std::stop_token& stop);

}  // namespace sheaf
