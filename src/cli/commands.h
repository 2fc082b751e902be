#pragma once

#include <vector>

#include "cli/command.h"

namespace sheaf::cli {

// In the order of the help.
std::vector<Command> all_commands();

Command audit_command();
Command cells_command();
Command completion_command();
Command connection_login_command();
Command dbt_command();
Command diff_command();
Command discover_command();
Command findings_command();
Command forget_command();
Command layout_command();
Command query_command();
Command read_command();
Command runs_command();
Command settings_command();
Command submissions_command();

std::vector<Command> apply_commands();
std::vector<Command> channel_commands();
std::vector<Command> connection_commands();
std::vector<Command> contract_commands();
std::vector<Command> datasource_commands();
std::vector<Command> export_commands();
std::vector<Command> folder_commands();
std::vector<Command> grant_commands();
std::vector<Command> group_commands();
std::vector<Command> operations_commands();
std::vector<Command> run_commands();
std::vector<Command> serve_commands();
std::vector<Command> token_commands();
std::vector<Command> user_commands();

}  // namespace sheaf::cli
