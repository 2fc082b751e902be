#include "cli/commands.h"

namespace sheaf::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands = {read_command(), layout_command(), cells_command(), completion_command()};
  commands.append_range(apply_commands());
  commands.append_range(connection_commands());
  commands.push_back(discover_command());
  commands.append_range(datasource_commands());
  commands.push_back(settings_command());
  commands.push_back(findings_command());
  commands.append_range(export_commands());
  commands.push_back(query_command());
  commands.push_back(dbt_command());
  commands.append_range(run_commands());
  commands.append_range(contract_commands());
  commands.append_range(serve_commands());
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
