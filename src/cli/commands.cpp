#include "cli/commands.h"

namespace sheaf::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands = {
      // Files, with no home folder.
      read_command(),
      layout_command(),
      cells_command(),
      completion_command(),

      // Declarations.
      apply_command(),
      dump_command(),
      connection_add_command(),
      connection_list_command(),
      connection_show_command(),
      connection_edit_command(),
      connection_test_command(),
      connection_login_command(),
      connection_browse_command(),
      connection_remove_command(),
      discover_command(),
      datasource_add_command(),
      datasource_list_command(),
      datasource_show_command(),
      datasource_edit_command(),
      datasource_move_command(),
      forget_command(),
      datasource_remove_command(),
      settings_command(),
      findings_command(),

      // Tables.
      export_command(),
      path_command(),
      query_command(),
      dbt_command(),

      // Runs and their history.
      check_command(),
      refresh_command(),
      upload_command(),
      runs_command(),
      submissions_command(),
      diff_command(),
      rollback_command(),

      // Contracts.
      contract_propose_command(),
      contract_check_command(),
      contract_export_command(),

      // The server.
      serve_command(),
      openapi_command(),
  };
  commands.append_range(folder_commands());
  commands.append_range(user_commands());
  commands.append_range(group_commands());
  commands.append_range(grant_commands());
  commands.append_range(token_commands());
  commands.append_range(channel_commands());
  commands.push_back(audit_command());
  commands.append_range(operations_commands());
  return commands;
}

}  // namespace sheaf::cli
