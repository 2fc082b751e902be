// What the commands that declare things have in common.
#pragma once

#include "app/change.h"
#include "app/connections/connections.h"
#include "cli/command.h"

namespace sheaf::cli {

// `datasource stock: updated (header)`, or its line of JSON.
void print_change(const Invocation& call, const Change& change, bool dry_run = false);

AskSecret ask_on_terminal(const Invocation& call);

Flag unset_flag();
Flag repoint_flag();

// The settings given as flags, and a null for each that --unset names.
Json given_edit(const Invocation& call);

}  // namespace sheaf::cli
