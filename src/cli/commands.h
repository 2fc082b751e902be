#pragma once

#include <vector>

#include "cli/command.h"

namespace sheaf::cli {

// In the order of the help.
std::vector<Command> all_commands();

// Files, with no home folder.
Command read_command();
Command layout_command();
Command cells_command();
Command completion_command();

// Declarations.
Command apply_command();
Command dump_command();
Command connection_add_command();
Command connection_list_command();
Command connection_show_command();
Command connection_edit_command();
Command connection_test_command();
Command connection_login_command();
Command connection_browse_command();
Command connection_remove_command();
Command discover_command();
Command datasource_add_command();
Command datasource_list_command();
Command datasource_show_command();
Command datasource_edit_command();
Command datasource_move_command();
Command forget_command();
Command datasource_remove_command();
Command settings_command();
Command findings_command();

// Tables.
Command export_command();
Command path_command();
Command query_command();
Command dbt_command();

// Runs and their history.
Command check_command();
Command refresh_command();
Command upload_command();
Command runs_command();
Command submissions_command();
Command diff_command();
Command rollback_command();

// Contracts.
Command contract_propose_command();
Command contract_check_command();
Command contract_export_command();

// The server.
Command serve_command();
Command openapi_command();

// Administration.
std::vector<Command> folder_commands();
std::vector<Command> user_commands();
std::vector<Command> group_commands();
std::vector<Command> grant_commands();
std::vector<Command> token_commands();
std::vector<Command> channel_commands();
Command audit_command();
std::vector<Command> operations_commands();

}  // namespace sheaf::cli
